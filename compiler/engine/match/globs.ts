import picomatch from 'picomatch';
import { memoized } from '../../model/values.ts';

/** A glob for files, with its braces expanded already. */
export interface PathGlob {
  anchor: 'anywhere' | 'root' | 'home' | 'absolute';
  /** The leading folders without wildcards. */
  base: string;
  /** Lower-case text that every match contains, which spares most paths the compiling of the glob. */
  needle: string;
  /** Takes a path relative to the anchor. */
  matches(path: string, ignoreCase: boolean): boolean;
}

export interface PathSet {
  include: PathGlob[];
  exclude: PathGlob[];
}

type Matcher = (text: string, ignoreCase: boolean) => boolean;

const WILDCARD = /[@+!?*]\(.*\)|\[.*\]|[*?]/;

/** Compiles on first use. The `s` flag lets a wildcard match a newline in a name. */
function matcherFor(globs: string[]): Matcher {
  const options = { dot: true, posix: true, nobrace: true, nonegate: true, keepQuotes: true, windows: false };
  const compiled = memoized((flags) => picomatch(globs, { ...options, flags }));
  return (text, ignoreCase) => compiled(ignoreCase ? 'is' : 's')(text);
}

function anchorOf(glob: string): [PathGlob['anchor'], string] {
  if (/^~(?:\/|$)/.test(glob)) return ['home', glob.slice(1)];
  if (/^(?:[A-Za-z]:)?\//.test(glob)) return ['absolute', glob];
  if (glob.startsWith('**/')) return ['anywhere', glob];
  return glob.includes('/') || glob === '.' ? ['root', glob] : ['anywhere', `**/${glob}`];
}

function longestLiteral(glob: string): string {
  const literals = glob.split(new RegExp(`${WILDCARD.source}|[/\\\\]`));
  return literals.reduce((longest, literal) => (literal.length > longest.length ? literal : longest), '');
}

/** Parentheses and plus signs are part of many route folders' names, so only an extglob's are special. */
const withLiteralSigns = (glob: string): string =>
  glob.replace(/\\.|\[[^\]/]+\]|[@+!?*]\([^()]*\)|[()+|$^"]/g, (found) => (found.length > 1 ? found : `\\${found}`));

export const pathGlob = memoized((written: string): PathGlob => {
  const [anchor, rest] = anchorOf(written);
  const segments = rest.split('/').filter((segment) => segment !== '' && segment !== '.');
  const name = segments.at(-1) ?? '';
  // A folder's name stands for all that is in it. `.env` does not, or it would cover a Python environment.
  const coversContents = rest.endsWith('/') || !(WILDCARD.test(name) || name === '.env');
  const firstWild = segments.findIndex((segment) => WILDCARD.test(segment) || segment.includes('\\'));
  const base = segments.slice(0, firstWild < 0 ? undefined : firstWild);
  const glob = withLiteralSigns(segments.join('/'));
  const ownName = rest.endsWith('/') && WILDCARD.test(name) ? [] : [glob];
  // picomatch matches no empty path, which is the anchor itself.
  const isAll = segments.every((segment) => segment === '**');
  const matches = isAll ? () => true : matcherFor(coversContents ? [...ownName, `${glob}/**/*`] : [glob]);
  return {
    anchor,
    base: base.join('/'),
    needle: (base[0] ?? longestLiteral(segments.join('/'))).toLowerCase(),
    matches,
  };
});

const pathSets = new WeakMap<string[], PathSet>();

/** A glob that starts with `!` subtracts, wherever it stands. */
export function pathSet(globs: string[]): PathSet {
  const set = pathSets.get(globs) ?? {
    include: globs.filter((glob) => !glob.startsWith('!')).map(pathGlob),
    exclude: globs.filter((glob) => glob.startsWith('!')).map((glob) => pathGlob(glob.slice(1))),
  };
  pathSets.set(globs, set);
  return set;
}

/** A word is no path: a star matches its slashes, and it may be `..` or empty. So it is passed as one plain name. */
const asName = (word: string): string => `_${word.replaceAll('/', '\ue002')}`;

const wordGlob = memoized((glob: string): Matcher | undefined => {
  if (!/[*?]|\[.+\]/.test(glob)) return undefined;
  const matches = matcherFor([asName(glob.replace(/\*+/g, '*').replace(/[()+|$^"\\](?![^[]*\])/g, '\\$&'))]);
  const needle = longestLiteral(glob.replace(/[()]/g, '*')).toLowerCase();
  return (word, ignoreCase) => word.toLowerCase().includes(needle) && matches(asName(word), ignoreCase);
});

const wordSets = new WeakMap<string[], { literals: Set<string>; lowerCase: Set<string>; globs: Matcher[] }>();

/** Whether a program's name or an operand matches any of the globs. This runs for each of thousands of commands. */
export function matchesWord(globs: string[], word: string, ignoreCase: boolean): boolean {
  let set = wordSets.get(globs);
  if (!set) {
    const lowerCase = new Set(globs.map((glob) => glob.toLowerCase()));
    set = { literals: new Set(globs), lowerCase, globs: globs.flatMap((glob) => wordGlob(glob) ?? []) };
    wordSets.set(globs, set);
  }
  if (ignoreCase ? set.lowerCase.has(word.toLowerCase()) : set.literals.has(word)) return true;
  for (const matches of set.globs) if (matches(word, ignoreCase)) return true;
  return false;
}
