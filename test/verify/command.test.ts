// What needs no real host. The rest is in test/hosts/verify.test.ts.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { CLI, Repo } from '../support/repo.ts';

/** A repo with one hook installed, whose PATH has only these programs. */
function repoWith(programs = {}) {
  const repo = new Repo({ '../bin/.keep': '', '../tmp/.keep': '' });
  expect(repo.hookc('add', 'protect-files').status).toBe(0);
  for (const [name, body] of Object.entries(programs)) {
    chmodSync(repo.write({ [`../bin/${name}`]: `#!/bin/sh\n${body}\n` }).path(`../bin/${name}`), 0o755);
  }
  Object.assign(repo.env, { PATH: repo.path('../bin'), TMPDIR: repo.path('../tmp') });
  return repo;
}

const fakeHost = (session) => `[ "$1" = --version ] && { echo 9.9.9; exit; }\n${session}`;

test('no host at all is a failure, and each is skipped', () => {
  const repo = repoWith();
  const { status, stdout } = repo.hookc('verify');
  expect(status).toBe(1);
  expect(stdout).toContain('codex: skipped, codex is not on PATH');
  expect(stdout).toContain('no host is installed');
  const { ok, hosts } = JSON.parse(repo.hookc('verify', '--json').stdout);
  expect([ok, ...hosts.map((host) => host.status)]).toEqual([false, 'skipped', 'skipped', 'skipped']);
});

test('a host that exits happily and does nothing fails', () => {
  const { status, stdout } = repoWith({ claude: fakeHost('printf "Please \\033[31mlog in"') }).hookc('verify');
  expect(status).toBe(1);
  expect(stdout).toContain('claude 9.9.9: failed, the session failed: Please \\u001b[31mlog in');
});

test("a host gets none of the user's variables, and a home of its own", () => {
  const repo = repoWith({ codex: fakeHost('echo "$HOME ${OPENAI_API_KEY-unset} ${CODEX_HOME-unset}"') });
  Object.assign(repo.env, { OPENAI_API_KEY: 'made-up', CODEX_HOME: repo.home });
  expect(repo.hookc('verify').stdout).toMatch(/failed: \S+\/tmp\/hookc-\w+\/codex\/home unset unset/);
});

test('hooks that were never installed fail with the command that installs them', () => {
  const repo = repoWith({ claude: fakeHost('') });
  repo.hookc('uninstall');
  expect(repo.hookc('verify')).toMatchObject({ status: 1, stdout: expect.stringContaining('run: hookc install') });
});

test('a temporary folder too deep for a socket is named as the cause', () => {
  const deep = `../${'deep'.repeat(25)}`;
  const repo = repoWith({ claude: fakeHost('') }).write({ [`${deep}/.keep`]: '' });
  repo.env.TMPDIR = repo.path(deep);
  expect(repo.hookc('verify')).toMatchObject({ status: 1, stdout: expect.stringContaining('set TMPDIR') });
});

test('an unknown host or hook is refused with the choices', () => {
  const repo = repoWith();
  expect(repo.hookc('verify', '--host', 'gemini')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('copilot, claude, codex'),
  });
  expect(repo.hookc('verify', 'protect-file')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('protect-files'),
  });
});

test('an interrupt ends the host and removes the scratch folder', async () => {
  const repo = repoWith({ claude: fakeHost('echo $$ > "${0%/*}/pid"; exec /bin/sleep 100') });
  const child = spawn(process.execPath, [CLI, 'verify'], { cwd: repo.root, env: repo.env });
  await vi.waitUntil(() => repo.has('../bin/pid') && repo.read('../bin/pid'), { timeout: 60_000 });
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([130, null]);
  expect(readdirSync(repo.path('../tmp'))).toEqual(['.keep']);
  await vi.waitFor(() => expect(() => process.kill(Number(repo.read('../bin/pid')), 0)).toThrow(), { timeout: 60_000 });
});

describe('what is installed is compared with the source', () => {
  const hook = (name, ids, option = 1) => ({
    [`src/hooks/${name}/hook.yaml`]: JSON.stringify({
      name,
      description: 'A hook.',
      hosts: ['claude', 'codex'],
      options: { n: { type: 'number', default: option } },
      // A host's own events are not played, so no session is needed.
      rules: ids.map((id) => ({ id, event: ['claude:Stop', 'codex:Stop'], run: ['echo', '{options.n}'] })),
    }),
  });

  test.each(['install', 'copy'])('after %s', (way) => {
    const names = ['file', 'gone', 'option', 'rule', 'same'];
    const repo = new Repo(
      Object.assign({ 'src/hooks/file/data.txt': '' }, ...names.map((one) => hook(one, ['a', 'b']))),
    );
    if (way === 'copy') repo.buildAndCopy();
    else expect(repo.hookc('install').status).toBe(0);
    chmodSync(repo.write({ '../bin/claude': `#!/bin/sh\n${fakeHost('')}` }).path('../bin/claude'), 0o755);
    repo.env.PATH = repo.path('../bin');
    const failed = (...args) => {
      const [{ detail, hooks }] = JSON.parse(repo.hookc('verify', '--json', ...args, '--host', 'claude').stdout).hosts;
      expect(detail).toBe('');
      return hooks.flatMap(({ hook, status }) => (status === 'failed' ? hook : [])).sort();
    };
    repo.write({ '.codex/hooks.json': '{' });
    expect(failed()).toEqual([]);
    repo.write({ ...hook('rule', ['a']), ...hook('option', ['a', 'b'], 2) });
    for (const path of ['gone', 'file/data.txt']) rmSync(repo.path(`src/hooks/${path}`), { recursive: true });
    expect(failed()).toEqual(['file', 'gone', 'option', 'rule']);
    expect(failed('same', 'rule')).toEqual(['rule']);
  });
});
