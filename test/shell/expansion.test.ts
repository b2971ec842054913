import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyse, folderWith } from './support.ts';

const cwd = folderWith(['ab', 'a b', '.ac', 'd/e']);
const SETUP = `A='a  b'; E=; G='a*'; P=/x/y.z; L=(1 '2 3')`;
const PIECES = [
  ...['a', '/', '.', ',', '\\ ', '\\$', '\\*', "''", "'$A *'", '""', '"$A"', '"a\\"b"', "$'\\x41'", '*', '?', '[a-c]'],
  ...['{a,b}', '{,"x y"}', '{1..3}', '{a,{b,c}d}', '${A}', '${E}', '"$E"', '${G}', '"${L[@]}"', '${L[1]}'],
  ...['${E:-d}', '${A:+s}', '${P%/*}', '${P##*/}', '${P/y/q}', '$(echo "$A")', '"$(dirname $P)"'],
];

// The only command that this test hands to bash is printf.
test.skipIf(process.platform === 'win32')('words expand as they do in bash', () => {
  const word = fc.tuple(
    fc.constantFrom('', '', 'd/', '~/'),
    fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 3 }),
  );
  const lines = fc
    .sample(word, { seed: 4, numRuns: 1500 })
    .map(([start, pieces]) => start + pieces.join(''))
    // The disk outside the scratch folder differs between machines.
    .filter((text) => !/[*?[G]/.test(text) || !/(?<!^d|^~)\/|P|\.\./.test(text))
    .map((text) => `printf '<%s>' x ${text}`);
  const script = [SETUP, ...lines].join('; echo\n');
  const env = { PATH: process.env.PATH, HOME: cwd, LC_ALL: 'C' };
  const printed = execFileSync('bash', ['--norc'], { cwd, env, input: script, encoding: 'utf8' }).split('\n').slice(1);
  const differing = lines.flatMap((line, index) => {
    const { argv } = analyse(`${SETUP}; ${line}`, 'bash', { cwd, root: cwd, home: cwd }).commands.at(-1);
    const ours = argv
      .slice(1)
      .map((field) => `<${field}>`)
      .join('');
    return ours === printed[index] ? [] : `${line}: ${ours} instead of ${printed[index]}`;
  });
  expect(differing).toEqual([]);
});
