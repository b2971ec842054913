import { optionValue } from '../arguments.ts';
import { addFile } from '../files.ts';
import { expandGlob } from '../glob.ts';
import type { Behaviour } from '../invocation.ts';
import { ALL_BELOW, asLines, itemsOf, SOME } from '../lists.ts';
import { depthIn, PICK, standFor } from '../search.ts';

const NAME_TEST = /^-i?(?:name|path|wholename)$/;
const OTHER_TEST =
  /^-(?:i?regex|[acmB](?:time|min)|[ac]?newer\w*|size|empty|user|group|no(?:user|group)|perm|links|inum|i?lname|xtype|samefile|executable)$/;

/** The names that an expression narrows the search to: none if it takes everything. */
function namesPicked(tests: string[]): string[] {
  let names: string[] = [];
  let tested = false;
  let negatedUntil = -1;
  for (const [index, word] of tests.entries()) {
    const next = tests[index + 1] ?? '';
    if (index <= negatedUntil) continue;
    if (word === '!' || word === '-not')
      negatedUntil = next === '(' ? (tests.indexOf(')', index) + 1 || tests.length) - 1 : index + 1;
    else if (word === '-prune' && /^-or?$/.test(next)) names = [];
    else if (NAME_TEST.test(word) && next !== '*')
      names.push(word.endsWith('name') ? next : next.replace(/^[*.]\//, '').replace(/\/\*$/, ''));
    else if (OTHER_TEST.test(word) || (word === '-type' && !/[fd]/.test(next))) tested = true;
  }
  const topFilesOnly = depthIn(tests, '-maxdepth') <= 1 && tests[tests.indexOf('-type') + 1] === 'f';
  if (names.length === 0) return tested || topFilesOnly ? [SOME] : [];
  return depthIn(tests, '-mindepth') > 1 ? names.map((name) => `${SOME}/${name}`) : names;
}

/** Prints `<start>/<name>` for each name test, as a stand-in for the matches on disk; without one, `<start>/**`. */
const find: Behaviour = ({ command, argv, scope, invoke }) => {
  let index = 0;
  while (/^-[HLPEXxds]$/.test(argv[index] ?? '')) index++;
  const starts: string[] = [];
  while (index < argv.length && !/^[-(!]/.test(argv[index] as string)) starts.push(argv[index++] as string);
  const tests: string[] = [];
  const found = (expression: string[]): string[] => {
    const names = namesPicked(tests);
    scope.state.spend('words', tests.length + starts.length * names.length);
    return (starts.length > 0 ? starts : ['.']).flatMap((start) => {
      const words = names.map((name) => (name.startsWith('/') ? name : `${start}/${name}`));
      if (words[0] && names[0] !== SOME) standFor(words[0], start, expression, scope);
      return words.length > 0 ? words : start + ALL_BELOW;
    });
  };
  // What an earlier action printed is not what this one is given.
  const reaching = (...last: string[]): string[] => [
    ...tests.map((word) => (word === PICK ? '-a' : word)),
    ...last,
    PICK,
  ];
  let output: string | undefined;
  for (; index < argv.length; index++) {
    const word = argv[index] as string;
    if (word === '-delete') {
      // It deletes a folder only once that is empty.
      for (const path of found(reaching('!', '-type', 'd')))
        addFile({ command, scope }, path, { access: 'write', removed: true, recursive: true });
    } else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      const words: string[] = [];
      while (++index < argv.length && argv[index] !== ';' && argv[index] !== '+') words.push(argv[index] as string);
      for (const path of found(reaching())) {
        const filled = words.map((part) => part.replaceAll('{}', () => path));
        output = (output ?? '') + scope.state.nested(() => invoke(filled, '', scope.fork()));
      }
      // The command's exit status is a test for what follows.
      tests.push('-empty');
    } else if (NAME_TEST.test(word)) tests.push(word, argv[++index] ?? '');
    else tests.push(word === '-print0' || word === '-printf' ? PICK : word);
    if (word === '-printf') index++;
  }
  return output ?? asLines(found(tests.includes(PICK) ? tests : ['(', ...tests, ')', PICK]));
};

const xargs: Behaviour = ({ command, args, stdin, scope, invoke }) => {
  const listed = args.wrapped.indexOf(':::');
  const given = listed < 0 ? args.wrapped : args.wrapped.slice(0, listed);
  const words = given.length > 0 ? given : ['echo'];
  const implied = args.name === 'parallel' || args.flags.includes('-i') ? '{}' : undefined;
  const mark = optionValue(args, '-I -i -J --replace') || implied;
  const wholeLines = mark !== undefined || args.flags.some((flag) => /^(?:-0|-d|--null|--delimiter)$/.test(flag));
  const lines = listed < 0 ? itemsOf(stdin || scope.state.unknowns.variable('input')) : args.wrapped.slice(listed + 1);
  // These stars are how `ls` says "everything here".
  const items = (wholeLines ? lines : lines.flatMap((line) => line.match(/\S+/g) ?? [])).flatMap((item) =>
    item === '*' || item === '.*' ? expandGlob(item, scope) : item,
  );
  const fill = (item: string): string[] =>
    mark && words.some((word) => word.includes(mark))
      ? words.map((word) => word.replaceAll(mark, () => item))
      : args.name === 'parallel' || !mark
        ? [...words, item]
        : words;
  const runs = mark || optionValue(args, '-n -L --max-args') === '1' ? items.map(fill) : [words.concat(items)];
  const run = (filled: string[]): string =>
    args.name === 'parallel'
      ? scope.fork().interpret('bash', filled.join(' '), '', command)
      : scope.state.nested(() => invoke(filled, '', scope.fork()));
  return runs.map(run).join('');
};

export const FINDERS: Record<string, Behaviour> = { find, 'xargs parallel': xargs };
