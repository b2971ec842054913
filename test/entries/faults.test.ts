import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { agentIn, repoWith } from '../support/hooks.ts';
import { HOST_EVENTS, shellCall, writeCall } from '../support/payloads.ts';
import { HOST_NAMES, readReply } from '../support/repo.ts';

const GUARD = { id: 'guard', when: { command: 'nope' }, deny: 'No.' };
const STOP = { id: 'stop', event: 'stop', script: 'throws.js' };
const THROWS = { 'throws.js': "export default () => { throw new Error('boom'); };" };

const logFile = (repo) => {
  const folder = `${repo.home}/.local/state/hookc/repos`;
  return `${folder}/${readdirSync(folder)[0]}/log.jsonl`;
};
const logOf = (repo) =>
  readFileSync(logFile(repo), 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Starts a handler and lets `feed` write its stdin. */
function fireSlowly(repo, host, feed, options) {
  const child = spawn(...repo.spawning(host, repo.handlers(host, HOST_EVENTS['before-tool'][host])[0], options));
  let stdout = '';
  child.stdout.on('data', (chunk) => {
    stdout += chunk;
  });
  feed(child.stdin.on('error', () => {}));
  return new Promise((resolve) =>
    child.on('exit', (status) =>
      child.stdout.closed ? resolve({ status, stdout }) : child.stdout.on('close', () => resolve({ status, stdout })),
    ),
  ).then(readReply);
}

describe.each(['allow', 'deny'])('with onError: %s', (onError) => {
  const make = () =>
    repoWith({
      h: { onError, rules: [GUARD, { when: { command: 'throws' }, script: 'throws.js' }, STOP], files: THROWS },
    });
  const repo = make();
  const expected = { status: 0, decision: onError === 'deny' ? 'deny' : 'pass' };
  const isShown = ({ notice, reason }, words) => expect(notice + reason).toContain(words);

  describe.each(HOST_NAMES)('%s', (host) => {
    test.each(['', '{', '[]', 'null', '{}', '\0\xff', '{"tool_name":"Bash","toolName":"bash","cwd":"/tmp"}'])(
      'the payload %j',
      (payload) => {
        const result = agentIn(repo, host).fire('before-tool', payload);
        expect(result).toMatchObject(expected);
        isShown(result, 'This hook failed');
        expect(logOf(repo).at(-1)).toMatchObject({ host, decision: 'error' });
      },
    );

    test('a script that throws, and never a refused stop', () => {
      expect(agentIn(repo, host).shell('throws')).toMatchObject(expected);
      expect(agentIn(repo, host).stop()).toMatchObject({
        status: 0,
        decision: 'pass',
        notice: expect.stringContaining('boom'),
      });
    });

    test('no Node', () => {
      const agent = agentIn(repo, host, { env: { PATH: '/nowhere' } });
      expect(agent.shell('ls')).toMatchObject(expected);
      isShown(agent.shell('ls'), 'could not start');
      expect(agent.stop()).toMatchObject({ status: 0, decision: 'pass' });
      expect(repo.has(`${repo.home}/.local/state/hookc/cannot-start.${host}.${HOST_EVENTS.stop[host]}`)).toBe(true);
    });
  });

  test('an emptied runtime.cjs', () => {
    const result = agentIn(make().write({ '.codex/hooks/hookc/runtime.cjs': '' }), 'codex').shell('ls');
    expect(result).toMatchObject(expected);
    isShown(result, 'could not start');
  });

  test.each(['run.sh', 'runtime.cjs', 'codex.policy', 'codex.scripts.cjs', '.'])('a missing %s', (file) => {
    const broken = make();
    rmSync(broken.path(`.codex/hooks/hookc/${file}`), { recursive: true });
    const result = agentIn(broken, 'codex').shell('ls');
    expect(result).toMatchObject(expected);
    isShown(result, 'hook');
  });
});

describe.each(['claude', 'codex'])('stdin under the shell of %s', (host) => {
  const repo = repoWith({ h: { rules: [GUARD, { when: { content: 'needle' }, deny: 'No.' }] } });
  const denied = JSON.stringify(shellCall(host, repo.root, 'nope é'));

  test('a BOM, indentation or CRLF changes nothing', () => {
    const pretty = JSON.stringify(JSON.parse(denied), null, 2).replaceAll('\n', '\r\n');
    for (const payload of [`\ufeff${denied}`, pretty])
      expect(agentIn(repo, host).fire('before-tool', payload).decision).toBe('deny');
  });

  test('it may arrive in pieces, split inside a letter', async () => {
    const bytes = Buffer.from(denied);
    const cut = bytes.indexOf('é') + 1;
    const result = await fireSlowly(repo, host, async (stdin) => {
      for (const piece of [bytes.subarray(0, 5), bytes.subarray(5, cut), bytes.subarray(cut)])
        await sleep(60, stdin.write(piece));
      stdin.end();
    });
    expect(result.decision).toBe('deny');
  });

  test('it may never close, whatever its size', async () => {
    const large = JSON.stringify(writeCall(host, repo.root, 'a.txt', `${'é'.repeat(300_000)}needle`));
    for (const payload of [denied, large])
      expect((await fireSlowly(repo, host, (stdin) => stdin.write(payload))).decision).toBe('deny');
  });

  test('it may be non-blocking, and late', async () => {
    const unblock = `${process.execPath} -e "process.stdin.pause(); process.kill(process.pid, 'SIGKILL')"`;
    const shell = ['/bin/sh', '-c', `${unblock}; exec ${host === 'claude' ? 'sh' : 'bash'} -c "$0"`];
    expect(
      (await fireSlowly(repo, host, (stdin) => sleep(600).then(() => stdin.end(denied)), { shell })).decision,
    ).toBe('deny');
  });

  test('past the limit it is denied, under a cap on memory', () => {
    const agent = agentIn(repo, host, { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
    expect(agent.write('a.txt', 'x'.repeat(65 << 20))).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('64 MB'),
    });
  });
});

describe("no hook's fault voids another's denial", () => {
  const FAULTS = {
    logs: "() => { console.log('noise'); process.stdout.write('{'); }",
    raw: "() => { require('fs').writeSync(1, 'noise'); }",
    exits: '() => process.exit(0)',
    spins: '() => { for (;;); }',
    waits: '() => new Promise(() => setInterval(() => {}, 100))',
    spinsLater: 'async () => { await 0; for (;;); }',
    mutates: "(event) => { event.tool.command = ''; }",
    garbage: '() => 42',
  };
  const files = Object.fromEntries(
    Object.entries(FAULTS).map(([name, body]) => [`${name}.js`, `export default ${body};`]),
  );
  const repo = repoWith({
    a: {
      timeout: 1,
      rules: [
        ...Object.keys(FAULTS).map((name) => ({ when: { command: name }, script: `${name}.js` })),
        { when: { match: { 'tool.command': '(a+)+!$' } }, deny: 'Slow.' },
      ],
      files,
    },
    z: { rules: [{ when: { command: 'nope' }, require: ['node', '-e', 'process.exit(1)'] }] },
  });
  const agent = agentIn(repo, 'claude');

  test.each([...Object.keys(FAULTS), 'a'.repeat(60)])('%s', (name) => {
    expect(agent.shell(`${name}; nope`)).toMatchObject({
      status: 0,
      decision: 'deny',
      reason: expect.stringContaining('[z/r0]'),
    });
    const alone = agent.shell(name);
    expect(alone).toMatchObject({ status: 0, decision: 'pass' });
    expect(alone.notice.includes('This hook failed')).toBe(!['logs', 'raw', 'mutates'].includes(name));
  });
});

test('a command that hangs is ended with its children; one that leaves a child behind does not hold the answer', async () => {
  const rules = [
    { when: { command: 'hangs' }, timeout: 1, require: ['sh', '-c', 'sleep 300 & echo $! >pid; wait'] },
    { when: { command: 'leaves' }, require: ['sh', '-c', 'sleep 300 & echo $! >pid; echo why; exit 1'] },
  ];
  const repo = repoWith({ h: { rules } });
  const isRunning = () => repo.has(`/proc/${repo.read('pid').trim()}/fd/1`);
  expect(agentIn(repo, 'codex').shell('hangs').notice).toContain('timed out after 1 s');
  await vi.waitFor(() => expect(isRunning()).toBe(false));
  expect(agentIn(repo, 'codex').shell('leaves').reason).toContain('why');
  process.kill(Number(repo.read('pid')));
});

describe('the state folder', () => {
  const hooks = { h: { rules: [GUARD, { event: 'stop', require: ['false'] }] } };

  test('may be impossible to write: guards still deny, and a stop still ends', () => {
    const agent = agentIn(repoWith(hooks), 'codex', { env: { HOME: '/dev/null' } });
    expect([agent.shell('nope'), agent.stop(false), agent.stop(true)].map(({ decision }) => decision)).toEqual([
      'deny',
      'deny',
      'pass',
    ]);
  });

  test.runIf(process.platform === 'linux')('may be on a full disk', () => {
    const repo = repoWith(hooks);
    agentIn(repo, 'codex').shell('nope');
    rmSync(logFile(repo));
    mkdirSync(dirname(logFile(repo)), { recursive: true });
    symlinkSync('/dev/full', logFile(repo));
    expect(agentIn(repo, 'codex').shell('nope').decision).toBe('deny');
  });

  test('serves 50 calls at once, with a whole line for each and no secret', async () => {
    const repo = repoWith(hooks);
    const token = `ghp_${'a'.repeat(36)}`;
    const payload = JSON.stringify(shellCall('codex', repo.root, `nope ${token}`));
    const results = await Promise.all(
      Array.from({ length: 50 }, () => fireSlowly(repo, 'codex', (stdin) => stdin.end(payload))),
    );
    expect(results.map(({ decision }) => decision)).toEqual(Array(50).fill('deny'));
    expect(logOf(repo).map(({ subject }) => subject)).toEqual(Array(50).fill('nope [redacted]'));
  });
});
