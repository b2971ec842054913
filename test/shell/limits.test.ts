import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MAX_COMMAND_LENGTH } from '../../compiler/engine/shell/limits.ts';
import { analyse, filesOf } from './support.ts';

const nest = (open, close, depth) => `${open.repeat(depth)}a${close.repeat(depth)}`;
const doubling = (first, second) =>
  Array.from({ length: 25 }, (_, at) => `f${at}() { f${at + 1} ${first}; f${at + 1} ${second}; }; `).join('');

test.each([
  ['length', 'bash', 'a'.repeat(MAX_COMMAND_LENGTH + 1), /longer than/],
  ['substitutions', 'bash', nest('echo $(', ')', 5000), /nests/],
  ['groups', 'bash', nest('{ ', '; }', 150), /nests/],
  ['wrappers', 'bash', nest('sudo ', '', 150), /nests/],
  ['evals', 'bash', nest('eval ', '', 150), /nests/],
  ['blocks', 'powershell', nest('& { ', ' }', 5000), /nests/],
  ['braces', 'bash', `echo ${'{a,b}'.repeat(20)}`, /expands/],
  ['a doubling variable', 'bash', `a=b; ${'a=$a$a; '.repeat(60)}`, /expands/],
  ['a doubling variable', 'powershell', `$a='b'; ${'$a="$a$a"; '.repeat(60)}`, /expands/],
  ['doubling calls', 'bash', `${doubling('a$1', 'b$1')} f0`, /expands/],
])('refuses past the limit on %s in %s', (_, dialect, command, reason) => {
  expect(analyse(command, dialect).refusal).toMatch(reason);
});

test.each([
  ['a long chain', 'bash', 'cat a.txt && '.repeat(80_000)],
  ['a long heredoc', 'bash', `cat > a <<E\n${'some $text\n'.repeat(90_000)}E\n`],
  ['a long range', 'bash', 'for i in {1..1000000}; do touch $i; done; '],
  ['a function that calls itself', 'bash', 'f() { f | f & }; f; '],
  ['calls that repeat', 'bash', `${doubling('"$1" $X', '"$1" $X')} f0 a; `],
  ['a long script', 'powershell', 'gc a.txt | sls "b"\n'.repeat(50_000)],
])('reaches the command after %s', (_, dialect, command) => {
  const { commands, refusal } = analyse(`${command}last`, dialect);
  expect(refusal).toBeUndefined();
  expect(commands.at(-1).program).toBe('last');
});

test.each([
  ['the same call', 'f() { rm $1; }; f a; f a', ['/repo/a']],
  ['another argument', 'f() { rm $1; }; f a; f b', ['/repo/a', '/repo/b']],
  ['another variable', 'g() { (rm $x); }; f() { g; }; x=a; g; f; x=b; f', ['/repo/a', '/repo/b']],
  ['another folder', 'f() { rm a; }; f; cd b; f', ['/repo/a', '/repo/b/a']],
  ['other input', 'f() { xargs rm; }; f <<< a; f <<< b', ['/repo/a', '/repo/b']],
  ['a new definition', 'f() { g; }; g() { rm a; }; f; g() { rm b; }; f', ['/repo/a', '/repo/b']],
  ['a script written since', 'f() { sh s; }; f; echo rm a > s; f', ['/repo/a']],
  ['what a repeat sets', 'f() { local y; x=a; y=b; cd /c; }; f; x=d y=e; cd /repo; f; rm $x $y', ['/c/a', '/c/e']],
])('a function is followed as often as it matters: %s', (_, command, removed) => {
  expect(filesOf(command).filter((file) => file.startsWith('x'))).toEqual(removed.map((path) => `x ${path}`));
});

test('a trap that sets itself again is followed once', () => {
  expect(analyse('f() { trap f INT; }; f').refusal).toBeUndefined();
});

const MARKS = [...' \n\t;|&(){}[]<>\'"`$@#,.:=+-*?!~\\/%^', '\ue000', '\ue0000\ue001'];
const WORDS = {
  bash: 'if then fi for in do done case esac while read f() $( ${ $(( <<E E a=b $a {a,b} {1..3} [z-a] sh -c eval cd xargs find -exec printf constructor',
  powershell: `if else foreach in function param switch $a $a= $( @( @{ @" "@ @' '@ <# #> rm -r -Path: gci iex cmd /c [IO.File]:: .Path constructor`,
};

test.each(['bash', 'powershell'])('no %s text crashes the analysis or hides the command before it', (dialect) => {
  const piece = fc.constantFrom(...MARKS, ...WORDS[dialect].split(' ').flatMap((word) => [word, ` ${word} `]));
  const property = fc.property(fc.array(piece, { maxLength: 40, size: 'max' }), (pieces) => {
    const { commands } = analyse(`first;\n${pieces.join('')}`, dialect);
    expect(commands[0].program).toBe('first');
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});
