import { existsSync, readdirSync } from 'node:fs';
import { attempt, isFolder } from '../../support/probe.ts';
import { MAX_GLOB_ENTRIES, MAX_PATH_LENGTH } from './limits.ts';
import { ALL_BELOW } from './lists.ts';
import type { Scope } from './scope.ts';
import { hasUnknown } from './unknowns.ts';

const TOKEN = /\\.|\*+|\[[!^]?[^[\]]{1,100}\]|./gs;

export const escapeGlob = (text: string): string => text.replace(/[\\*?[]/g, '\\$&');
const unescapeGlob = (pattern: string): string => pattern.replace(/\\(.)/gs, '$1');
const isWild = (pattern: string): boolean => /[*?[]/.test(pattern.replace(/\\./gs, ''));

function tokenSource(token: string): string {
  if (token === '?') return '.';
  if (!token.startsWith('[') || token === '[') return token.slice(-1).replace(/[^\w\s]/, '\\$&');
  const members = token.slice(1, -1).replace(/^!/, '^').replaceAll('\\', '');
  return `[${members.replace(/(.)-(.)/gs, (range, from, to) => (from <= to ? range : from))}]`.replace(
    /(?<=-.)-/gs,
    '\\-',
  );
}

/** The text between two stars is matched atomically, so that no pattern backtracks badly. */
export function globRegex(pattern: string, flags = ''): RegExp {
  const runs = [''];
  for (const token of pattern.match(TOKEN) ?? []) {
    if (token.startsWith('*')) runs.push('');
    else runs[runs.length - 1] += tokenSource(token);
  }
  const sources = runs.map((run, index) => {
    if (index === 0) return run;
    return index === runs.length - 1 ? `.*${run}` : `(?=(.*?${run}))(?:\\${index})`;
  });
  return new RegExp(`^${sources.join('')}$`, `s${flags}`);
}

function namesIn(folder: string, { state: { listings } }: Scope): string[] {
  const names = listings.get(folder) ?? (isFolder(folder) ? attempt(() => readdirSync(folder)) : undefined) ?? [];
  listings.set(folder, names);
  return names;
}

/** The paths on disk that a glob names, or the glob as written when there are none. */
export function expandGlob(pattern: string, scope: Scope): string[] {
  const written = unescapeGlob(pattern);
  const absolute = scope.locate(written);
  if (!isWild(pattern) || hasUnknown(absolute) || pattern.length > MAX_PATH_LENGTH) return [written];
  if (scope.state.searches.has(written)) return [written];
  scope.globs.push(absolute);
  const posixRules = scope.language === 'bash';
  const segments = pattern.split('/');
  let found = [''];
  let compared = 0;
  for (const [index, segment] of segments.entries()) {
    const slash = index < segments.length - 1 ? '/' : '';
    if (!isWild(segment)) {
      found = found.map((path) => path + unescapeGlob(segment) + slash);
      continue;
    }
    const regex = globRegex(segment, posixRules ? '' : 'i');
    const hidesDots = posixRules && !segment.startsWith('.');
    found = found.flatMap((path) => {
      const names = compared > MAX_GLOB_ENTRIES ? [] : namesIn(scope.locate(path), scope);
      compared += names.length;
      return names
        .filter((name) => !(hidesDots && name.startsWith('.')) && regex.test(name))
        .map((name) => path + name + slash);
    });
  }
  scope.state.spend('characters', compared);
  if (!isWild(segments.at(-1) ?? '')) found = found.filter((path) => existsSync(scope.locate(path)));
  return found.length === 0 || compared > MAX_GLOB_ENTRIES ? [...found, written] : found;
}

/** The plainest name that a glob asks for: `.env` for `.env*`. A leading star never stands before a hidden name. */
export function withoutStars(path: string): string {
  const start = path.lastIndexOf('/') + 1;
  const name = path.slice(start).replaceAll('*', '');
  return /^\.{0,2}$/.test(name) || (path[start] === '*' && name.startsWith('.')) ? path : path.slice(0, start) + name;
}

/** As `expandGlob`, for PowerShell and cmd, where a backslash separates folders and brackets are seldom meant as a set. */
export const expandWildcards = (word: string, scope: Scope): string[] =>
  /[*?]/.test(word) && !word.endsWith(ALL_BELOW)
    ? expandGlob(word.replaceAll('\\', '/').replaceAll('[', '\\['), scope)
    : [word];
