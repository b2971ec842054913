import { memoized } from '../../model/values.ts';

/** A leading `(?i)` sets flags, as in most other languages. Throws on a faulty pattern. */
export const regexOf = memoized((pattern: string): RegExp => {
  const [, inline = '', source = pattern] = /^((?:\(\?[ims]+\))+)(.*)$/s.exec(pattern) ?? [];
  const unicode = /\\p\{/i.test(source) ? 'u' : '';
  return new RegExp(source, [...new Set(inline.replace(/\W/g, '') + unicode)].join(''));
});

/** With `multiline`, `^` and `$` match at each line. */
export const matchesPattern = (patterns: string[], text: string, multiline?: 'multiline'): boolean =>
  patterns.some((pattern) => regexOf(multiline ? `(?m)${pattern}` : pattern).test(text));
