import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { startCall, stopCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { HookedRepo } from './support.ts';

/** Passes once `answer` holds 42, and writes a report like many test runners. */
const SUITE =
  'echo $$ > report.xml; seq 5000; grep -q 42 answer || { printf "\\033[31mwrong answer\\033[0m"; exit 1; }';

const repoWith = (answer, options = {}) =>
  new HookedRepo(
    { 'require-passing-tests': { options: { command: ['suite'], ...options } } },
    { answer, '.gitignore': '*.log' },
  )
    .onPath('suite', SUITE)
    .commit();
const stop = (repo, continued = false, host = 'claude') => repo.on(host, 'stop', stopCall(host, repo.root, continued));
const start = (repo, fields = {}, host = 'claude') =>
  repo.on(host, 'session-start', { ...startCall(host, repo.root), ...fields });
const sessionOf = (host) => {
  const { session_id, sessionId } = stopCall(host, '/repo');
  return session_id ? { session_id } : { sessionId };
};
const runsOnStop = (repo) => {
  repo.takeCalls();
  stop(repo);
  return repo.takeCalls().length > 0;
};

describe.each(HOST_NAMES)('%s', (host) => {
  test('sends back the end of a failure, and checks the fix', () => {
    const repo = repoWith('41');
    const { decision, reason } = stop(repo, false, host);
    expect(decision).toBe('deny');
    expect(reason).toMatch(/`suite` failed \(exit 1\):\n….*5000\nwrong answer$/s);
    expect(reason.length).toBeLessThan(9000);
    repo.write({ answer: '42' });
    expect(stop(repo, true, host).stdout).toBe('');
    expect(repo.takeCalls()).toHaveLength(2);
  });

  test('an unchanged failure stays a failure, until it gives up visibly', () => {
    const repo = repoWith('41', { rounds: 2 });
    const replies = [false, true, true, false].map((continued) => stop(repo, continued, host));
    expect(replies.map(({ decision }) => decision)).toEqual(['deny', 'deny', 'pass', 'pass']);
    expect(replies[2].notice).toContain('Gave up after 2 rounds');
    expect(replies[3].notice).toContain('skipped until a file changes');
    expect(repo.takeCalls()).toHaveLength(3);
    expect(stop(repo.write({ answer: '43' }), false, host).decision).toBe('deny');
  });

  test('a session that changes nothing runs nothing', () => {
    const repo = repoWith('41');
    start(repo, sessionOf(host), host);
    expect(stop(repo, false, host).stdout).toBe('');
    expect(repo.takeCalls()).toEqual([]);
    repo.write({ answer: '43' });
    expect(stop(repo, false, host).decision).toBe('deny');
  });
});

test.each(['compact', 'resume'])('a start by %s does not excuse earlier changes', (source) => {
  const repo = repoWith('41');
  start(repo, { ...sessionOf('claude'), source });
  expect(stop(repo).decision).toBe('deny');
});

describe.each(['with git', 'without git'])('after a pass, %s', (kind) => {
  const repo = repoWith('42');
  if (kind === 'without git') rmSync(repo.path('.git'), { recursive: true });

  test.each([
    ['an edit of the same size', () => repo.write({ answer: '42' })],
    ['a new file', () => repo.write({ 'src/new é.ts': 'a' })],
    ['an edit of an untracked file', () => repo.write({ 'src/new é.ts': 'b' })],
    ['a deletion', () => rmSync(repo.path('src/new é.ts'))],
  ])('%s runs the tests once', (_, change) => {
    change();
    expect([runsOnStop(repo), runsOnStop(repo)]).toEqual([true, false]);
  });
});

test('ignored files and commits are no change, but an edit in a nested repo is', () => {
  const repo = repoWith('42').write({ 'inner/a': '1' });
  repo.git('-C', 'inner', 'init', '--quiet');
  stop(repo);
  repo.write({ 'debug.log': 'x' }).git('commit', '--quiet', '--allow-empty', '--message', 'Next');
  expect(runsOnStop(repo)).toBe(false);
  expect(runsOnStop(repo.write({ 'inner/a': '2' }))).toBe(true);
});

test('a missing program and a timeout are shown, and are no pass', () => {
  const repo = new HookedRepo({ 'require-passing-tests': { timeout: 2, options: { command: ['suite'] } } });
  expect(stop(repo).notice).toContain('suite was not found');
  repo.onPath('suite', 'sleep 30');
  expect(stop(repo).notice).toContain('This hook failed');
  repo.onPath('suite', 'exit 1');
  expect(stop(repo).decision).toBe('deny');
});

test('a turn that was interrupted before the hook gave up excuses nothing', () => {
  const repo = repoWith('41', { rounds: 1 });
  expect([stop(repo), stop(repo), stop(repo)].map(({ decision }) => decision)).toEqual(['deny', 'deny', 'deny']);
});

test.each([
  ['pytest', 'exit 5', 'none were found'],
  ['npm', 'echo "sh: 1: vitest: not found"; exit 127', 'not installed'],
  ['make', 'echo "make: *** [Makefile:2: test] Error 127"; exit 2', 'not installed'],
  ['mocha', 'echo "5 failing"; exit 5', undefined],
])('%s: %s', (program, script, notice) => {
  const reply = stop(repoWith('41', { command: [program] }).onPath(program, script));
  expect(reply).toMatchObject(
    notice ? { decision: 'pass', notice: expect.stringContaining(notice) } : { decision: 'deny' },
  );
});

test('the tests run without a usable state folder', () => {
  const repo = repoWith('41').write({ '../home/.local': 'not a folder' });
  expect(start(repo).stdout).toBe('');
  expect(stop(repo).decision).toBe('deny');
  expect(stop(repo.write({ answer: '42' }), true).stdout).toBe('');
});

describe('the evident command', () => {
  const repo = new HookedRepo({ 'require-passing-tests': {} });
  for (const name of ['npm', 'pnpm', 'yarn', 'bun', 'make', 'cargo', 'go', 'pytest', 'uv', 'mvn', 'dotnet'])
    repo.onPath(name);
  const manifest = (test, rest = {}) => JSON.stringify({ scripts: { test }, ...rest });
  const placeholder = manifest('echo "Error: no test specified" && exit 1');

  test.each([
    [{}, undefined],
    [{ 'package.json': placeholder }, undefined],
    [{ 'package.json': placeholder, 'go.mod': '' }, 'go test ./...'],
    [{ 'package.json': `\ufeff${manifest('vitest')}`, 'yarn.lock': '' }, 'yarn run test'],
    [{ 'package.json': manifest('vitest') }, 'npm test'],
    [{ 'package.json': '{ broken' }, 'npm test'],
    [{ 'package.json': manifest('vitest', { packageManager: 'pnpm@9.0.0' }) }, 'pnpm run test'],
    [{ 'package.json': manifest('vitest'), 'bun.lock': '' }, 'bun run test'],
    [{ Makefile: 'all:\r\ntest: all\r\n', 'Cargo.toml': '' }, 'make test'],
    [{ Makefile: 'test := 1\n', 'Cargo.toml': '' }, 'cargo test'],
    [{ 'pyproject.toml': '[project]' }, undefined],
    [{ 'pyproject.toml': '[tool.pytest.ini_options]' }, 'pytest'],
    [{ 'pytest.ini': '', 'uv.lock': '' }, 'uv run pytest'],
    [{ 'pom.xml': '' }, 'mvn --batch-mode test'],
    [{ 'App.sln': '' }, 'dotnet test'],
  ])('of %j', (files, expected) => {
    stop(repo.write(files));
    for (const name of Object.keys(files)) rmSync(repo.path(name));
    expect(repo.takeCalls()[0]?.join(' ')).toBe(expected);
  });
});
