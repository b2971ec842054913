import { spawnSync } from 'node:child_process';
import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { hookFiles } from '../support/hooks.ts';
import { captured, shellCall } from '../support/payloads.ts';
import { optionalProgram } from '../support/programs.ts';
import { CLI, HOST_NAMES } from '../support/repo.ts';
import { Session } from './support.ts';

const [PWSH, ZSH] = ['pwsh', 'zsh'].map(optionalProgram);

const guard = (word) => ({
  onError: 'deny',
  rules: [{ when: [{ command: word }, { read: `./${word}` }], script: 'no.js' }],
  files: {
    'no.js':
      "import { readFileSync } from 'node:fs'; import { deny } from 'hookc'; export default (_, { hook }) => deny(readFileSync(`${hook}/why.txt`, 'utf8'));",
    'why.txt': 'No.',
  },
});
const OFF = { HOOKC_RESIDENT: 'off' };

function committedRepo() {
  const repo = new Session({ h: guard('nope') }, { 'a.txt': '', 'sub/.keep': '' });
  repo.git('add', 'a.txt', 'sub');
  repo.git('commit', '-m', 'Before the hooks');
  return repo;
}

async function expectGuarded(repo, options, hosts = HOST_NAMES) {
  for (const host of hosts) {
    expect(await repo.shell(host, 'cat nope', options), host).toMatchObject({
      status: 0,
      decision: 'deny',
      reason: '[h/r0] No.',
    });
    expect((await repo.shell(host, 'hookc install', options)).decision).toBe('pass');
  }
}

describe.concurrent.each([
  ['with', {}],
  ['without', OFF],
])('%s a resident, a running session keeps its rules', (_, env) => {
  async function running() {
    const repo = committedRepo();
    if (!env.HOOKC_RESIDENT) await repo.withResident();
    for (const host of HOST_NAMES) await repo.shell(host, 'ls', { env });
    return repo;
  }

  test('after a stash or a checkout takes the files away, until uninstall', async () => {
    const repo = await running();
    repo.git('stash', '-u');
    expect(repo.has('.codex')).toBe(false);
    await expectGuarded(repo, { env });
    await expectGuarded(repo, { env, cwd: 'sub' }, ['codex']);
    repo.git('stash', 'pop');
    repo.git('add', '.');
    repo.git('commit', '-m', 'Hooks');
    repo.git('checkout', 'HEAD~');
    await expectGuarded(repo, { env }, ['claude']);
    repo.git('checkout', '-');
    repo.hookc('uninstall');
    expect((await repo.shell('codex', 'cat nope', { env })).decision).toBe('pass');
  });

  test('while a merge of two new hooks is in conflict, and says so once', async () => {
    const repo = await running();
    const commitHook = (name) => {
      repo.write(hookFiles(name, guard(name))).install();
      repo.git('add', '.');
      repo.git('commit', '-m', name);
    };
    commitHook('base');
    repo.git('checkout', '-b', 'theirs');
    commitHook('x');
    repo.git('checkout', 'main');
    commitHook('y');
    expect(() => repo.git('merge', 'theirs')).toThrow();
    expect(repo.read('.codex/hooks/hookc/codex.policy')).toContain('<<<<<<<');
    expect((await repo.shell('codex', 'ls', { env })).notice).toContain('last good rules');
    expect((await repo.shell('codex', 'ls', { env })).stdout).toBe('');
    await expectGuarded(repo, { env });
    repo.install();
    expect((await repo.shell('codex', 'x', { env })).reason).toBe('[x/r0] No.');
  });

  test.each(['run.sh', 'runtime.cjs', 'codex.policy', 'codex.scripts.cjs'])(
    'when %s is emptied or garbled',
    async (file) => {
      const repo = committedRepo();
      if (!env.HOOKC_RESIDENT) await repo.withResident();
      const path = `.codex/hooks/hookc/${file}`;
      for (const text of ['', `<<<<<<< ours\n${repo.read(path).slice(0, 2000)}`]) {
        repo.write({ [path]: text });
        expect((await repo.shell('codex', 'cat nope', { env })).reason).toBe('[h/r0] No.');
      }
    },
  );
});

