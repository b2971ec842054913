import { spawn } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { readCall, shellCall, writeCall } from '../support/payloads.ts';
import { optionalProgram } from '../support/programs.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { hasEnded, Session } from './support.ts';

const ZSH = optionalProgram('zsh');

const script = (body, head = '') => `import { context, deny } from 'hookc';\n${head}\nexport default ${body};\n`;
const HOOKS = {
  h: {
    rules: [
      { id: 'no', when: { command: 'nope' }, deny: 'No: {event.tool.command}' },
      { id: 'secret', when: [{ read: ['secrets/', '~/private'] }, { write: 'secrets/' }], deny: '{path} is closed.' },
      { id: 'word', when: { content: 'needle' }, warn: 'For {env.WHO}.' },
      { id: 'script', when: { command: 'scripted' }, script: 'look.js' },
      { id: 'check', when: { command: 'checked' }, require: ['sh', '-c', 'echo "$WHO $NODE_OPTIONS"; test -e flag'] },
      {
        id: 'slow',
        when: { command: 'slow' },
        require: ['sh', '-c', 'echo $$ >>pids; until [ -e go ]; do sleep 0.02; done; false'],
      },
      { id: 'later', when: { command: 'later' }, run: ['sh', '-c', 'sleep 1.5; touch done'], background: true },
    ],
    files: {
      'look.js': script(
        "(_, { hook }) => { console.log('noise'); return context(JSON.stringify(['v1', ++calls, process.env.WHO, process.cwd(), homedir(), readFileSync(`${hook}/data.txt`, 'utf8')])); }",
        "import { readFileSync } from 'node:fs'; import { homedir } from 'node:os'; let calls = 0;",
      ),
      'data.txt': 'one',
    },
  },
};
const FILES = { 'secrets/a': '', 'open/a': '', '../home/private': '', '../other-home/.keep': '' };
const open = () => new Session(HOOKS, FILES);

const waitForSlow = (repo, count = 1) =>
  vi.waitFor(() => expect(repo.read('pids').split('\n').length).toBeGreaterThan(count), 10_000);

