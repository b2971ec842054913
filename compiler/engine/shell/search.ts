import { isDerived, relativeTo } from '../../support/paths.ts';
import { walk } from '../walk.ts';
import { globRegex } from './glob.ts';
import { MAX_SEARCH_RESULTS } from './limits.ts';
import type { Scope } from './scope.ts';

// Works out what a `find` expression picks from the tree on disk.

interface Entry {
  name: string;
  /** As `find` prints it. */
  path: string;
  type: string;
  picked: boolean;
  pruned: boolean;
}

/** 1 is true and 0 is false. `sure` says that the test is reached for certain. */
type Test = (entry: Entry, sure: boolean) => number;

const MAYBE = 0.5;
/** Marks the place in an expression that an entry has to reach. */
export const PICK = '-print';
const WITHOUT_VALUE =
  /^-(?:a|and|true|d|depth|xdev|mount|follow|noleaf|daystart|ls|empty|no(?:user|group)|readable|writable|executable|quit)$/;

/** Both stop at the value that settles them, as `find` does. */
const chain =
  (tests: Test[], settled: 0 | 1): Test =>
  (entry, sure) => {
    let value: number = 1 - settled;
    for (const test of tests) {
      const next = test(entry, sure && value !== MAYBE);
      if (next === settled) return settled;
      if (next === MAYBE) value = MAYBE;
    }
    return value;
  };

function compile(words: string[]): Test {
  let index = 0;
  const single = (): Test => {
    const word = words[index++] ?? '';
    if (word === '!' || word === '-not') {
      const negated = single();
      return (entry, sure) => 1 - negated(entry, sure);
    }
    if (word === '(') return alternatives();
    if (word === PICK || word === '-prune')
      return (entry, sure) => {
        if (word === PICK) entry.picked = true;
        else entry.pruned ||= sure;
        return 1;
      };
    if (word === '-a' || word === '-and') return () => 1;
    const value = WITHOUT_VALUE.test(word) ? '' : (words[index++] ?? '');
    if (word === '-type') return ({ type }) => Number(value.includes(type));
    if (!/^-i?(?:name|path|wholename)$/.test(word)) return () => (word.endsWith('depth') ? 1 : MAYBE);
    const regex = globRegex(value, word[1] === 'i' ? 'i' : '');
    const field = /^-i?name$/.test(word) ? 'name' : 'path';
    return (entry) => Number(regex.test(entry[field]));
  };
  const alternatives = (): Test => {
    const groups: Test[][] = [[]];
    while (index < words.length && words[index] !== ')') {
      if (words[index] === '-o' || words[index] === '-or') {
        groups.push([]);
        index++;
      } else groups.at(-1)?.push(single());
    }
    index++;
    return chain(
      groups.map((tests) => chain(tests, 0)),
      1,
    );
  };
  return alternatives();
}

export const depthIn = (words: string[], option: string): number =>
  words.includes(option) ? Number(words[words.indexOf(option) + 1]) : Number.NaN;

/** The paths below `start` that could reach a `PICK`. A test of age, size or the like counts as possibly true. */
export function searchDisk(start: string, words: string[], scope: Scope): string[] {
  const top = scope.locate(start);
  const { root, home } = scope.state.place;
  if (isDerived(relativeTo(root, top) ?? relativeTo(home, top) ?? top)) return [];
  const test = compile(words);
  const [least, most] = [depthIn(words, '-mindepth'), depthIn(words, '-maxdepth')];
  const [printed, located] = [start.replace(/\/$/, ''), top.replace(/\/$/, '')];
  const found: string[] = [];
  walk(top, (below, onDisk, depth) => {
    if (depth > most || found.length >= MAX_SEARCH_RESULTS) return false;
    const type = onDisk.isDirectory() ? 'd' : onDisk.isFile() ? 'f' : 'l';
    const entry = { name: onDisk.name, path: printed + below, type, picked: false, pruned: false };
    if (!(depth < least)) test(entry, true);
    if (entry.picked) found.push(located + below);
    return !entry.pruned && depth !== most;
  });
  return found;
}

/** Lets `word` stand for what a search picks. The disk is searched only once a command reads or writes that word. */
export function standFor(word: string, start: string, words: string[], scope: Scope): void {
  const here = scope.fork();
  let found: string[] | undefined;
  scope.state.searches.set(word, () => (found ??= searchDisk(start, words, here)));
}
