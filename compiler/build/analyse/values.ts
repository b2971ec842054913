import type { Problem } from '../../model/diagnostic.ts';
import { asList, asText, messageOf, valueAt } from '../../model/values.ts';
import { checkOptionName, placeholdersIn } from './placeholders.ts';
import type { Scope } from './scope.ts';

/** One text of a condition, and a way to report a problem where it came from. */
export interface Value {
  text: string;
  report(problem: Problem): void;
}

/** Fills in options. A list gives one value for each of its items. */
function expand(value: Value, scope: Scope): Value[] {
  const { hook, diagnostics } = scope;
  const [name] = placeholdersIn(value.text);
  if (!name) return [value];
  if (!name.startsWith('options.')) {
    scope.error(
      'unknown-placeholder',
      `{${name}} is not known when conditions are compiled`,
      'use {options.x} here, or decide in a script',
    );
    return [];
  }
  checkOptionName(name, scope);
  const at = value.text.indexOf(`{${name}}`);
  const tails = expand({ ...value, text: value.text.slice(at + name.length + 2) }, scope);
  const report = (problem: Problem): void => {
    diagnostics.push(hook.atOption(name.split('.')[1] ?? '', problem));
  };
  const items = asList(valueAt(hook, name)).filter((item) => item !== '');
  return items.flatMap((item) =>
    tails.map(({ text }) => ({ text: value.text.slice(0, at) + asText(item) + text, report })),
  );
}

export const valuesOf = (written: string | string[], scope: Scope): Value[] =>
  asList(written).flatMap((text, index) =>
    expand({ text, report: (problem) => scope.at(index).report(problem) }, scope.at(index)),
  );

/** Compiles a value, and reports what the compiling throws. */
export function compiled<T>({ text, report }: Value, kind: 'regex' | 'glob', compile: (text: string) => T[]): T[] {
  try {
    return compile(text);
  } catch (error) {
    const fix =
      kind === 'regex' ? 'use JavaScript syntax, and put \\ before a literal ( [ { * + or ?' : 'correct the pattern';
    report({ code: `invalid-${kind}`, message: messageOf(error), fix });
    return [];
  }
}
