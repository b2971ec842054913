import type { Value } from './values.ts';

/** Texts that can never match, with what to write instead. */
const HOPELESS = {
  program: [
    [/[\s/|]|\.exe$/, 'give only the base name, and put the rest under args, as in { program: git, args: [push] }'],
  ],
  operand: [
    [/^--?[A-Za-z]/, 'args skips options; list them under flags'],
    [/^[^*?]*\s[^*?]*$/, 'give each operand alone, and options under flags; for a blank inside one operand, write ?'],
  ],
  flag: [
    [/^[^-+/]|[\s=*]/, 'give each option alone, with its dashes and without a value or wildcard, as in [-f, --force]'],
  ],
  path: [
    [/(?:^!?|\/)\.\.(?:\/|$)|^!?\$\{?HOME/, 'start at the repo root, at ~/ or at /'],
    [/^\^|\$$|\.[*+]\\\./, "this is a glob, not a regular expression: write it like '*.env' or 'secrets/**'"],
    [/^[^{(]*(?:, |,\*|\|)/, 'give several globs as a list'],
  ],
  regex: [[/[\b]/, 'in double quotes YAML reads \\b as a backspace; use single quotes']],
} satisfies Record<string, [RegExp, string][]>;

/** Reports the values that could never match, since a guard made of them would look installed and do nothing. */
export function rejectHopeless(kind: keyof typeof HOPELESS, values: Value[]): Value[] {
  for (const { text, report } of values) {
    const [, fix] = HOPELESS[kind].find(([pattern]) => pattern.test(text)) ?? [];
    if (fix) report({ code: 'never-matches', message: `${JSON.stringify(text)} can never match`, fix });
  }
  return values;
}
