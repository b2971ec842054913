import { fieldFix, hasField } from '../check/fields.ts';
import type { Scope } from '../check/scope.ts';
import type { CommandPattern, Condition, PathGlob, PathSet, Pattern, WordGlob } from '../runtime/plan.ts';
import { asList, withoutEmpty } from '../runtime/values.ts';
import type { CommandSpec, ConditionSpec } from '../schema/hook.ts';
import type { ToolKind } from '../sdk/event.ts';
import { expandBraces, pathGlob, wordGlob } from './globs.ts';
import { compiled, type Value, valuesOf } from './values.ts';

const KINDS_WITH: Record<string, ToolKind[]> = {
  command: ['shell'],
  read: ['shell', 'read', 'search'],
  write: ['shell', 'write'],
  content: ['shell', 'write'],
};

/** Reports the values that could never match, since a guard made of them would look installed and do nothing. */
function rejecting(values: Value[], hopeless: RegExp, fix: string): Value[] {
  for (const { text, report } of values.filter((value) => hopeless.test(value.text))) {
    report({ code: 'never-matches', message: `${JSON.stringify(text)} can never match`, fix });
  }
  return values;
}

const words = (values: Value[]): WordGlob[] =>
  values.flatMap((value) => compiled(value, 'glob', (text) => expandBraces(text).map(wordGlob)));

function planCommand(spec: CommandSpec | string, scope: Scope): CommandPattern {
  const { program, args, flags } =
    typeof spec === 'string' ? { program: spec, args: undefined, flags: undefined } : spec;
  const operands = (written: string | string[], index: number): Value[] =>
    rejecting(valuesOf(written, scope.at('args', index)), /^--?[A-Za-z]/, 'args skips options; list them under flags');
  const wanted = asList(args).flatMap((written, index) =>
    Array.isArray(written)
      ? [words(operands(written, index))]
      : operands(written, index).map((value) => words([value])),
  );
  const programFix = 'give only the base name, and put the rest under args, as in { program: git, args: [push] }';
  const flagFix = 'give each option alone, with its dashes and without a value or wildcard, as in [-f, --force]';
  return withoutEmpty({
    programs: program
      ? words(rejecting(valuesOf(program, scope.at('program')), /[\s/|]|\.exe$/, programFix))
      : undefined,
    args: args ? (wanted.length > 0 ? wanted : [[]]) : undefined,
    flags: flags
      ? rejecting(valuesOf(flags, scope.at('flags')), /^[^-+/]|[\s=*]/, flagFix).map(({ text }) => text)
      : undefined,
  });
}

function planPaths(written: string | string[], scope: Scope): PathSet {
  const values = rejecting(
    valuesOf(written, scope),
    /(?:^!?|\/)\.\.(?:\/|$)|^!?\$\{?HOME/,
    'start at the repo root, at ~/ or at /',
  );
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
  const values = rejecting(
    valuesOf(written, scope),
    /[\b]/,
    'in double quotes YAML reads \\b as a backspace; use single quotes',
  );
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

function checkKeys(spec: ConditionSpec, events: string[], scope: Scope): void {
  const lacking = (field: string): string | undefined =>
    events.some((event) => hasField(event, field)) ? undefined : events[0];
  const kinds = asList(spec.tool);
  for (const key of ['tool', 'command', 'read', 'write', 'content', 'prompt'] as const) {
    if (spec[key] === undefined) continue;
    const event = lacking(key === 'prompt' ? key : 'tool');
    const instead = key === 'prompt' ? 'prompt' : 'before-tool';
    if (event)
      scope.at(key).error('never-matches', `${event} has no ${key} to test`, `use event: ${instead}, or match`);
    else if (kinds.length > 0 && KINDS_WITH[key]?.every((kind) => !kinds.includes(kind))) {
      scope
        .at(key)
        .error(
          'never-matches',
          `a ${kinds.join(' or ')} tool has no ${key}`,
          'remove tool, or make this a list of two conditions',
        );
    }
  }
  if (spec.read && spec.content && !spec.write) {
    scope.at('content').error('never-matches', 'content is the text being written, and a read has none', 'use write');
  }
  for (const path of Object.keys(spec.match ?? {})) {
    const event = lacking(path);
    if (event) scope.at('match', path).error('unknown-field', `${event} has no field "${path}"`, fieldFix(event, path));
  }
}

function planCondition(spec: ConditionSpec, events: string[], scope: Scope): Condition {
  checkKeys(spec, events, scope);
  const { tool, command, read, write, content, prompt, match = {} } = spec;
  const fields = Object.entries(match).map(([path, written]) => [
    path,
    planPatterns(written, '', scope.at('match', path)),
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
