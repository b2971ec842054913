import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FileMatcher } from '../../compiler/engine/match/files.ts';
import { matchesWord } from '../../compiler/engine/match/globs.ts';
import { handleIn } from '../support/engine.ts';
import { repoWith } from '../support/hooks.ts';
import { shellCall, writeCall } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';

// What each documented form covers is stated here on lists of names, with no regular expression and no glob library.

const ROOT = ['nowhere', 'Me', 'repo'];
const HOME = ['nowhere', 'Me'];
const NAMES = [
  'dist',
  'distant',
  'a.ts',
  'b.md',
  '.env',
  '.ssh',
  'a b',
  '(auth)',
  'c++',
  '$id',
  'é',
  'x\ny',
  'repo',
  '"q"',
  '#1',
  'a,b',
];

const literal = (name) => ({ text: name, fits: (other) => other === name, isWild: false });
const wild = (text, fits) => ({ text, fits, isWild: true });
const ANY_DEPTH = wild('**');
const PARTS = [
  ...NAMES.map(literal),
  wild('*', () => true),
  wild('*.ts', (name) => name.endsWith('.ts')),
  wild('dist*', (name) => name.startsWith('dist')),
  wild('?.md', (name) => name.length === 4 && name.endsWith('.md')),
  wild('[ab].*', (name) => 'ab'.includes(name[0]) && name[1] === '.'),
  wild('[!a]*', (name) => name[0] !== 'a'),
  ANY_DEPTH,
];

/** Whether the names fit the parts, with `below` telling how many further names may follow. */
function fits([part, ...rest], names, below) {
  if (!part) return below(names.length);
  if (part === ANY_DEPTH)
    return fits(rest, names, below) || (names.length > 0 && fits([part, ...rest], names.slice(1), below));
  return names.length > 0 && part.fits(names[0]) && fits(rest, names.slice(1), below);
}

const inside = (folder, path) =>
  folder.every((name, at) => path[at] === name) ? path.slice(folder.length) : undefined;

function covers({ start, parts, slash }, path) {
  const last = parts.at(-1);
  const isFolder = slash || !(last.isWild || last.text === '.env');
  const below = (count) =>
    slash && last.isWild && parts.some((part) => part !== ANY_DEPTH) ? count > 0 : isFolder || count === 0;
  const isAnywhere =
    start === '' && ((parts.length === 1 && !slash) || (parts[0] === ANY_DEPTH && (parts.length > 1 || slash)));
  if (isAnywhere) return fits([ANY_DEPTH, ...parts], inside(ROOT, path) ?? path, below);
  const names = inside({ '': ROOT, './': ROOT, '~/': HOME, '/': [] }[start], path);
  return names !== undefined && fits(parts, names, below);
}

const glob = fc.record({
  start: fc.constantFrom('', '', './', '~/', '/'),
  parts: fc.array(fc.constantFrom(...PARTS), { minLength: 1, maxLength: 3 }),
  slash: fc.boolean(),
});
const textOf = ({ start, parts, slash }) => start + parts.map(({ text }) => text).join('/') + (slash ? '/' : '');

/** Paths made of the glob's own names and a few others, so that many of them match or nearly do. */
const pathsNear = (globs) => {
  const own = globs.flatMap(({ parts }) => parts.filter(({ isWild }) => !isWild).map(({ text }) => text));
  const name = fc.oneof(fc.constantFrom(...NAMES), fc.constantFrom('a.ts', ...own, ...own));
  const path = fc.tuple(fc.constantFrom(ROOT, ROOT, HOME, []), fc.array(name, { minLength: 1, maxLength: 4 }));
  return fc.array(
    path.map((halves) => halves.flat()),
    { minLength: 20, maxLength: 20 },
  );
};

const matcher = new FileMatcher([`/${ROOT.join('/')}`], `/${HOME.join('/')}`);
const matches = (globs, path) => matcher.find(globs, { access: 'write', path: `/${path.join('/')}` }).length > 0;

/** Whether `a/*` followed by `/**` covers `a/b` itself is left open. */
const isSettled = ({ parts }) =>
  !parts.some(
    (part, at) => part === ANY_DEPTH && parts[at - 1]?.isWild && parts.slice(at).every((one) => one === ANY_DEPTH),
  );

