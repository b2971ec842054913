import { execFileSync, spawnSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { at, snapshot } from '../install/tree.ts';
import { readCall, shellCall, writeCall } from '../support/payloads.ts';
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
    ['echo x > link', ['a.txt', 'link']],
    ['rm link', ['link']],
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

  test('symlinks, empty folders, modes and long names; and names what it left out', () => {
    const repo = repoWith({}, { [`src/${'n'.repeat(250)}`]: 'long', 'src/private/a': 'A', 'src/locked/b': 'B' });
    mkdirSync(repo.path('src/empty'));
    symlinkSync('private/a', repo.path('src/link'));
    symlinkSync('/nowhere', repo.path('src/dangling'));
    const before = snapshot(repo.path('src'));
    const modes = { src: 0o2750, 'src/private': 0o700, 'src/locked': 0o555 };
    for (const [path, mode] of Object.entries(modes)) chmodSync(repo.path(path), mode);
    execFileSync('mkfifo', [repo.path('src/pipe')]);
    expect(shell(repo, 'rm -r src').notice).toContain('a special file: "src/pipe"');
    chmodSync(repo.path('src/locked'), 0o755);
    rmSync(repo.path('src'), { recursive: true });
    const [{ id }] = listed(repo);
    const modeOf = (path) => statSync(repo.path(path)).mode & 0o7777;

    tool(repo, 'restore', id, 'src/private/a');
    expect(modeOf('src/private')).toBe(0o700);
    expect(tool(repo, 'restore', id)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('Not in the backup: src/pipe'),
    });
    expect(Object.keys(modes).map(modeOf)).toEqual(Object.values(modes));
    chmodSync(repo.path('src/locked'), 0o755);
    expect(snapshot(repo.path('src'))).toEqual(before);
  });

  // Other systems refuse such names.
  test.runIf(process.platform === 'linux').each(['rm -r src', 'rm -r src/*', 'git clean -fd'])(
    'names that are not UTF-8, after %s',
    (command) => {
      const repo = repoWith({}, { 'src/kept': '' }).commit();
      const latin1 = (path) => Buffer.from(repo.path(path), 'latin1');
      mkdirSync(latin1('src/café'));
      for (const path of ['src/café/é', 'src/è']) writeFileSync(latin1(path), path);
      expect(shell(repo, command).stdout).toBe('');
      execFileSync('rm', ['-r', repo.path('src')]);
      expect(tool(repo, 'restore', listed(repo)[0].id).status).toBe(0);
      for (const path of ['src/café/é', 'src/è']) expect(readFileSync(latin1(path), 'utf8')).toBe(path);
      execFileSync('rm', ['-r', repo.path('src')]);
    },
  );

  test('an entry that cannot go back does not stop the others, or go elsewhere', () => {
    const repo = repoWith({}, { 'src/a/one': '1', 'src/b/two': '2', 'src/c': '3', 'other/.keep': '' });
    shell(repo, 'rm -r src');
    rmSync(repo.path('src'), { recursive: true });
    symlinkSync('../other', repo.write({ 'src/a': 'a file now' }).path('src/b'));
    const { status, stderr } = tool(repo, 'restore', listed(repo)[0].id);
    expect(status).toBe(1);
    for (const path of ['src/a/one', 'src/b/two']) expect(stderr).toContain(`Could not restore ${path}:`);
    expect([repo.read('src/a'), repo.read('src/c'), repo.has('other/two')]).toEqual(['a file now', '3', false]);
  });

  test('what hookc 0.1.0 stored', () => {
    const repo = repoWith({}, { 'a.txt': 'A' });
    write(repo, 'a.txt');
    const state = `${repo.state(HOOK)}/../..`;
    cpSync('test/fixtures/state-0.1.0', state, { recursive: true });
    const [name] = readdirSync(`test/fixtures/state-0.1.0/hooks/${HOOK}`);
    const index = `${repo.state(HOOK)}/${name}/index.json`;
    repo.write({ [index]: repo.read(index).replaceAll(JSON.parse(repo.read(index)).root, repo.root) });

    expect(listed(repo, 'docs')).toHaveLength(3);
    expect(tool(repo, 'restore', listed(repo, 'docs')[0].id).status).toBe(0);
    expect(snapshot(repo.path('docs'))).toEqual({
      'db.ini': '100644 DB=made-up\n',
      'run.sh': '100755 #!/bin/sh\n',
      'é.md': '100644 First draft\n',
    });
    expect(repo.hookc('log').stdout).toContain('protect-secrets/read-secret-file on claude\n  cat .env');
  });

  test('refuses clearly', () => {
    const repo = repoWith({}, { 'a.txt': 'A', 'b.txt': 'B' });
    expect(tool(repo, 'list').stdout).toMatch(/^No backups\..*--all/);
    expect(tool(repo).status).toBe(2);
    expect(tool(repo, 'restore', 'x')).toMatchObject({ status: 1, stderr: expect.stringContaining('no backup x') });
    write(repo, 'a.txt');
    rmSync(repo.path('a.txt'));
    mkdirSync(repo.path('a.txt'));
    expect(tool(repo, 'restore', listed(repo)[0].id).stderr).toContain('Move that away first');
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

  test.each([{ maxMegabytes: 0.01 }, { maxBackups: 3 }])('the only copy outlives repeated ones under %j', (limit) => {
    const repo = repoWith(limit, { 'docs/a.md': 'x'.repeat(2000) });
    shell(repo, 'rm -r docs');
    for (let round = 0; round < 5; round++) write(repo.write({ log: 'x'.repeat(2400 + round) }), 'log');
    const paths = listed(repo).map(({ path }) => path);
    expect([paths[0], paths.at(-1)]).toEqual(['log', 'docs/a.md']);
    expect(paths.length).toBeLessThan(5);
  });

  test('a repo that is gone has its backups expire by its own limit', () => {
    const repo = repoWith();
    const plant = (name, days, index) => {
      const folder = `${repo.home}/.local/state/hookc/repos/${name}/hooks/${HOOK}/${(Date.now() - days * 86_400_000).toString(36)}-1-1`;
      repo.write({ [`${folder}/index.json`]: JSON.stringify({ version: 1, root: '/gone', files: [], ...index }) });
      return folder;
    };
    const expired = [plant('short', 3, { maxDays: 2 }), plant('unrecorded', 15, {})];
    const kept = [plant('long', 15, { maxDays: 30 }), plant('present', 15, { root: repo.home })];
    writeEach(repo, 'a');
    expect([...expired, ...kept].filter(existsSync)).toEqual(kept);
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

test('never blocks', () => {
  const repo = repoWith({}, { 'a.txt': 'A', '../home/.local': 'not a folder' });
  expect(write(repo, 'a.txt')).toMatchObject({ decision: 'pass', notice: expect.stringContaining('failed') });
  expect(shell(repo, `echo ${'$(echo '.repeat(5000)}${')'.repeat(5000)} > a.txt`).decision).toBe('pass');
});

describe.each(['../linked', '.claude/worktrees/nested'])('the worktree %s', (place) => {
  const files = { '.gitignore': 'worktrees\nnode_modules\n', 'src/a.txt': 'old', 'build/release.sh': 'old' };
  const repo = new HookedRepo({ [HOOK]: {}, 'audit-log': {} }, files).commit();
  repo.git('worktree', 'add', '--quiet', place);
  const worktree = at(repo, place).write({ 'src/a.txt': 'new', 'src/node_modules/b.js': '' });

  test.each(
    [
      [repo, `rm -r ${place}/src`, 'src/a.txt'],
      [repo, `rm -r ${place}/build`, 'build/release.sh'],
      [repo, `git -C ${place} reset --hard`, 'src/a.txt'],
      [repo, `git worktree remove --force ${place}`, 'src/a.txt'],
      [worktree, 'rm -r src', 'src/a.txt'],
    ].map(([from, ...rest]) => [...rest, from]),
  )('%s can be undone from either checkout', (command, path, from) => {
    rmSync(`${repo.home}/.local`, { recursive: true, force: true });
    expect(shell(from, command).stdout).toBe('');
    const before = worktree.read(path);
    rmSync(worktree.path(path));
    expect(listed(worktree)).toEqual([{ id: expect.any(String), path }]);
    expect(tool(repo, 'restore', listed(repo)[0].id).status).toBe(0);
    expect(worktree.read(path)).toBe(before);
  });

  test('has an audit log, and its backups outlive it', async () => {
    rmSync(`${repo.home}/.local`, { recursive: true, force: true });
    write(worktree, 'src/a.txt');
    await vi.waitFor(() =>
      expect(repo.read(`${repo.state('audit-log')}/audit.jsonl`)).toContain(worktree.path('src/a.txt')),
    );
    rmSync(worktree.root, { recursive: true });
    expect(listed(repo)).toHaveLength(1);
  });
});

describe('with protect-secrets', () => {
  const secret = ['app/.env', 'app/db.ini', 'app/vault/a.txt'];
  const repo = repoWith({}, Object.fromEntries([...secret, 'app/notes.md'].map((path) => [path, path])));
  shell(repo, 'rm -r app');
  const hooks = { 'protect-secrets': { options: { extra: ['app/*.{ini,cfg}', 'app/vault/'] } } };
  repo.write({ 'hookc.yaml': JSON.stringify({ hooks }) }).hookc('install');
  const store = repo.state(HOOK);
  const backup = `${store}/${readdirSync(store)[0]}`;
  const copyOf = (path) => [0, 1, 2, 3].map((name) => `${backup}/${name}`).find((copy) => repo.read(copy) === path);

  test.each(HOST_NAMES.map((host, index) => [host, secret[index]]))('%s may not read the copy of %s', (host, path) => {
    expect(repo.on(host, 'before-tool', readCall(host, repo.root, copyOf(path))).decision).toBe('deny');
  });

  test('a search that reaches a copy unnoticed has its lines hidden', () => {
    const call = {
      ...shellCall('claude', repo.root, 'grep -r DB "$DIR"'),
      tool_response: { stdout: `${copyOf('app/.env')}:DB=tulip` },
    };
    const { stdout } = repo.on('claude', 'after-tool', call);
    expect(stdout).toContain('hidden');
    expect(stdout).not.toContain('tulip');
  });

  test.each([
    ['cat COPY', 'deny'],
    ['cp COPY notes.txt', 'deny'],
    ['cat BACKUP/*', 'deny'],
    ['cd BACKUP && grep -r DB', 'deny'],
    ['grep -rh DB BACKUP/../..', 'deny'],
    ['grep -r DB ~/.local', 'deny'],
    ['find BACKUP -type f -exec cat {} +', 'deny'],
    ['sed -i s/.env/notes/ BACKUP/index.json', 'deny'],
    ['diff PLAIN app/notes.md; cat BACKUP/index.json; ls BACKUP', 'pass'],
    [`node ${TOOL} list`, 'pass'],
  ])('%s', (command, decision) => {
    const names = { COPY: copyOf('app/.env'), PLAIN: copyOf('app/notes.md'), BACKUP: backup };
    expect(
      shell(
        repo,
        command.replace(/COPY|PLAIN|BACKUP/g, (name) => names[name]),
      ).decision,
    ).toBe(decision);
  });
});
