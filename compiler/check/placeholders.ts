import { didYouMean, nearest } from '../diagnostics/suggest.ts';
import { PLACEHOLDER } from '../runtime/actions/placeholders.ts';
import { fieldFix, hasField } from './fields.ts';
import type { Scope } from './scope.ts';

const NAMES = ['path', 'files', 'hook', 'state'];
const PREFIXES = ['options', 'event', 'env'];

export const placeholdersIn = (text: string): string[] => [...text.matchAll(PLACEHOLDER)].map(([, name = '']) => name);

/** Text that the agent chooses. */
export const isFromAgent = (name: string): boolean =>
  name === 'path' || name === 'files' || (name.startsWith('event.') && !/^event\.(?:name|host|root)$/.test(name));

export function checkOptionName(name: string, scope: Scope): void {
  const { spec, incomplete } = scope.hook;
  const declared = Object.keys(spec.options ?? {});
  const [, option = ''] = name.split('.');
  if (declared.includes(option) || (incomplete && !spec.options)) return;
  scope.error(
    'unknown-option',
    `the hook has no option "${option}"`,
    declared.length > 0 ? didYouMean(option, declared) : 'declare it under options',
  );
}

/** Other braces are plain text, so only one that is nearly a placeholder is reported. */
function checkNearMisses(text: string, scope: Scope): void {
  for (const [whole, head = '', tail] of text
    .replace(PLACEHOLDER, '')
    .matchAll(/(?<![$%@^])\{([a-z]{3,8})(\.[\w.-]+)?\}/gi)) {
    const guess = nearest(head, tail ? PREFIXES : NAMES);
    if (!guess || guess[0] !== head[0]?.toLowerCase()) continue;
    // `{file}` may be meant as text; `{option.x}` hardly.
    const report = tail ? scope.error : scope.warn;
    report.call(
      scope,
      'unknown-placeholder',
      `${whole} is not a placeholder, so it stays as it is`,
      `did you mean {${guess}${tail ?? ''}}?`,
    );
  }
}

export function checkPlaceholders(text: string, events: string[], scope: Scope): void {
  checkNearMisses(text, scope);
  for (const name of placeholdersIn(text)) {
    if (name.startsWith('options.')) checkOptionName(name, scope);
    const field = name === 'path' || name === 'files' ? 'tool' : /^event\.(.*)/.exec(name)?.[1];
    const [event] = events;
    if (field && event && !events.some((one) => hasField(one, field))) {
      const fix = name.startsWith('event.') ? fieldFix(event, field) : 'only tool events have files; remove it';
      scope.error('unknown-placeholder', `${event} has no {${name}}`, fix);
    }
  }
}
