import { posix } from 'node:path';
import type { SyntaxNode, Word, WordPart } from '../../../support/bash-parser.ts';
import { escapeGlob, expandGlob } from '../glob.ts';
import { ALL_BELOW } from '../lists.ts';
import type { Scope } from '../scope.ts';
import { expandBraces } from './braces.ts';
import { expandParameter, parameter } from './parameters.ts';

/** Follows the commands in a node, and returns what they would print. */
export type Walk = (node: SyntaxNode, stdin: string, scope: Scope) => string;

/** A stretch of a word. Only a `loose` one is split at spaces, and only a `loose` or `glob` one can match files. */
type Piece = { text: string; kind: 'fixed' | 'glob' | 'loose' } | 'next-word';

/** Most words need no expansion, and asking the parser for a word's parts makes it scan the word again. */
const PLAIN = /^(?:[\w./:=,@%+-]+|'([^']*)'|"([^"$`\\]*)")$/;

function tildeValue(user: string, scope: Scope): string | undefined {
  if (user === '+') return scope.cwd;
  if (user === '' || user === '-') return scope.get(user ? 'OLDPWD' : 'HOME')?.[0];
  const { home } = scope.state.place;
  if (user === posix.basename(home)) return home;
  return user === 'root' ? '/root' : `${home === '/root' ? '/home' : posix.dirname(home)}/${user}`;
}

/** `source` is the text as written, in which a quoted tilde does not come first. */
function withTilde(value: string, source: string, scope: Scope): string {
  const [prefix, name = '', user = ''] = /^(\w+=)?~([\w.+-]*)(?=\/|$)/.exec(source) ?? [];
  const folder = prefix && tildeValue(user, scope);
  return prefix && folder ? name + folder + value.slice(prefix.length) : value;
}

function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}

function substitute(script: SyntaxNode | undefined, scope: Scope, walk: Walk): string {
  const inner = scope.fork();
  inner.stage = undefined;
  return script ? walk(script, '', inner) : '';
}

/** The elements that an expansion gives. */
function valuesOf(part: WordPart, scope: Scope, walk: Walk): string[] {
  const { unknowns, written } = scope.state;
  if (/Expansion|Substitution/.test(part.type) && part.type !== 'BraceExpansion')
    scope.state.unlisted ??= 'an expansion';
  switch (part.type) {
    case 'SimpleExpansion': {
      const name = part.text.slice(1);
      const values = parameter(name, scope) ?? [unknowns.variable(name)];
      return name === '@' || name === '*' ? values : [values[0] ?? ''];
    }
    case 'ParameterExpansion': {
      const inner = (word: Word): string => scope.state.nested(() => textOf(word, scope, walk));
      return expandParameter(part, scope, inner) ?? [unknowns.variable(part.parameter)];
    }
    case 'CommandExpansion':
      return [withoutFinalNewlines(substitute(part.script, scope, walk))];
    case 'ProcessSubstitution': {
      const file = unknowns.handle('pipe');
      written.set(file, substitute(part.script, scope, walk));
      return [file];
    }
    case 'ArithmeticExpansion':
      substitute(part.expression, scope, walk);
      return [unknowns.variable('((…))')];
    default:
      return [part.text];
  }
}

function addPieces(parts: readonly WordPart[], quoted: boolean, pieces: Piece[], scope: Scope, walk: Walk): Piece[] {
  for (const part of parts) {
    if (part.type === 'Literal' || part.type === 'SingleQuoted' || part.type === 'AnsiCQuoted') {
      const leads = part.type === 'Literal' && !quoted && pieces.length === 0;
      pieces.push({ text: leads ? withTilde(part.value, part.text, scope) : part.value, kind: 'fixed' });
    } else if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
      if (part.parts.length === 0) pieces.push({ text: '', kind: 'fixed' });
      addPieces(part.parts, true, pieces, scope, walk);
    } else if (part.type === 'Glob') pieces.push({ text: part.text, kind: 'glob' });
    else {
      for (const [index, text] of valuesOf(part, scope, walk).entries()) {
        scope.state.spend('characters', text.length + 1);
        if (index > 0) pieces.push('next-word');
        pieces.push({ text, kind: quoted ? 'fixed' : 'loose' });
      }
    }
  }
  return pieces;
}

export const textOfParts = (parts: readonly WordPart[], quoted: boolean, scope: Scope, walk: Walk): string =>
  addPieces(parts, quoted, [], scope, walk)
    .map((piece) => (piece === 'next-word' ? ' ' : piece.text))
    .join('');

/** A word's value where the shell neither splits it nor matches files, as in an assignment. */
export const textOf = (word: Word, scope: Scope, walk: Walk): string =>
  word.parts ? textOfParts(word.parts, false, scope, walk) : withTilde(word.value, word.text, scope);

function addFields(pieces: Piece[], fields: string[], scope: Scope): void {
  let field: { text: string; wild: boolean }[] = [];
  const finish = (): void => {
    if (field.some(({ wild }) => wild)) {
      const pattern = field.map(({ text, wild }) => (wild ? text : escapeGlob(text))).join('');
      for (const path of expandGlob(pattern, scope)) fields.push(path);
    } else if (field.length > 0) fields.push(field.map(({ text }) => text).join(''));
    field = [];
  };
  for (const piece of pieces) {
    if (piece === 'next-word') finish();
    else if (piece.kind !== 'loose') field.push({ text: piece.text, wild: piece.kind === 'glob' });
    else {
      for (const [index, text] of piece.text.split(/[ \t\n]+/).entries()) {
        if (index > 0) finish();
        // `folder/**` from `find` already stands for everything below the folder.
        if (text) field.push({ text, wild: /[*?[]/.test(text) && !text.endsWith(ALL_BELOW) });
      }
    }
  }
  finish();
}

/** Appends the arguments that a word becomes. */
export function expandWord(word: Word, fields: string[], scope: Scope, walk: Walk): string[] {
  const plain = PLAIN.exec(word.text);
  if (plain) {
    fields.push(plain[1] ?? plain[2] ?? word.text);
    return fields;
  }
  const before = fields.length;
  for (const one of word.text.includes('{') ? expandBraces(word, scope.state) : [word]) {
    if (one.parts) addFields(addPieces(one.parts, false, [], scope, walk), fields, scope);
    else fields.push(textOf(one, scope, walk));
  }
  scope.state.spend('words', Math.max(0, fields.length - before - 1));
  return fields;
}

export function expandWords(words: readonly Word[], scope: Scope, walk: Walk): string[] {
  const fields: string[] = [];
  for (const word of words) expandWord(word, fields, scope, walk);
  return fields;
}
