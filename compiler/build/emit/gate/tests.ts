import {
  type CommandPattern,
  type Condition,
  concernsFiles,
  type PathSet,
  type Rule,
  type WordGlob,
} from '../../../model/policy.ts';

// Derives, from the rules, shell tests that hold whenever a rule could match. They may hold more often, never less.

/** Holds when `$subject` fits one of the patterns. */
interface Test {
  subject: 'line' | 'paths' | 'access';
  patterns: string[];
}

/** One way in which a rule could match: all of its tests hold. */
type Chance = Test[];

const PLAIN = /^[\w./:=,@%+-]*$/;
const EDGE = '[!a-z0-9]';

/** A literal must stand between characters that are not its own word's. One that is not plain is in no plain command. */
function wordPatterns(globs: WordGlob[]): string[] {
  return globs
    .filter(({ needle }) => PLAIN.test(needle))
    .map((glob) => ('literal' in glob ? `*${EDGE}${glob.needle}${EDGE}*` : `*${glob.needle}*`));
}

function commandChance({ programs, args = [], flags }: CommandPattern): Chance {
  const wanted = [...(programs ? [programs] : []), ...args].map(wordPatterns);
  // Clusters and abbreviations spell a flag in many ways, but always with its first character.
  if (flags) wanted.push(flags.map((flag) => `*\\ ${flag[0]}*`));
  return wanted.map((patterns) => ({ subject: 'line', patterns }));
}

/** The shell folds only ASCII to lower case, so each needle is cut down to its longest plain run. */
function pathTest({ include }: PathSet): Test {
  const longestRun = (needle: string): string => needle.split(/[^\w.-]/).sort((a, b) => b.length - a.length)[0] ?? '';
  return { subject: 'paths', patterns: include.map(({ needle }) => `*${longestRun(needle)}*`) };
}

function fileChances({ read, write, content }: Condition): Chance[] {
  const accessing = (letter: string, ...tests: Test[]): Chance => [
    { subject: 'access', patterns: [`*${letter}*`] },
    ...tests,
  ];
  return [
    ...(read ? [accessing('r', pathTest(read))] : []),
    ...(write ? [accessing('w', pathTest(write))] : []),
    ...(content && !read && !write ? [accessing('c')] : []),
  ];
}

function chancesOf(condition: Condition, kind: 'shell' | 'read'): Chance[] {
  const { tool, command, read } = condition;
  if (tool && !tool.includes(kind)) return [];
  if (kind === 'read') return command || (concernsFiles(condition) && !read) ? [] : [read ? [pathTest(read)] : []];
  const files = concernsFiles(condition) ? fileChances(condition) : [[]];
  return (command?.map(commandChance) ?? [[]]).flatMap((tests) => files.map((more) => [...more, ...tests]));
}

const chancesFor = (rules: Rule[], kind: 'shell' | 'read'): Chance[] =>
  rules
    .flatMap(({ when }) => (when ?? [{}]).flatMap((condition) => chancesOf(condition, kind)))
    .filter((chance) => chance.every(({ patterns }) => patterns.length > 0));

/** Chances that begin with the same test share it, so the script grows with the programs named, not with the rules. */
function nested(chances: Chance[], action: string): string[] {
  if (chances.some((chance) => chance.length === 0)) return [action];
  const groups = new Map<string, Chance[]>();
  const last = new Map<string, Set<string>>();
  for (const [{ subject, patterns } = {} as Test, ...rest] of chances) {
    const head = `case $${subject} in ${[...new Set(patterns)].join('|')})`;
    if (rest.length > 0) groups.set(head, [...(groups.get(head) ?? []), rest]);
    else last.set(subject, new Set([...(last.get(subject) ?? []), ...patterns]));
  }
  return [
    ...[...last].map(([subject, patterns]) => `case $${subject} in ${[...patterns].join('|')}) ${action};; esac`),
    ...[...groups].map(([head, rests]) => `${head} ${nested(rests, action).join('; ')};; esac`),
  ];
}

/** Shell lines that carry out `action` if one of the rules could match a call of this kind. */
export const testsFor = (rules: Rule[], kind: 'shell' | 'read', action: string): string[] =>
  nested(chancesFor(rules, kind), action);

export const mayAlwaysMatch = (rules: Rule[], kind: 'shell' | 'read'): boolean =>
  chancesFor(rules, kind).some((chance) => chance.length === 0);

/** The kinds of access, `r` and `w`, that some rule asks about. */
export function accessesAskedAbout(rules: Rule[]): string[] {
  const conditions = rules.flatMap(({ when }) => when ?? []);
  return [
    ...(conditions.some(({ read }) => read) ? ['r'] : []),
    ...(conditions.some(({ write }) => write) ? ['w'] : []),
  ];
}
