import type { CommandPattern, Condition, PathGlob, PathSet, Pattern, WordGlob } from '../../model/policy.ts';
import { asList, withoutEmpty } from '../../model/values.ts';
import { didYouMean } from '../../support/suggest.ts';
import type { CommandSpec, ConditionSpec } from '../schema/hook.ts';
import { checkCondition } from './condition.ts';
import { valuesOfField } from './fields.ts';
import { expandBraces, pathGlob, wordGlob } from './globs.ts';
import { rejectHopeless } from './hopeless.ts';
import type { Scope } from './scope.ts';
import { compiled, type Value, valuesOf } from './values.ts';

const words = (values: Value[]): WordGlob[] =>
  values.flatMap((value) => compiled(value, 'glob', (text) => expandBraces(text).map(wordGlob)));

function planCommand(spec: CommandSpec | string, scope: Scope): CommandPattern {
  const { program, args, flags } =
    typeof spec === 'string' ? { program: spec, args: undefined, flags: undefined } : spec;
  const operands = (written: string | string[], index: number): Value[] =>
    rejectHopeless('operand', valuesOf(written, scope.at('args', index)));
  // An option that stands for the whole list gives the operands; one that stands for an operand, its alternatives.
  const wanted = Array.isArray(args)
    ? args.map((written, index) => words(operands(written, index)))
    : operands(args ?? [], 0).map((value) => words([value]));
  return withoutEmpty({
    programs: program ? words(rejectHopeless('program', valuesOf(program, scope.at('program')))) : undefined,
    args: args ? (wanted.length > 0 ? wanted : [[]]) : undefined,
    flags: flags ? rejectHopeless('flag', valuesOf(flags, scope.at('flags'))).map(({ text }) => text) : undefined,
  });
}

function planPaths(written: string | string[], scope: Scope): PathSet {
  const values = rejectHopeless('path', valuesOf(written, scope));
  const globsOf = (chosen: Value[]): PathGlob[] =>
    chosen.flatMap((value) => compiled(value, 'glob', (text) => expandBraces(text.replace(/^!/, '')).map(pathGlob)));
  const negative = values.filter(({ text }) => text.startsWith('!'));
  // In a longer list, an option may be empty on purpose.
  const meantSo = Array.isArray(written) && written.length > 1 && written.some((text) => !text.startsWith('!'));
  if (negative.length === values.length && !meantSo) {
    negative[0]?.report({
      code: 'never-matches',
      message: 'these globs only subtract',
      fix: "add what to subtract from, such as '**'",
    });
  }
  return { include: globsOf(values.filter((value) => !negative.includes(value))), exclude: globsOf(negative) };
}

function planPatterns(written: string | string[], flags: string, scope: Scope): Pattern[] {
  const values = rejectHopeless('regex', valuesOf(written, scope));
  return values.flatMap((value) =>
    compiled(value, 'regex', (text) => {
      if (/^\/.+\/(?:i[gms]*|[gm]+i?)$/.test(text)) {
        value.report({
          severity: 'warning',
          code: 'regex-slashes',
          message: 'the slashes are matched as text',
          fix: 'leave them out; start with (?i) to ignore case',
        });
      }
      const [, inline = '', source = text] = /^\(\?([ims]+)\)(.*)$/s.exec(text) ?? [];
      const unicode = /\\p\{/i.test(source) ? 'u' : '';
      return [{ source, flags: new RegExp(source, [...new Set(flags + inline + unicode)].join('')).flags }];
    }),
  );
}

function planField(path: string, written: string | string[], events: string[], scope: Scope): Pattern[] {
  const patterns = planPatterns(written, '', scope);
  const values = events.flatMap((event) => valuesOfField(event, path));
  const vain = patterns.find(({ source, flags }) => !values.some((value) => new RegExp(source, flags).test(value)));
  if (vain && values.length > 0)
    scope.error(
      'never-matches',
      `"${vain.source}" can never match ${path}`,
      didYouMean(vain.source, [...new Set(values)]),
    );
  return patterns;
}

function planCondition(spec: ConditionSpec, events: string[], scope: Scope): Condition {
  checkCondition(spec, events, scope);
  const { tool, command, read, write, content, prompt, match = {} } = spec;
  const fields = Object.entries(match).map(([path, written]) => [
    path,
    planField(path, written, events, scope.at('match', path)),
  ]);
  if (prompt) fields.push(['prompt', planPatterns(prompt, 'm', scope.at('prompt'))]);
  return withoutEmpty({
    tool: tool && asList(tool),
    command: command ? asList(command).map((one, index) => planCommand(one, scope.at('command', index))) : undefined,
    read: read ? planPaths(read, scope.at('read')) : undefined,
    write: write ? planPaths(write, scope.at('write')) : undefined,
    content: content ? planPatterns(content, 'm', scope.at('content')) : undefined,
    fields: fields.length > 0 ? Object.fromEntries(fields) : undefined,
  });
}

/** Turns globs and regular expressions into what the runtime tests, and reports those that are unsound. */
export function planConditions(
  specs: ConditionSpec | ConditionSpec[] | undefined,
  events: string[],
  scope: Scope,
): Condition[] | undefined {
  return specs && asList(specs).map((spec, index) => planCondition(spec, events, scope.at(index)));
}