describe.concurrent('the resident', () => {
  test('gives the reply of a one-shot process, while files, links, the environment and the rules change', async () => {
    const repo = open();
    await repo.withResident();
    const env = { XDG_STATE_HOME: `${repo.home}/.local/state` };
    const installed = (name, from, to) => () => {
      for (const [host, folder] of [
        ['claude', '.claude'],
        ['codex', '.codex'],
        ['copilot', '.github'],
      ]) {
        const path = `${folder}/hooks/hookc/${name.replace('HOST', host)}`;
        const text = repo.read(path);
        repo.write({ [path]: text.includes(from) ? text.replace(from, to) : text.replace(to, from) });
      }
    };
    const relink = (target) => () => {
      rmSync(repo.path('link'), { force: true });
      symlinkSync(target, repo.path('link'));
    };
    const set = (name, value) => () => Object.assign(env, { [name]: value });
    const changes = [
      relink('secrets'),
      relink('open'),
      () => (repo.has('flag') ? rmSync(repo.path('flag')) : repo.write({ flag: '' })),
      ...[undefined, `it's "$é"\n\\ \t\x1b`, ''].map((value) => set('WHO', value)),
      ...[undefined, 'h=warn'].map((value) => set('HOOKC_MODE', value)),
      ...[repo.home, repo.path('../other-home')].map((value) => set('HOME', value)),
      set('NODE_OPTIONS', '--no-warnings'),
      installed('HOST.policy', '"nope"', '"nada"'),
      installed('HOST.scripts.cjs', 'v1', 'v2'),
      installed('h/data.txt', 'one', 'two'),
    ];
    const calls = [
      ...[
        'nope é',
        'nada',
        'cat link/a',
        'scripted',
        'scripted; checked',
        `cat ${repo.home}/private`,
        'echo needle >a',
      ].map((command) => (host) => shellCall(host, repo.root, command)),
      (host) => readCall(host, repo.root, 'link/a'),
      (host) => writeCall(host, repo.root, 'a.txt', `${'é}\n'.repeat(40_000)}needle`),
    ];
    const step = fc.tuple(
      fc.constantFrom(...changes),
      fc.constantFrom(...changes),
      fc.constantFrom(...calls),
      fc.constantFrom(...HOST_NAMES),
      fc.constantFrom('.', 'open'),
    );
    const replies = new Set();
    const steps = fc.sample(step, { seed: Number(process.env.SEED ?? 13), numRuns: Number(process.env.SAMPLES ?? 40) });
    const before = repo.starts;
    for (const [first, second, call, host, cwd] of steps) {
      first();
      second();
      const served = await repo.send(host, call(host), { cwd, env }).ended;
      expect(served).toEqual(await repo.send(host, call(host), { cwd, env: { ...env, HOOKC_RESIDENT: 'off' } }).ended);
      replies.add(served.stdout);
    }
    // A large payload whose first piece happens to end like a whole one is left to a one-shot process.
    expect(repo.starts - before - steps.length).toBeLessThan(steps.length / 10);
    expect(replies.size).toBeGreaterThan(10);
  });

  test('never gives a call the reply of another, and takes each shell', async () => {
    const repo = open();
    await repo.withResident();
    const shells = [
      ['/bin/sh', '-c'],
      ['/bin/bash', '-c'],
      ['/bin/bash', '--posix', '-c'],
      ...(ZSH ? [[ZSH, '-c']] : []),
    ];
    const before = repo.starts;
    for (const shell of shells) expect((await repo.shell('codex', 'nope', { shell })).reason).toBe('[h/no] No: nope');
    expect(repo.starts).toBe(before);
    const lane = async (_, lane) => {
      for (let round = 0; round < 12; round++) {
        const command = `${round % 3 ? 'nope' : 'ls'} ${lane}-${round}`;
        const { reason } = await repo.shell('codex', command, { shell: shells[lane % shells.length] });
        expect(reason).toBe(round % 3 ? `[h/no] No: ${command}` : '');
      }
    };
    await Promise.all(Array.from({ length: 12 }, lane));
    expect(repo.starts - before).toBeLessThan(72);
  });

  test.each(['claude', 'codex'])('is replaced when it is wedged or dead, under the shell of %s', async (host) => {
    const repo = open();
    for (const signal of ['SIGSTOP', 'SIGKILL']) {
      const { pid } = await repo.withResident();
      process.kill(pid, signal);
      const large = writeCall(host, repo.root, 'secrets/a', 'x'.repeat(300_000));
      const replies = await Promise.all([repo.shell(host, 'nope'), repo.send(host, large).reply()]);
      expect(replies).toMatchObject(Array(2).fill({ status: 0, decision: 'deny', stderr: '' }));
      await hasEnded(pid);
    }
    await repo.withResident();
  });

  test('keeps a caller waiting for a slow rule, and serves others meanwhile', async () => {
    const repo = open();
    const { pid } = await repo.withResident();
    const slow = ['claude', 'codex'].map((host) => repo.shell(host, 'slow'));
    await waitForSlow(repo, 2);
    expect((await repo.shell('claude', 'nope')).decision).toBe('deny');
    await new Promise((resolve) => setTimeout(resolve, 3500));
    repo.write({ go: '' });
    expect(await Promise.all(slow)).toMatchObject([{ decision: 'deny' }, { decision: 'deny' }]);
    expect([repo.starts, repo.residents[0].pid]).toEqual([1, pid]);
  });

  test('may be killed in the middle of a call', async () => {
    const repo = open();
    const { pid } = await repo.withResident();
    const reply = repo.shell('claude', 'slow');
    await waitForSlow(repo);
    process.kill(pid, 'SIGKILL');
    repo.write({ go: '' });
    expect(await reply).toMatchObject({ status: 0, decision: 'deny' });
  });

  test('cancels the work of callers that were killed, and gets their channels back', async () => {
    const repo = open();
    await repo.withResident();
    const callers = Array.from({ length: 8 }, () => repo.send('claude', shellCall('claude', repo.root, 'slow')));
    await waitForSlow(repo, 8);
    for (const { child } of callers) process.kill(-child.pid, 'SIGKILL');
    for (const pid of repo.read('pids').trim().split('\n')) await hasEnded(pid);
    await vi.waitFor(async () => {
      const before = repo.starts;
      expect([(await repo.shell('claude', 'nope')).reason, repo.starts]).toEqual(['[h/no] No: nope', before]);
    }, 10_000);
  });

  test.each(['claude', 'codex'])('answers although stdin stays open, under the shell of %s', async (host) => {
    const repo = open();
    await repo.withResident();
    for (const payload of [
      shellCall(host, repo.root, 'nope'),
      writeCall(host, repo.root, 'secrets/a', 'x'.repeat(300_000)),
    ]) {
      const { child, reply } = repo.begin(host);
      child.stdin.write(JSON.stringify(payload));
      expect((await reply()).decision).toBe('deny');
    }
    expect(repo.starts).toBe(1);
  });

  test('keeps its channels in step after a large payload that is no JSON', async () => {
    const repo = open();
    await repo.withResident();
    const { child, reply } = repo.begin('claude');
    child.stdin.on('error', () => {}).end(`${'x'.repeat(100_000)}${'\0y'.repeat(100_000)}`);
    expect((await reply()).status).toBe(0);
    const before = repo.starts;
    expect([(await repo.shell('claude', 'nope')).reason, repo.starts]).toEqual(['[h/no] No: nope', before]);
  });

  test.each([2048, 2049, 67_584])('answers a payload of %i bytes on an open stdin', async (size) => {
    const repo = open();
    await repo.withResident();
    const payload = JSON.stringify(shellCall('codex', repo.root, 'nope #@'));
    const { child, reply } = repo.begin('codex');
    child.stdin.write(payload.replace('#@', '#'.padEnd(size - Buffer.byteLength(payload) + 2, 'x')));
    expect([(await reply()).decision, repo.starts]).toEqual(['deny', 1]);
  });

  test.each(['claude', 'codex'])('is started without the first call waiting, under the shell of %s', async (host) => {
    const repo = open();
    const stall = `[ "$2" = --start-resident ] && until [ -e "${repo.path('go')}" ]; do sleep 0.1; done`;
    repo.write({ '../bin/node': `#!/bin/sh\n${stall}\nexec "${process.execPath}" "$@"\n` });
    expect((await repo.shell(host, 'nope')).decision).toBe('deny');
    repo.write({ go: '' });
    await vi.waitFor(() => expect(repo.residents).toHaveLength(1), 20_000);
  });

  test('is not needed where it cannot start', async () => {
    const repo = open();
    repo.write({ '../bin/mkfifo': '#!/bin/sh\necho >>"$HOME/tries"; exit 1' });
    chmodSync(repo.path('../bin/mkfifo'), 0o755);
    await repo.shell('claude', 'ls');
    await vi.waitFor(() => expect(repo.has('../home/tries')).toBe(true), 10_000);
    for (const host of HOST_NAMES) expect((await repo.shell(host, 'nope')).decision).toBe('deny');
    expect([repo.residents, repo.read('../home/tries')]).toEqual([[], '\n']);
  });

  test('is private, keeps no payload on disk, shows in doctor, and ends on uninstall', async () => {
    const repo = open();
    const { pid, folder } = await repo.withResident();
    await repo.shell('claude', 'echo hunter2');
    const entries = readdirSync(folder, { withFileTypes: true });
    expect(statSync(folder).mode & 0o077).toBe(0);
    for (const { name } of entries.filter((entry) => entry.isFile() && !entry.name.endsWith('.lock')))
      expect(readFileSync(`${folder}/${name}`, 'utf8')).not.toContain('hunter2');
    expect(JSON.parse(repo.hookc('doctor', '--json').stdout).residents).toMatchObject({ on: true, running: [{ pid }] });
    expect(repo.hookc('doctor').stdout).toContain(`process ${pid}`);
    repo.hookc('uninstall');
    await hasEnded(pid);
    expect(repo.has('.git/hookc')).toBe(false);
  });

  test('ends with its host, once its background rules are done', async () => {
    const repo = open();
    const [program, args, where] = repo.spawning('claude', repo.launchers.claude);
    const host = spawn(
      '/bin/sh',
      ['-c', 'while read -r call; do echo "$call" | "$@"; echo; done', 'host', program, ...args],
      where,
    );
    const call = (command) =>
      new Promise((resolve) => {
        host.stdout.once('data', resolve);
        host.stdin.write(`${JSON.stringify(shellCall('claude', repo.root, command))}\n`);
      });
    await call('ls');
    await vi.waitFor(() => expect(repo.residents).toHaveLength(1), 20_000);
    const [{ pid, folder }] = repo.residents;
    await call('later');
    host.stdin.end();
    await hasEnded(pid);
    expect([repo.starts, repo.has('done'), repo.has(folder)]).toEqual([1, true, false]);
  });

  test('stays off with HOOKC_RESIDENT=off', async () => {
    const repo = open();
    mkdirSync(`${repo.home}/.local/state/hookc/residents`, { recursive: true });
    await repo.shell('claude', 'ls', { env: { HOOKC_RESIDENT: 'off' } });
    expect(readdirSync(`${repo.home}/.local/state/hookc/residents`)).toEqual([]);
  });
});
