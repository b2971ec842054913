import { mkdirSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { HookedRepo } from './support.ts';

const repoWith = (options = {}, files = {}) => new HookedRepo({ 'session-context': { options } }, files);
const start = (repo, host = 'claude') => repo.on(host, 'session-start', startCall(host, repo.root));

test('gives every host the same picture', () => {
  const repo = repoWith(
    { commits: 2, changes: 2, files: ['TODO.md', 'absent.md'] },
    { 'TODO.md': '\ufeffOne\r\nTwo\r\n', 'a.ts': '' },
  );
  repo.commit('First').commit('Second').commit('Third \x1b[2J').git('switch', '--quiet', '--create', 'fix/été');
  repo.write({ 'a.ts': 'changed', 'b é.ts': '', 'c.ts': '' });
  for (const host of HOST_NAMES) {
    expect(start(repo, host).context.replace(/^[0-9a-f]{7,}/gm, 'HASH')).toBe(
      [
        'Git branch: fix/été',
        'Uncommitted changes:\n M a.ts\n?? "b é.ts"\nand 1 more',
        'Recent commits:\nHASH Third  [2J\nHASH Second',
        'Contents of TODO.md:\nOne\nTwo',
      ].join('\n\n'),
    );
  }
});

test('no commits, a detached head, no repo and no git', () => {
  const repo = repoWith();
  expect(start(repo).context).toMatch(/^Git branch: main \(no commits yet\)/);
  repo.commit().git('switch', '--quiet', '--detach');
  expect(start(repo).context).toMatch(/^Git branch: none \(HEAD is detached at [0-9a-f]+\)\n\nNo uncommitted changes/);
  mkdirSync(`${repo.home}/bin`);
  symlinkSync(process.execPath, `${repo.home}/bin/node`);
  expect(
    repo.on('claude', 'session-start', startCall('claude', repo.root), { env: { PATH: `${repo.home}/bin` } }).stdout,
  ).toBe('');
  rmSync(repo.path('.git'), { recursive: true });
  expect(start(repo).stdout).toBe('');
});

test('large files share the room, and short parts stay whole', () => {
  const files = { 'a.md': '語'.repeat(500_000), 'b.md': 'b'.repeat(20_000), 'c.md': 'The end.' };
  const { context } = start(repoWith({ files: Object.keys(files) }, files).commit());
  expect(Buffer.byteLength(context)).toBeLessThanOrEqual(8000);
  expect(context).toMatch(/^Git branch: main.*語{1000} \[cut\].*b{3000} \[cut\].*The end\.$/s);
});

test("chosen files are the repo's own", () => {
  const links = {
    'out.md': '../home/private.md',
    folder: '../home',
    'env.md': '.env',
    'git.md': '.git/config',
    'ok.md': 'real.md',
  };
  const files = ['../home/private.md', 'out.md', 'folder/private.md', 'env.md', 'git.md', '.github', 'ok.md'];
  const repo = repoWith(
    { files },
    { '../home/private.md': 'PRIVATE', '.env': 'PRIVATE', '.gitignore': '.env', 'real.md': 'Shared' },
  );
  for (const [link, target] of Object.entries(links)) symlinkSync(target, repo.path(link));
  const { context, notice } = start(repo.commit());
  expect(context.match(/Contents of.*/s)[0]).toBe('Contents of ok.md:\nShared');
  expect(notice).toContain(`Left out ${files.slice(0, -1).join(', ')}:`);
});

test("runs no program from the repo's git config", () => {
  const repo = repoWith(
    {},
    { '.gitattributes': 'a.txt filter=x=y\nb.txt filter=long', 'a.txt': 'a', 'b.txt': 'b' },
  ).commit();
  const program = `${repo.home}/from-config`;
  repo.standIn(program);
  for (const key of ['core.fsmonitor', 'core.pager', 'pager.log', 'filter.x=y.clean']) repo.git('config', key, program);
  repo.git('config', 'filter.long.process', program);
  repo.git('config', 'filter.long.required', 'true');
  for (const name of ['a.txt', 'b.txt']) utimesSync(repo.path(name), 1, 1);
  expect(start(repo).context).toContain('No uncommitted changes');
  expect(repo.takeCalls()).toEqual([]);
  repo.git('status', '--', 'a.txt');
  expect(repo.takeCalls()).not.toEqual([]);
});

test('passes on no credential', () => {
  const repo = repoWith({ files: ['a.md'] }, { 'a.md': 'token = 5, postgres://u:pass@h/db' });
  const { context } = start(repo.commit(`Use ${'x '.repeat(85)}ghp_${'a1'.repeat(18)}`));
  expect(context).toMatch(/x \[redacted\]\n\nContents of a.md:\ntoken = 5, postgres:\/\/u:\[redacted\]@h\/db$/);
});

test("says why when git refuses another user's repo", () => {
  const repo = repoWith().commit();
  repo.env.GIT_TEST_ASSUME_DIFFERENT_OWNER = '1';
  const { context, notice } = start(repo);
  expect(context).toBeFalsy();
  expect(notice).toMatch(/another user owns it.*safe\.directory/);
});

test('in a worktree, describes that checkout, with its unfinished merge', () => {
  const repo = repoWith({ changes: 1 }, { 'z.txt': 'base' }).commit();
  repo.git('worktree', 'add', '--quiet', '../fix');
  repo.write({ 'z.txt': 'main', 'a.txt': '' }).commit();
  repo.write({ '../fix/z.txt': 'fix' }).git('-C', '../fix', 'commit', '--quiet', '-am', 'Fix');
  expect(() => repo.git('-C', '../fix', 'merge', 'main')).toThrow();
  const { context } = repo.on('claude', 'session-start', startCall('claude', repo.path('../fix')));
  expect(context.split('\n\n').slice(0, 4)).toEqual([
    'Git branch: fix',
    'A merge is in progress.',
    `This checkout is ${repo.path('../fix')}\nThe repo's other checkouts:\n${repo.root}`,
    'Uncommitted changes:\nUU z.txt\nand 1 more',
  ]);
});
