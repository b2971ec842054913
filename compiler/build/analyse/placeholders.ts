import { PLACEHOLDER } from '../../model/policy.ts';
import { didYouMean, nearest } from '../../support/suggest.ts';
import { fieldFix, hasField } from './fields.ts';
import type { Reporter } from './reporter.ts';

const NAMES = ['path', 'files', 'hook', 'state'];
const PREFIXES = ['options', 'event', 'env'];

export const placeholdersIn = (text: string): string[] => [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

/** Text that the agent chooses. */
export const isFromAgent = (name: string): boolean =>
  name === 'path' || name === 'files' || (name.startsWith('event.') && !/^event\.(?:name|host|root)$/.test(name));

export function checkOptionName(name: string, reporter: Reporter): void {
  const { spec, incomplete } = reporter.hook;
  const declared = Object.keys(spec.options ?? {});
  const [, option = ''] = name.split('.');
  if (declared.includes(option) || (incomplete && !spec.options)) return;
  reporter.error(
    'unknown-option',
    `the hook has no option "${option}"`,
    declared.length > 0 ? didYouMean(option, declared) : 'declare it under options',
  );
}

/** A word in braces, but not `${VAR}`, `%{http_code}`, `@{u}`, `^{tree}`, `#{pane}`, `{{name}}` or `\p{Lu}`. */
const LOOKALIKE = /(?<![$%@^#{\\]|\\[a-z]+)\{( ?)([a-z][\w-]+)((?:\.[\w-]+)*) ?\}/gi;

/** awk or jq with its options. The next word is a program, in which braces are syntax. */
export const BEFORE_PROGRAM = /\b(?:[gmn]?awk|[jy]q)(?:\s+(?:-[Fv]\s+\S+|--arg\w*\s+\S+\s+\S+|-\S+))*\s+/;
const QUOTED_PROGRAM = new RegExp(`${BEFORE_PROGRAM.source}(?:'[^']*'|"[^"]*")`, 'g');

/** Other braces stay as they are, which is seldom what the author of `{dir}` wants. */
export function checkLookalikes(text: string, reporter: Reporter): void {
  for (const [whole, space, head = '', tail = ''] of text
    .replace(QUOTED_PROGRAM, '')
    .replace(PLACEHOLDER, '_')
    .matchAll(LOOKALIKE)) {
    const near = nearest(head, tail ? PREFIXES : NAMES);
    const guess = near?.[0] === head[0]?.toLowerCase() ? near : undefined;
    // `{ exit }` is code, while `{ path }` is a placeholder with spaces.
    if (space && guess !== head) continue;
    const isOption = Object.hasOwn(reporter.hook.spec.options ?? {}, head);
    const meant = isOption ? `options.${head}` : guess;
    const choices = [...NAMES, ...PREFIXES.map((prefix) => `${prefix}.x`)].map((name) => `{${name}}`).join(', ');
    reporter.report({
      // `{file}` may be meant as text; `{option.x}` hardly.
      severity: guess && tail && !space ? 'error' : 'warning',
      code: 'unknown-placeholder',
      message: `${whole} is not a placeholder, so it stays as it is`,
      fix: meant ? `did you mean {${meant}${tail}}?` : `use one of ${choices}; for plain text, write <${head}${tail}>`,
    });
  }
}

export function checkPlaceholders(text: string, events: string[], reporter: Reporter): void {
  for (const name of placeholdersIn(text)) {
    if (name.startsWith('options.')) checkOptionName(name, reporter);
    const field = name === 'path' || name === 'files' ? 'tool' : /^event\.(.*)/.exec(name)?.[1];
    const [event] = events;
    if (field && event && !events.some((one) => hasField(one, field))) {
      const fix = name.startsWith('event.') ? fieldFix(event, field) : 'only tool events have files; remove it';
      reporter.error('unknown-placeholder', `${event} has no {${name}}`, fix);
    }
  }
}