describe.concurrent('a guard holds', () => {
  const repo = committedRepo();
  repo.write({
    'noisy.cjs': "console.log('hello')",
    'noisy.sh': 'echo hello',
    'quiet.sh': ':',
    'zsh/.zshenv': 'echo hello',
  });

  test.each([
    { NODE_OPTIONS: `--require ${repo.path('noisy.cjs')}` },
    { NODE_OPTIONS: '--require ./missing.cjs' },
    { BASH_ENV: repo.path('quiet.sh') },
    { SHELLOPTS: 'errexit:nounset:noclobber:pipefail:noglob' },
    { HOME: '/proc/none' },
  ])('with %j', async (env) => {
    await expectGuarded(repo, { env: { ...OFF, ...env } }, ['claude', 'codex']);
  });

  test('with SHELLOPTS exported, through the resident too', async () => {
    const own = committedRepo();
    await own.withResident();
    await expectGuarded(own, { env: { SHELLOPTS: 'errexit:nounset:noclobber:pipefail:allexport' } });
    expect(own.starts).toBe(1);
  });

  test.each([
    ['/bin/bash', { BASH_ENV: repo.path('noisy.sh'), SHLVL: '1' }],
    ...(ZSH ? [[ZSH, { ZDOTDIR: repo.path('zsh') }]] : []),
  ])('by its exit code when %s prints as it starts', async (program, env) => {
    const send = (command) =>
      repo.send('codex', shellCall('codex', repo.root, command), { shell: [program, '-c'], env: { ...OFF, ...env } })
        .ended;
    expect(await send('nope')).toMatchObject({ status: 2, stderr: '[h/r0] No.\n' });
    expect(await send('ls')).toEqual({ status: 0, stdout: 'hello\n', stderr: '' });
  });

  test('when Cursor appends the payload as a here-document', async () => {
    const payload = {
      cursor_version: '3.0',
      conversation_id: 'c',
      workspace_roots: [repo.root],
      tool_name: 'Shell',
      tool_input: { command: 'nope' },
    };
    const handler = {
      command: `${repo.launchers.claude.command} <<'CURSOR_HOOK_EOF'\n${JSON.stringify(payload)}\nCURSOR_HOOK_EOF`,
    };
    for (const shell of ['/bin/sh', '/bin/bash', ...(ZSH ? [ZSH] : [])])
      expect((await repo.send('claude', '', { handler, shell: [shell, '-c'], env: OFF }).reply()).decision).toBe(
        'deny',
      );
  });

  test.runIf(PWSH)('under PowerShell, from a drive of its own, with NODE_OPTIONS, and after a stash', async () => {
    const own = committedRepo();
    const enter = '$null = New-PSDrive X FileSystem $PWD.Path; Set-Location X:/sub';
    const handler = { command: `${enter}; ${own.launchers.codex.commandWindows}` };
    const options = {
      handler,
      shell: [PWSH, '-NoProfile', '-Command'],
      env: { NODE_OPTIONS: `--require ${repo.path('noisy.cjs')}` },
    };
    expect((await own.shell('codex', 'cat nope', options)).reason).toBe('[h/r0] No.');
    own.git('stash', '-u');
    expect(await own.shell('codex', 'cat nope', options)).toMatchObject({ status: 0, reason: '[h/r0] No.' });
  });

  test.each([
    '.nvm/versions/node/v22.1.0/bin',
    '.local/share/fnm/node-versions/v22.1.0/installation/bin',
    '.volta/tools/image/node/22.1.0/bin',
    '.local/share/mise/installs/node/22.1.0/bin',
    'brew/bin',
  ])('with an old Node on PATH and a newer one in %s', async (folder) => {
    const home = repo.path(`../homes/${folder.replaceAll('/', '-')}`);
    mkdirSync(`${home}/${folder}`, { recursive: true });
    symlinkSync(repo.path('../bin/node'), `${home}/${folder}/node`);
    repo.write({ [`${home}/old/node`]: '#!/bin/sh\nexit 1' });
    chmodSync(`${home}/old/node`, 0o755);
    const env = { ...OFF, HOME: home, PATH: `${home}/old`, HOMEBREW_PREFIX: `${home}/brew` };
    expect((await repo.shell('claude', 'nope', { env })).reason).toBe('[h/r0] No.');
  });

  test('when another script exhausts its heap or kills its process', async () => {
    const hog = 'export default () => { const all = []; for (;;) all.push(new Array(1e5).fill(0)); };';
    const own = new Session({
      a: {
        timeout: 1,
        rules: [{ script: 'dies.js' }, { script: 'hog.js' }],
        files: { 'dies.js': "export default () => process.kill(process.pid, 'SIGKILL');", 'hog.js': hog },
      },
      h: guard('nope'),
    });
    expect(await own.shell('claude', 'nope', { env: OFF })).toMatchObject({
      decision: 'deny',
      reason: '[h/r0] No.',
      notice: expect.stringContaining('[a/r0]'),
    });
  });
});

test('a Node that does not know a start-up flag is started without it', async () => {
  const repo = committedRepo();
  repo.write({ '../bin/node': `#!/bin/sh\ncase $1 in --*) exit 9 ;; esac\nexec "${process.execPath}" "$@"\n` });
  await expectGuarded(repo, { env: OFF }, ['codex']);
});

test("Claude Code's handler leaves Copilot's calls to Copilot's own", async () => {
  const repo = committedRepo();
  const payload = { ...captured('copilot', 'pascal.PreToolUse.shell', repo.root), tool_input: { command: 'nope' } };
  expect(await repo.send('claude', payload, { env: OFF }).ended).toEqual({ status: 0, stdout: '', stderr: '' });
});

test("after a teammate's uninstall, the personal handler is silent in a new session", async () => {
  const repo = committedRepo();
  const env = { ...OFF, CLAUDE_PID: '1' };
  await repo.shell('claude', 'ls', { env, session: 'old' });
  for (const path of ['.claude/hooks', '.claude/settings.json', '.claude/hookc.PreToolUse.deny'])
    rmSync(repo.path(path), { recursive: true });
  expect(await repo.shell('claude', 'nope', { env: OFF, session: 'new' })).toMatchObject({
    status: 0,
    stdout: '',
    stderr: '',
  });
  expect((await repo.shell('claude', 'nope', { env, session: 'cleared' })).decision).toBe('deny');
});

test.each([CLI, 'lib/runtime/runtime.cjs'])('on an old Node, %s prints one line that names the version', (file) => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '18.20.4' }); require(require('path').resolve(${JSON.stringify(file)}))`;
  const { status, stdout, stderr } = spawnSync(process.execPath, ['-e', pretend], { encoding: 'utf8' });
  expect([status, stdout, stderr]).toEqual([
    1,
    '',
    expect.stringMatching(/^hookc needs Node 20\.19 .* Node 18\.20\.4\n$/),
  ]);
});