test.runIf(process.platform === 'linux')(
  'every form of glob covers what the reference says, and `!` subtracts as much',
  () => {
    let hits = 0;
    const cases = fc
      .tuple(glob.filter(isSettled), glob.filter(isSettled))
      .chain((globs) => fc.tuple(fc.constant(globs), pathsNear(globs)));
    const property = fc.property(cases, ([[wanted, unwanted], paths]) => {
      for (const path of paths.filter((one) => inside(ROOT, one)?.length !== 0)) {
        const about = JSON.stringify([textOf(wanted), textOf(unwanted), path.join('/')]);
        const expected = covers(wanted, path);
        hits += Number(expected);
        if (matches([textOf(wanted)], path) !== expected) throw new Error(`${about} should be ${expected}`);
        const left = expected && !covers(unwanted, path);
        if (matches([`!${textOf(unwanted)}`, textOf(wanted)], path) !== left)
          throw new Error(`${about} should leave ${left}`);
      }
    });
    fc.assert(property, { seed: Number(process.env.SEED ?? 11), numRuns: 1500 });
    expect(hits).toBeGreaterThan(1500);
  },
);

test.each([
  ['*', '', true],
  ['*', '..', true],
  ['*/hookc*', '../node_modules/.bin/hookc', true],
  ['+*', '+main', true],
  ['+*', 'main', false],
  ['/dev/*', '/dev/disk/by-id/x', true],
  ['a?c', 'a/c', true],
  ['(a|b)*', '(a|b)c', true],
  ['(a|b)*', 'ac', false],
  ['!*', '!x', true],
  ['v[0-9]*', 'v1.2', true],
  ['v[!0-9]*', 'v1.2', false],
  ['HEAD@{*}', 'HEAD@{1}', true],
  ['C:\\*', 'C:\\Users', true],
  ['$(*', '$(date)', true],
  ['x*', 'x\ny', true],
])('as an operand, %j on %j is %s', (pattern, word, expected) => {
  expect(matchesWord([pattern], word, false)).toBe(expected);
});

const RULES = {
  folder: ['dist/', './out', '~/.kube', '/etc/hookc/'],
  subtracts: ['docs/', '!docs/examples/'],
  braces: ['{api,web}/gen/', 'v{1..3}.txt'],
  windows: ['src\\gen\\*.ts'],
  routes: ['app/[id]/', 'app/[...slug]/page.tsx', 'routes/+page.ts'],
};
const repo = repoWith({
  h: { rules: Object.entries(RULES).map(([id, write]) => ({ id, when: { write }, deny: 'No.' })) },
});

test.each([
  ['dist/a/b.js', 'folder'],
  ['out/a', 'folder'],
  ['~/.kube/config', 'folder'],
  ['/etc/hookc/a', 'folder'],
  ['distant/a'],
  ['lib/dist/a'],
  ['docs/a.md', 'subtracts'],
  ['docs/examples/a.md'],
  ['web/gen/a', 'braces'],
  ['lib/v2.txt', 'braces'],
  ['v4.txt'],
  ['src/gen/a.ts', 'windows'],
  ['app/[id]/page.tsx', 'routes'],
  ['app/[...slug]/page.tsx', 'routes'],
  ['routes/+page.ts', 'routes'],
])('once compiled, writing %s meets %s', async (path, id) => {
  const { trace } = await handleIn(repo, 'claude', 'PreToolUse', writeCall('claude', repo.root, path));
  expect(trace.matches.map(({ rule }) => rule.id)).toEqual(id ? [id] : []);
});

const secrets = new Repo({ 'secrets/a.txt': 'KEY' });
secrets.hookc('add', 'protect-secrets', '--option', 'extra=secrets/');

test.each([
  'cat secrets/a.txt',
  'cd secrets && head -1 *',
  'grep -r KEY secrets',
  'cp -r secrets /tmp/x',
  'tar cf a.tar ./secrets/',
])('with the folder `secrets/` protected, %j is denied', async (command) => {
  expect((await handleIn(secrets, 'codex', 'PreToolUse', shellCall('codex', secrets.root, command))).decision).toBe(
    'deny',
  );
});
