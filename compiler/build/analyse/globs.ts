import picomatch from 'picomatch';
import type { PathGlob, WordGlob } from '../../model/policy.ts';

const WILDCARD = /[@+!?*]\(.*\)|\[.*\]|\{.*\}|[*?]/;

/** Alternatives are spelled out, so that each has its own anchor and needle. */
export function expandBraces(glob: string): string[] {
  const [whole, before, inside, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(glob) ?? [];
  if (whole === undefined) return [glob];
  return [...new Set((inside ?? '').split(',').flatMap((choice) => expandBraces(`${before}${choice}${after}`)))];
}

function longestLiteral(glob: string): string {
  const literals = glob.split(new RegExp(`${WILDCARD.source}|[/\\\\]`));
  return literals.reduce((longest, literal) => (literal.length > longest.length ? literal : longest), '').toLowerCase();
}

/** In a program's name or an operand, `*` also matches slashes. */
export function wordGlob(glob: string): WordGlob {
  if (!/[*?]|\[.+\]/.test(glob)) return { literal: glob, needle: glob.toLowerCase() };
  const regex = glob.replace(/\[!?[^\]]+\]|\*+|[^\w]/g, (token) => {
    if (token.length > 1 && token.startsWith('[')) return token.replace('[!', '[^');
    return token.startsWith('*') ? '.*' : token === '?' ? '.' : `\\${token}`;
  });
  return { regex: new RegExp(`^${regex}$`).source, needle: longestLiteral(glob) };
}

function anchorOf(glob: string): [PathGlob['anchor'], string] {
  if (glob.startsWith('~/')) return ['home', glob.slice(2)];
  if (/^(?:[A-Za-z]:)?\//.test(glob)) return ['absolute', glob.replace(/^\//, '')];
  if (glob.startsWith('**/')) return ['anywhere', glob];
  return glob.includes('/') ? ['root', glob.replace(/^(?:\.\/)+/, '')] : ['anywhere', `**/${glob}`];
}

/** How picomatch keeps `.` and `..` out. Resolved paths have neither, and without it a regex compiles far sooner. */
const NOT_A_DOT_SEGMENT = [String.raw`(?!\.{1,2}(?:\/|$))`, String.raw`(?!(?:^|\/)\.{1,2}(?:\/|$))`];

function regexOf(glob: string): string {
  // Parentheses are part of many route folders' names.
  const escaped = glob.replace(/(?<![@+!?*\\])\(([^()|]*)\)/g, '\\($1\\)');
  const { source } = picomatch.makeRe(escaped, { dot: true, nonegate: true, windows: false });
  return NOT_A_DOT_SEGMENT.reduce((rest, guard) => rest.replaceAll(guard, ''), source).replaceAll('(?:(?:.)*?)', '.*?');
}

export function pathGlob(written: string): PathGlob {
  const [anchor, rest] = anchorOf(written.replace(/\\(?=[\w.*]|$)/g, '/'));
  const name = rest.split('/').at(-1) ?? '';
  // A folder's name stands for all that is in it. `.env` does not, or it would cover a Python environment.
  const coversContents = !WILDCARD.test(name) && name !== '.env';
  const path = rest.replace(/\/$/, '') || '**';
  const segments = path.split('/');
  const firstWild = segments.findIndex((segment) => WILDCARD.test(segment) || segment.includes('\\'));
  const base = segments.slice(0, firstWild < 0 ? undefined : firstWild);
  return {
    anchor,
    regex: coversContents ? regexOf(path).replace(/\$$/, '(?:/|$$)') : regexOf(path),
    base: base.join('/'),
    needle: base[0]?.toLowerCase() ?? longestLiteral(path),
  };
}
