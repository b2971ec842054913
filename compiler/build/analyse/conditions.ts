import braces from 'braces';
import type { CompileContext, Value } from '../../engine/conditions/condition.ts';
import { CONDITIONS } from '../../engine/conditions/index.ts';
import { regexOf } from '../../engine/match/patterns.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Problem } from '../../model/diagnostic.ts';
import type { ToolKind } from '../../model/event.ts';
import type { Condition } from '../../model/policy.ts';
import { asList, asText, messageOf, valueAt } from '../../model/values.ts';
import { fieldFix, hasField, valuesOfField } from './fields.ts';
import { checkOptionName, placeholdersIn } from './placeholders.ts';
import type { Reporter } from './reporter.ts';

/** Fills in options. A list gives one value for each of its items. */
function withOptions(value: Value, reporter: Reporter): Value[] {
  const { hook, diagnostics } = reporter;
  const [name] = placeholdersIn(value.text);
  if (!name) return [value];
  if (!name.startsWith('options.')) {
    const fix = 'use {options.x} here, or decide in a script';
    reporter.error('unknown-placeholder', `{${name}} is not known when conditions are compiled`, fix);
    return [];
  }
  checkOptionName(name, reporter);
  const at = value.text.indexOf(`{${name}}`);
  const tails = withOptions({ ...value, text: value.text.slice(at + name.length + 2) }, reporter);
  const report = (problem: Problem): void => {
    diagnostics.push(hook.atOption(name.split('.')[1] ?? '', problem));
  };
  const items = asList(valueAt(hook, name)).filter((item) => item !== '');
  return items.flatMap((item) =>
    tails.map(({ text }) => ({ text: value.text.slice(0, at) + asText(item) + text, report })),
  );
}

/** Each alternative becomes a glob of its own, so that it has its own anchor. */
function expandBraces({ text, report }: Value): string[] {
  try {
    return text.includes('{')
      ? braces(text, { expand: true, keepEscaping: true, keepQuotes: true, nodupes: true })
      : [text];
  } catch (error) {
    report({ code: 'invalid-glob', message: messageOf(error), fix: 'correct the pattern' });
    return [];
  }
}

function checkedPattern({ text, report }: Value): string[] {
  if (/^\/.+\/(?:i[gms]*|[gm]+i?)$/.test(text)) {
    const fix = 'leave them out; start with (?i) to ignore case';
    report({ severity: 'warning', code: 'regex-slashes', message: 'the slashes are matched as text', fix });
  }
  try {
    regexOf(text);
    return [text];
  } catch (error) {
    const fix = 'use JavaScript syntax, and put \\ before a literal ( [ { * + or ?';
    report({ code: 'invalid-regex', message: messageOf(error), fix });
    return [];
  }
}

function contextAt(reporter: Reporter, condition: Condition, events: string[]): CompileContext {
  const values: CompileContext['values'] = (written, mistakes = []) => {
    const all = asList(written).flatMap((text, index) =>
      withOptions({ text, report: (problem) => reporter.at(index).report(problem) }, reporter.at(index)),
    );
    // A guard made of such a text would look installed and do nothing.
    for (const { text, report } of all) {
      const [, fix] = mistakes.find(([sign]) => sign.test(text)) ?? [];
      if (fix) report({ code: 'never-matches', message: `${JSON.stringify(text)} can never match`, fix });
    }
    return all;
  };
  return {
    events,
    condition,
    values,
    at: (...path) => contextAt(reporter.at(...path), condition, events),
    report: (problem) => reporter.report(problem),
    globs: (given) => given.flatMap(expandBraces),
    patterns: (written) =>
      values(written, [[/[\b]/, 'in double quotes YAML reads \\b as a backspace; use single quotes']]).flatMap(
        checkedPattern,
      ),
    field(path) {
      const [first] = events;
      if (first && !events.some((event) => hasField(event, path)))
        reporter.error('unknown-field', `${first} has no field "${path}"`, fieldFix(first, path));
      return [...new Set(events.flatMap((event) => valuesOfField(event, path)))];
    },
  };
}

function compileCondition(written: Condition, events: string[], reporter: Reporter): Condition {
  const kinds = asList(written.tool) as ToolKind[];
  const compiled: Condition = {};
  for (const [key, { needs, tools, judges, compile }] of Object.entries(CONDITIONS)) {
    if (written[key] === undefined) continue;
    const at = reporter.at(key);
    if (needs && events.length > 0 && !events.some((event) => hasField(event, needs))) {
      const fix = `use event: ${['before-tool', 'prompt', 'stop'].find((event) => hasField(event, needs))}, or match`;
      at.error('never-matches', `${events[0]} has no ${key} to test`, fix);
    } else if (kinds.length > 0 && tools?.every((kind) => !kinds.includes(kind))) {
      const fix = 'remove tool, or make this a list of two conditions';
      at.error('never-matches', `${key} never holds for a ${kinds.join(' or ')} tool`, fix);
    } else if ((judges === 'read' || judges === 'write') && (written.read || written.write) && !written[judges]) {
      at.error('never-matches', `${key} is judged on a ${judges}, and this condition has none`, `use ${judges}`);
    }
    compiled[key] = compile(written[key], contextAt(at, written, events));
  }
  return compiled;
}

/** Has each key's module check and compile its value. */
export const compileConditions = (
  written: Condition | Condition[] | undefined,
  events: string[],
  reporter: Reporter,
): Condition[] | undefined =>
  written && asList(written).map((one, index) => compileCondition(one, events, reporter.at(index)));

/** The tool kinds in `when` that never occur on this host, because it does that work through the shell. */
export function kindsUnseenOn({ viaShell }: Host, when: Condition[]): ToolKind[] {
  const seesShell = when.some(({ tool }) => tool === undefined || asList(tool).includes('shell'));
  return seesShell ? [] : viaShell.filter((kind) => when.some(({ tool }) => asList(tool).includes(kind)));
}
