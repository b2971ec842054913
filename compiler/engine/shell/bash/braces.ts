import { parse, type Word } from '../../../support/bash-parser.ts';
import { RANGE_SAMPLE } from '../limits.ts';
import type { AnalysisState } from '../state.ts';

const RANGE = /^(?:(-?\d+)\.\.(-?\d+)|([A-Za-z])\.\.([A-Za-z]))(?:\.\.-?(\d+))?$/;

function rangeOf(inside: string): string[] | undefined {
  const [matched, from = '', to = '', fromLetter, toLetter = '', step] = RANGE.exec(inside) ?? [];
  if (!matched) return undefined;
  const [first, last] = fromLetter ? [fromLetter.charCodeAt(0), toLetter.charCodeAt(0)] : [Number(from), Number(to)];
  const stride = (Number(step) || 1) * (last < first ? -1 : 1);
  const count = Math.floor((last - first) / stride) + 1;
  const sampled = !fromLetter && count > RANGE_SAMPLE;
  const numbers = Array.from({ length: sampled ? RANGE_SAMPLE : count }, (_, index) => first + index * stride);
  if (sampled) numbers.push(first + (count - 1) * stride);
  if (fromLetter) return numbers.map((code) => String.fromCharCode(code)).filter((letter) => /\w/.test(letter));
  return numbers.map((number) => String(number).padStart(/^0\d/.test(from) ? from.length : 0, '0'));
}

function listOf(inside: string): string[] | undefined {
  const alternatives: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: token, index } of inside.matchAll(/\\.|'[^']*'|"[^"]*"|[{}(),]/gs)) {
    if (token === '{' || token === '(') depth++;
    else if (token === '}' || token === ')') depth--;
    else if (token === ',' && depth === 0) {
      alternatives.push(inside.slice(start, index));
      start = index + 1;
    }
  }
  return alternatives.length > 0 ? [...alternatives, inside.slice(start)] : undefined;
}

/** The word's text once for each alternative of its first brace expression. */
function firstExpansion({ parts = [] }: Word): string[] | undefined {
  for (const [index, part] of parts.entries()) {
    const inside = part.type === 'BraceExpansion' ? part.text.slice(1, -1) : '';
    const alternatives = inside && (rangeOf(inside) ?? listOf(inside));
    if (!alternatives) continue;
    const [before, after] = [parts.slice(0, index), parts.slice(index + 1)].map((side) =>
      side.map(({ text }) => text).join(''),
    );
    return alternatives.map((alternative) => `${before}${alternative}${after}`);
  }
  return undefined;
}

function parseWord(text: string): Word[] {
  const command = parse(`: ${text}`).commands[0]?.command;
  return command?.type === 'Command' ? command.args.filter((word) => word.type === 'Word') : [];
}

/** Like bash, this works on the text, before any other expansion. */
export function expandBraces(word: Word, state: AnalysisState): Word[] {
  const words: Word[] = [];
  const open = [word];
  for (let next = open.pop(); next; next = open.pop()) {
    const texts = firstExpansion(next);
    if (!texts) words.push(next);
    for (const text of texts?.reverse() ?? []) {
      state.spend('brace alternatives', 1);
      // Parsing costs far more per character than copying does.
      state.spend('characters', text.length * 16);
      open.push(...parseWord(text));
    }
  }
  return words;
}
