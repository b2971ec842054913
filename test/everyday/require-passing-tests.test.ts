import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { shellCall, startCall, stopCall, writeCall } from '../support/payloads.ts';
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
    expect(stop(repo.write({ answer: '43' }), false, host).notice).toContain('still fail as they did');
  });

  test('a session that changes nothing runs nothing', () => {
    const repo = repoWith('42');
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

const beginSession = (repo, session_id = sessionOf('claude').session_id) => start(repo, { session_id });
const stopWith = (repo, fields) => repo.on('claude', 'stop', { ...stopCall('claude', repo.root), ...fields });

test('plan mode and running subagents put the tests off, and a dev server does not', () => {
  const repo = repoWith('41');
  expect(stopWith(repo, { permission_mode: 'plan' }).notice).toContain('plan mode');
  expect(stopWith(repo, { background_tasks: [{ type: 'subagent' }] }).stdout).toBe('');
  expect(repo.takeCalls()).toEqual([]);
  expect(stopWith(repo, { background_tasks: [{ type: 'shell' }], session_crons: [{}] }).decision).toBe('deny');
});

describe('failures from before the session', () => {
  /** Each file under `broken` is a failing test. The order and the timings change from run to run. */
  const FAILING = `ls broken | { [ -d .git ] && sort -r || sort; } | sed "s|.*|FAIL $(pwd -P)/& ($$ ms)|" | grep FAIL && exit 1; exit 0`;
  const failingRepo = (options) => repoWith('42', options).onPath('suite', FAILING);

  test('are one notice, while a new one on top is refused', () => {
    const repo = failingRepo().write({ 'broken/committed': '', 'broken/deleted': '' }).commit();
    rmSync(repo.path('broken/deleted'));
    repo.write({ 'broken/staged': '', 'broken/untracked': '' }).git('add', 'broken/staged');
    beginSession(repo);
    repo.write({ 'notes.md': '1', 'broken/untracked': 'edited' });
    const userState = () => [readFileSync(repo.path('.git/index')), repo.git('--no-optional-locks', 'status', '-s')];
    const before = userState();
    expect(stop(repo)).toMatchObject({ decision: 'pass', notice: expect.stringContaining('before this session') });
    expect(userState()).toEqual(before);
    expect(stop(repo.write({ 'notes.md': '2' })).stdout).toBe('');
    expect(stop(repo.write({ 'broken/deleted': '' })).decision).toBe('deny');
    // Four runs for three stops: the copy is tested once.
    expect(repo.takeCalls()).toHaveLength(4);
    rmSync(repo.path('broken'), { recursive: true });
    expect(stop(repo, true).stdout).toBe('');
    expect(stop(repo.write({ 'broken/committed': '' })).decision).toBe('deny');
  });

  test('do not include what the session committed, however often the hook gives up', () => {
    const repo = failingRepo({ rounds: 1 });
    beginSession(repo);
    repo.write({ 'broken/new': '' }).commit();
    expect([stop(repo).decision, stop(repo, true).decision]).toEqual(['deny', 'pass']);
    expect(stop(repo.write({ 'notes.md': '' })).decision).toBe('deny');
  });

  test.each([
    ['a relative link', 'node_modules/lib/answer', () => '../lib'],
    ['an absolute link', 'node_modules/lib/answer', (repo) => repo.path('lib')],
    ['an ignored build', 'built.log', () => '../lib'],
  ])("do not include the agent's work that shows through %s", (_, file, target) => {
    const repo = repoWith('42').onPath('suite', `cat ${file}; grep -q 42 ${file}`);
    repo.write({ '.gitignore': '*.log\nnode_modules', 'lib/answer': '42', 'built.log': '42' }).commit();
    mkdirSync(repo.path('node_modules'));
    symlinkSync(target(repo), repo.path('node_modules/lib'));
    beginSession(repo);
    expect(stop(repo.write({ 'lib/answer': '41', 'built.log': '41' })).decision).toBe('deny');
  });
});

describe('worktrees', () => {
  const repo = repoWith('42');
  const before = (session_id, call) => repo.on('claude', 'before-tool', { ...call, session_id });
  const shell = (command) => shellCall('claude', repo.root, command);

  test.each([
    ['trees/inside', (path) => writeCall('claude', repo.root, `${path}/answer`)],
    ['../outside', (path) => shell(`cd ${path} && python3 edit.py`)],
    ['../patched', (path) => shell(`git -C ${path} apply fix.patch`)],
  ])('work in %s is tested there', (path, call) => {
    beginSession(repo, path);
    repo.git('worktree', 'add', '--quiet', path);
    before(path, call(path));
    repo.write({ [`${path}/answer`]: '41' }).takeCalls();
    expect(stopWith(repo, { session_id: path }).reason).toMatch(new RegExp(`tests in \\S*${path.slice(3)} must pass`));
    // Once as it is and once as it was, and never in the main checkout.
    expect(repo.takeCalls()).toHaveLength(2);
  });

  test('so is one that a single command adds, changes and commits in', () => {
    beginSession(repo, 'line');
    before('line', shell('git worktree add ../line && cd ../line && ./edit && git commit -am Edit'));
    repo.git('worktree', 'add', '--quiet', '../line');
    repo.write({ '../line/answer': '41' }).git('-C', '../line', 'commit', '--quiet', '-am', 'Edit');
    expect(stopWith(repo, { session_id: 'line' }).decision).toBe('deny');
  });

  test("someone else's work is not, and moving there does not shed the agent's own", () => {
    repo.git('worktree', 'add', '--quiet', '../theirs');
    beginSession(repo, 'own');
    before('own', shell('git -C ../theirs status'));
    expect(stopWith(repo.write({ '../theirs/answer': '41' }), { session_id: 'own' }).stdout).toBe('');
    repo.write({ '../theirs/answer': '42', answer: '41' });
    expect(stopWith(repo, { session_id: 'own', cwd: repo.path('../theirs') }).reason).toContain(`in ${repo.root} must`);
  });
});

describe('packages', () => {
  const script = (test) => JSON.stringify({ scripts: { test } });
  const repo = new HookedRepo(
    { 'require-passing-tests': {} },
    {
      'api/go.mod': '',
      'web/pnpm-lock.yaml': '',
      'web/package.json': script('vitest'),
      'web/ui/package.json': script('vitest'),
      'web/fixtures/bad/package.json': script('false'),
      'all/package.json': script('npm test --workspaces'),
      'all/one/package.json': script('vitest'),
      'java/pom.xml': '',
      'java/core/pom.xml': '',
    },
  ).commit();
  for (const name of ['go', 'pnpm', 'npm', 'mvn']) repo.onPath(name, `echo "\${0##*/} \${PWD##*/repo/}" >> ~/ran`);
  const runsAfter = (files) => {
    const { notice } = stop(repo.write({ '../home/ran': '', ...files }));
    return { ran: repo.read('../home/ran').split('\n').filter(Boolean).sort(), notice };
  };

  test('count as a test command', () => expect(beginSession(repo).stdout).toBe(''));

  test.each([
    [['README.md'], []],
    [['api/cmd/a.go'], ['go api']],
    [
      ['api/b.go', 'web/fixtures/bad/a.ts'],
      ['go api', 'pnpm web'],
    ],
    [['web/ui/a.ts'], ['pnpm web', 'pnpm web/ui']],
    [
      ['all/one/a.ts', 'java/core/A.java'],
      ['mvn java', 'npm all'],
    ],
  ])('a change to %j runs %j', (paths, ran) => {
    expect(runsAfter(Object.fromEntries(paths.map((path) => [path, 'x'])))).toEqual({ ran, notice: '' });
  });

  test('in another repo wait until that one is trusted', () => {
    repo.git('init', '--quiet', 'cloned');
    expect(runsAfter({ 'cloned/go.mod': '' })).toEqual({ ran: [], notice: expect.stringContaining('hookc.trusted') });
    repo.git('-C', 'cloned', 'config', 'hookc.trusted', 'true');
    expect(runsAfter({})).toEqual({ ran: ['go cloned'], notice: '' });
  });
});
