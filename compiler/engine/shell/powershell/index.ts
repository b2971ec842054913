import { addRedirected } from '../files.ts';
import { asLines, itemsOf, someOf } from '../lists.ts';
import { runPipeline } from '../pipeline.ts';
import type { Scope } from '../scope.ts';
import type { Interpreter } from '../state.ts';
import { runCommand } from './commands.ts';
import { type Element, type Elements, Parser } from './parser.ts';
import {
  argumentsOf,
  bareText,
  type Evaluate,
  expressionValues,
  hasCondition,
  variable,
  variableKey,
} from './values.ts';

const KEYWORD =
  /^(?:if|elseif|else|try|catch|finally|while|until|do|for|foreach|switch|trap|function|filter|param|begin|process|end)$/i;

const isBlock = (element: Element): element is Element & { kind: 'block' } => element.kind === 'block';

const variablesIn = (element: Element | undefined): string[] =>
  (element?.kind === 'group' ? element.body.flat(2) : []).flatMap((inner) => {
    if (inner.kind === 'assign') return inner.name;
    const part = inner.kind === 'word' ? inner.parts.at(-1) : undefined;
    return typeof part === 'object' && 'variable' in part ? part.variable : [];
  });

/** Gives a function's parameters their arguments, by name and then by position. */
function setParameters(keys: string[], scope: Scope): void {
  const args = scope.args ?? [];
  const open = new Set(keys);
  const unnamed: string[] = [];
  for (let index = 0; index < args.length; index++) {
    const [word = '', next = '-'] = [args[index], args[index + 1]];
    const key = variableKey(word.slice(1));
    if (!word.startsWith('-')) unnamed.push(word);
    else if (open.delete(key)) scope.set(key, next.startsWith('-') ? ['True'] : [args[++index] as string]);
  }
  for (const [index, key] of [...open].entries())
    scope.set(key, index < unnamed.length ? unnamed.slice(index, index + 1) : undefined);
}

function defineFunction(header: Element[], block: Element & { kind: 'block' }, scope: Scope): void {
  const [keyword, declared] = block.body[0]?.[0] ?? [];
  const names = variablesIn(/^param$/i.test(bareText(keyword)) ? declared : header[2]);
  scope.state.functions.define(bareText(header[1]).toLowerCase(), (stdin, caller) => {
    caller.state.spend('characters', block.length * 16);
    setParameters(names.map(variableKey), caller);
    return run(block.body, stdin, caller);
  });
}

function forEach(head: Element | undefined, block: Element & { kind: 'block' }, scope: Scope): string {
  const [[, , ...source] = [], ...rest] = head?.kind === 'group' ? (head.body[0] ?? []) : [];
  const values = itemsOf(run([[source, ...rest]], '', scope));
  const picks = hasCondition(block.body);
  const key = variableKey(variablesIn(head)[0] ?? '');
  let output = '';
  for (const value of values.length > 0 ? values : [undefined]) {
    scope.state.spend('characters', block.length * 16);
    scope.set(key, value === undefined ? undefined : [picks ? someOf(value) : value]);
    output += run(block.body, '', scope);
  }
  return output;
}

/** One keyword with its condition and block, such as `if (…) { … }`. */
function runClause(keyword: string, clause: Element[], scope: Scope): string {
  const block = clause.find(isBlock);
  if (keyword === 'param') return '';
  if (block && keyword === 'foreach') return forEach(clause[1], block, scope);
  if (block && (keyword === 'function' || keyword === 'filter')) {
    defineFunction(clause, block, scope);
    return '';
  }
  for (const element of clause) if (element.kind === 'group') run(element.body, '', scope);
  if (!block) return '';
  const cases = keyword === 'switch' ? block.body.flat(2).filter(isBlock) : [block];
  return cases.map(({ body }) => run(body, '', scope)).join('');
}

function runPlain(elements: Element[], stdin: string, scope: Scope): string {
  const [first] = elements;
  const name = bareText(first);
  const isCall = name === '.' || (first?.kind === 'sign' && first.text === '&');
  const [head, ...given] = argumentsOf(name === '.' ? elements.slice(1) : elements, scope, run);
  if (!head) return '';
  const program = head.values[0] ?? '';
  if (isCall || (head.bare && !/^[-+![]|^[\d.]+$/.test(program))) return runCommand(program, given, stdin, scope);
  return asLines(expressionValues([head, ...given], scope));
}

function runStage(stage: Elements, stdin: string, scope: Scope): string {
  const elements: Element[] = [];
  const targets: { word: string; takesOutput: boolean }[] = [];
  scope.globs = [];
  for (let index = 0; index < stage.length; index++) {
    const element = stage[index] as Element;
    if (element.kind !== 'sign' || !element.text.includes('>')) elements.push(element);
    else if (!element.text.includes('&')) {
      const [word = ''] = argumentsOf(stage.slice(++index, index + 1), scope, run)[0]?.values ?? [];
      targets.push({ word, takesOutput: /^[1*]?>/.test(element.text) });
    }
  }
  const first = scope.state.commands.length;
  const output = runPlain(elements, stdin, scope);
  for (const { word, takesOutput } of targets.filter(({ word }) => word))
    addRedirected(first, word, { access: 'write', content: takesOutput ? output : '' }, scope);
  return targets.some(({ takesOutput }) => takesOutput) ? '' : output;
}

function runStatement([stage = [], ...later]: Elements[], stdin: string, scope: Scope): string {
  const [first] = stage;
  if (first?.kind === 'assign') {
    const output = runStatement([stage.slice(1), ...later], stdin, scope);
    const isText =
      stage.length === 2 &&
      stage[1]?.kind === 'word' &&
      !stage[1].bare &&
      typeof stage[1].parts[0] === 'string' &&
      later.length === 0;
    const values = isText ? [output.slice(0, -1)] : itemsOf(output);
    scope.set(variableKey(first.name), first.appends ? variable(first.name, scope).concat(values) : values);
    return '';
  }
  // The next statement may follow a closing brace on the same line.
  let [start, output] = [0, ''];
  while (KEYWORD.test(bareText(stage[start]))) {
    const keyword = bareText(stage[start]).toLowerCase();
    let end = start + 1;
    while (end < stage.length && !isBlock(stage[end - 1] as Element) && !(keyword === 'param' && end > start + 1))
      end++;
    output += runClause(keyword, stage.slice(start, end), scope);
    start = end;
  }
  const rest = stage.slice(/^(?:return|throw)$/i.test(bareText(stage[start])) ? start + 1 : start);
  return (
    output + (later.length > 0 ? runPipeline([rest, ...later], stdin, scope, runStage) : runStage(rest, stdin, scope))
  );
}

const run: Evaluate = (script, stdin, scope) =>
  scope.state.nested(() => {
    const { globs } = scope;
    let output = '';
    for (const statement of script) output += runStatement(statement, stdin, scope);
    scope.globs = globs;
    return output;
  });

/** PowerShell takes the dashes and quotes of word processors for the plain ones. */
const withPlainMarks = (code: string): string =>
  code
    .replace(/[\u2013\u2014]/g, '-')
    .replace(/[\u2018\u2019]/g, "'")
    .replace(/[\u201c\u201d]/g, '"');

export const interpretPowerShell: Interpreter = (code, stdin, scope) =>
  run(new Parser(withPlainMarks(code), scope.state).script(), stdin, scope);
