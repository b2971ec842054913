import { posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BEHAVIOURS } from '../../compiler/engine/shell/behaviours/index.ts';
import { globRegex } from '../../compiler/engine/shell/glob.ts';
import { PROGRAMS, syntaxOf } from '../../compiler/engine/shell/programs/index.ts';
import {
  contentWords,
  fileWords,
  namelessShapes,
  opaqueShapes,
  opaqueWords,
  searchWords,
} from '../../compiler/engine/shell/vocabulary.ts';
import { analyse, folderWith } from './support.ts';

const cwd = folderWith(['src/a.ts', '.env']);
const shapes = opaqueShapes.map((shape) => globRegex(shape));
const holds = (words, list) =>
  words.some((word) => [word, posix.basename(word)].some((form) => list.includes(form.toLowerCase())));
const isNameless = (word) => namelessShapes.some((shape) => globRegex(shape).test(word.toLowerCase()));
const isOpaque = (words) =>
  words.some((word, index) => isNameless(word) && holds(words.slice(0, index), searchWords)) ||
  holds(words, opaqueWords) ||
  words.some((word) => shapes.some((shape) => shape.test(word.toLowerCase())));

const operand = fc.oneof(
  fc.constantFrom(
    '.',
    '..',
    '/',
    '-',
    '--',
    'src',
    'src/',
    'new/',
    '.env',
    '../x',
    'if=a',
    'of=b',
    'A=b',
    'HEAD:x',
    'a@1',
  ),
  fc.stringMatching(/^[\w./:=,@%+-]{1,6}$/),
);

const invocation = fc.constantFrom(...new Set([...PROGRAMS.names(), ...BEHAVIOURS.names()])).chain((name) => {
  const [program, ...subcommands] = name.split(':');
  const { options, program: entry } = syntaxOf(PROGRAMS.get(name) ?? {});
  const switches = [entry.recursive, entry.inPlace, entry.needs].flatMap((list) => list?.split(' ') ?? []);
  const known = fc.constantFrom('-r', '-c', '-rh', ...options.keys(), ...switches);
  const option = fc.oneof(
    known,
    fc.tuple(known, fc.constantFrom('', '='), fc.oneof(operand, fc.constant('rm'))).map((parts) => parts.join('')),
    known.map((word) => word.slice(0, 5)),
    known.map((word) => `-v${word.slice(1)}`),
  );
  const spelling = fc.constantFrom(program, program, program.toUpperCase(), `/bin/${program}`, `${program}.exe`);
  return fc
    .tuple(spelling, fc.array(fc.oneof(option, operand), { maxLength: 4 }))
    .map(([first, rest]) => [first, ...subcommands, ...rest]);
});

const plainCommand = fc
  .array(invocation, { minLength: 1, maxLength: 2 })
  .map((parts) => parts.flat())
  .filter((words) => words.every((word) => /^[\w./:=,@%+-]+$/.test(word)) && !isOpaque(words));

function isVisibleFlag(flag, words) {
  const inCluster = (word) => flag.length === 2 && /^-[^-]/.test(word) && word.includes(flag[1]);
  const abbreviates = (word) => word.startsWith('--') && flag.startsWith(word.split('=')[0]);
  return words.some((word) => word.startsWith(flag) || inCluster(word) || abbreviates(word));
}

test('a plain command without an opaque word yields only what its words show', () => {
  let withFiles = 0;
  const property = fc.property(plainCommand, (words) => {
    const { commands, refusal } = analyse(words.join(' '), 'bash', { cwd, root: cwd, home: '/home/user' });
    const named = words
      .flatMap((word) => [word, word.slice(word.indexOf('=') + 1)])
      .map((word) => posix.resolve(cwd, word));
    expect(refusal).toBeUndefined();
    for (const { program, operands, flags, files } of commands) {
      expect(words.map((word) => posix.basename(word))).toContain(program);
      expect(operands.filter((operand) => !words.includes(operand))).toEqual([]);
      expect(flags.filter((flag) => !isVisibleFlag(flag, words))).toEqual([]);
      for (const { access, path, content } of files) {
        if (content) expect(holds(words, contentWords)).toBe(true);
        withFiles++;
        expect(holds(words, fileWords[access])).toBe(true);
        if (!words.join().includes(':')) expect(access === 'read' ? [...named, cwd] : named).toContain(path);
      }
    }
  });
  fc.assert(property, { seed: 4, numRuns: 5000 });
  expect(withFiles).toBeGreaterThan(1000);
});

test.each([
  'ls -la',
  'git status',
  'git diff',
  'git log --oneline -5',
  'npm test',
  'npm install',
  'npm run build',
  'npx tsc --noEmit',
  'uv run pytest',
  'cat src/a.ts',
  'pytest -q',
  'python -m pytest',
  'make test',
  'rg foo src',
])('%s is not opaque', (command) => {
  expect(isOpaque(command.split(' '))).toBe(false);
});
