import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { shellCall, writeCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { HookedRepo, patchCall } from './support.ts';

const HOOK = 'backup-before-write';
/** The README's own command, so that it cannot drift. */
const [, TOOL] = /node (\S+restore\.mjs) list/.exec(readFileSync(`src/hooks/${HOOK}/README.md`, 'utf8'));

const repoWith = (options = {}, files = {}) => new HookedRepo({ [HOOK]: { options } }, files);
const tool = (repo, ...args) =>
  spawnSync(process.execPath, [TOOL, ...args], { cwd: repo.root, env: repo.env, encoding: 'utf8' });
const listed = (repo, ...place) =>
  [...tool(repo, 'list', ...place).stdout.matchAll(/^(\S+) {2}.{19} {2}(.*)$/gm)].map(([, id, path]) => ({ id, path }));
const write = (repo, path, host = 'claude') => repo.on(host, 'before-tool', writeCall(host, repo.root, path));
const shell = (repo, command, host = 'claude') => repo.on(host, 'before-tool', shellCall(host, repo.root, command));

describe('what is copied', () => {
  const repo = repoWith({}, { 'a.txt': 'A', 'b.txt': 'B', 'src/c.txt': 'C', '../home/e.txt': 'E' });
  symlinkSync('a.txt', repo.path('link'));
  const takePaths = () => {
    const paths = listed(repo).map(({ path }) => path);
    rmSync(`${repo.home}/.local`, { recursive: true, force: true });
    return paths.sort();
  };

  test.each(HOST_NAMES)('%s: a file tool and the shell', (host) => {
    expect(write(repo, 'a.txt', host).stdout).toBe('');
    expect(shell(repo, 'rm b.txt', host).stdout).toBe('');
    expect(takePaths()).toEqual(['a.txt', 'b.txt']);
  });

  test.each([
    ['echo x > a.txt 2>/dev/null', ['a.txt']],
    ['sed -i s/a/b/ *.txt', ['a.txt', 'b.txt']],
    ['mv a.txt b.txt', ['a.txt', 'b.txt']],
    ['cp a.txt b.txt', ['b.txt']],
    ['rm -r src', ['src/c.txt']],
    ['echo x >> ~/e.txt', ['../home/e.txt']],
    ['echo x > link', ['a.txt']],
    ['rm link', []],
    ['echo x > new.txt; cat a.txt', []],
  ])('%s', (command, paths) => {
    expect(shell(repo, command).stdout).toBe('');
    expect(takePaths()).toEqual(paths);
  });

  test('every file of a patch, once however often it is announced', () => {
    const call = patchCall(
      shellCall('codex', repo.root, ''),
      '*** Delete File: a.txt',
      '*** Update File: b.txt',
      '*** Move to: src/c.txt',
    );
    repo.on('codex', 'before-tool', call);
    repo.on('codex', 'before-tool', call);
    expect(takePaths()).toEqual(['a.txt', 'b.txt', 'src/c.txt']);
  });
});

describe('with what git knows', () => {
  const tracked = ['lib/a.py', 'lib/build/x.py', 'build/release.sh', 'same.txt', 'lib/same.txt'];
  const repo = repoWith(
    {},
    { '.gitignore': 'node_modules\n.env\n', ...Object.fromEntries(tracked.map((name) => [name, 'old'])) },
  ).commit();
  // An ignored folder can hold tracked files.
  repo.write({ '.git/info/exclude': `${repo.read('.git/info/exclude')}\n/build/\n` });
  const inLib = ['lib/a.py', 'lib/build/x.py'];
  const changed = ['build/release.sh', ...inLib, 'new é/b.txt'];
  for (const name of [...changed, '.env', 'lib/node_modules/d.js', 'new é/node_modules/f.js', '../home/notes/e.txt'])
    repo.write({ [name]: 'new' });

  test.each([
    ['rm -rf lib', [...inLib, 'lib/same.txt']],
    ['rm -rf build', ['build/release.sh']],
    ['mv build old', ['build/release.sh']],
    ['rm -rf lib/node_modules', []],
    ['rm -rf ~/notes', [], 'outside the repo: "../home/notes"'],
    ['rm -rf .git', [], 'own data: ".git"'],
    ['git reset --hard', changed],
    ['cd lib && git reset --hard HEAD~1', changed],
    ['git checkout -f', changed],
    ['git checkout .', changed],
    ['git switch --discard-changes main', changed],
    ['git restore .', changed],
    ['git restore :/', changed],
    ['git clean -fd', changed],
    ['git clean -fdx', ['.claude/settings.local.json', '.env', ...changed]],
    ['git checkout -- lib', inLib],
    ['git -C lib restore .', inLib],
    ['git restore lib/a.py', ['lib/a.py']],
    ['git checkout main', []],
    ['git restore --staged .', []],
    ['git clean -fn; git reset HEAD~1', []],
  ])('%s', (command, paths, notice) => {
    rmSync(`${repo.home}/.local`, { recursive: true, force: true });
    const reply = shell(repo, command);
    expect(notice ? reply.notice : reply.stdout).toEqual(notice ? expect.stringContaining(notice) : '');
    expect(
      listed(repo)
        .map(({ path }) => path)
        .sort(),
    ).toEqual(paths);
  });

  test.each(HOST_NAMES)('%s: a reset', (host) => {
    rmSync(`${repo.home}/.local`, { recursive: true, force: true });
    shell(repo, 'git reset --hard', host);
    expect(listed(repo)).toHaveLength(changed.length);
  });
});

describe('restoring', () => {
  test('--all reaches the backups of a repo that has moved', () => {
    const repo = repoWith({}, { 'a.txt': 'A' });
    write(repo, 'a.txt');
    const path = repo.path('a.txt');
    renameSync(repo.root, `${repo.root}-moved`);
    const moved = { root: `${repo.root}-moved`, env: repo.env };
    expect(listed(moved)).toEqual([]);
    const [backup] = listed(moved, '--all');
    expect(backup.path).toBe(path);
    expect(tool(moved, 'restore', '--all', backup.id).status).toBe(0);
    expect(readFileSync(path, 'utf8')).toBe('A');
  });

  test('brings back bytes and mode, and can be undone', () => {
    const bytes = Buffer.from([0, 255, 13, 10]);
    const repo = repoWith({}, { '-rf': bytes });
    chmodSync(repo.path('-rf'), 0o755);
    write(repo, '-rf');
    repo.write({ '-rf': 'newer' });
    expect(tool(repo, 'restore', listed(repo)[0].id).status).toBe(0);
    expect(readFileSync(repo.path('-rf'))).toEqual(bytes);
    expect(statSync(repo.path('-rf')).mode & 0o777).toBe(0o755);
    tool(repo, 'restore', listed(repo, '-rf')[0].id);
    expect(repo.read('-rf')).toBe('newer');
  });

  test('a deleted folder, in part or whole', () => {
    const repo = repoWith({}, { 'src/a/one': '1', 'src/two\n\x1b[2J': '2' });
    shell(repo, 'rm -r src');
    rmSync(repo.path('src'), { recursive: true });
    expect(
      listed(repo)
        .map(({ path }) => path)
        .sort(),
    ).toEqual(['src/a/one', 'src/two\\u{a}\\u{1b}[2J']);
    const [{ id }] = listed(repo);
    tool(repo, 'restore', id, 'src/a');
    expect(readdirSync(repo.path('src'))).toEqual(['a']);
    tool(repo, 'restore', id);
    expect([repo.read('src/a/one'), repo.read('src/two\n\x1b[2J')]).toEqual(['1', '2']);
  });

  test('refuses clearly', () => {
    const repo = repoWith({}, { 'a.txt': 'A', 'b.txt': 'B' });
    expect(tool(repo, 'list').stdout).toMatch(/^No backups\..*--all/);
    expect(tool(repo).status).toBe(2);
    expect(tool(repo, 'restore', 'x')).toMatchObject({ status: 1, stderr: expect.stringContaining('no backup x') });
    write(repo, 'a.txt');
    rmSync(repo.path('a.txt'));
    symlinkSync('b.txt', repo.path('a.txt'));
    expect(tool(repo, 'restore', listed(repo)[0].id).stderr).toContain('no longer a plain file');
    const index = `${repo.state(HOOK)}/${readdirSync(repo.state(HOOK))[0]}/index.json`;
    repo.write({ [index]: repo.read(index).replace('"version":1', '"version":2') });
    expect(tool(repo, 'list').stderr).toContain('format 2');
  });
});

describe('limits', () => {
  const writeEach = (repo, names, size = 1) => {
    for (const name of names) write(repo.write({ [name]: 'x'.repeat(size) }), name);
    return listed(repo).map(({ path }) => path);
  };

  test('count', () => expect(writeEach(repoWith({ maxBackups: 2 }), 'abc')).toEqual(['c', 'b']));

  test('size', () => {
    const repo = repoWith({ maxMegabytes: 1 });
    expect(writeEach(repo, 'abcde', 250_000)).toEqual(['e', 'd', 'c', 'b']);
    const reply = write(repo.write({ large: 'x'.repeat(300_000) }), 'large');
    expect(reply).toMatchObject({ decision: 'pass', notice: expect.stringContaining('"large"') });
  });

  test('age', () => {
    const repo = repoWith();
    writeEach(repo, 'a');
    const store = repo.state(HOOK);
    renameSync(`${store}/${readdirSync(store)[0]}`, `${store}/${(Date.now() - 15 * 86_400_000).toString(36)}-1-1`);
    expect(writeEach(repo, 'b')).toEqual(['b']);
  });
});

test('copies are private', () => {
  const repo = repoWith({}, { 'a.txt': 'A' });
  write(repo, 'a.txt');
  const paths = readdirSync(repo.state(HOOK), { recursive: true }).map((name) => `${repo.state(HOOK)}/${name}`);
  expect(paths.map((path) => statSync(path).mode & 0o077)).toEqual([0, 0, 0]);
});

test('never blocks, and needs no process of its own', () => {
  const repo = repoWith({}, { 'a.txt': 'A', '../home/.local': 'not a folder' });
  expect(write(repo, 'a.txt')).toMatchObject({ decision: 'pass', notice: expect.stringContaining('failed') });
  expect(shell(repo, `echo ${'$(echo '.repeat(5000)}${')'.repeat(5000)} > a.txt`).decision).toBe('pass');
  expect(JSON.parse(repo.read('.claude/hooks/hookc/claude.PreToolUse.plan')).rules[0].action.isolated).toBeFalsy();
});
