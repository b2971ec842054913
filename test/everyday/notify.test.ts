import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { readLog } from '../../compiler/commands/log/read.ts';
import { desktopCommand } from '../../src/hooks/notify/channels.ts';
import { captured, startCall, stopCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { HookedRepo, ownHook } from './support.ts';

const PATIENCE_MS = 30_000;
const received = [];
const server = createServer(async (request, response) => {
  received.push({ ...(await json(request)), login: request.headers.authorization });
  if (request.url !== '/hang') response.writeHead(request.url === '/ok' ? 200 : 500).end();
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${server.address().port}`;
afterAll(() => server.close().closeAllConnections());

function repoWith(options, files = {}, name = 'shop') {
  const repo = new HookedRepo({ notify: { options } }, files, name).onPath('notify-send').onPath('osascript');
  // The server shares this thread, so nothing here can wait for the webhook.
  Object.assign(repo.env, { HOOKC_NOTIFY_URL: `${origin}/ok`, HOOKC_BACKGROUND: undefined });
  return repo;
}
const stop = (repo, host = 'claude', fields = {}) => repo.on(host, 'stop', { ...stopCall(host, repo.root), ...fields });

const logOf = (repo) => JSON.stringify(readLog(repo.root, `${repo.home}/.local/state/hookc`).records);

async function takeOne() {
  await vi.waitFor(() => expect(received).not.toEqual([]), PATIENCE_MS);
  expect(received).toHaveLength(1);
  return received.pop();
}

describe('the webhook', () => {
  const repo = repoWith({ channels: ['webhook'] });

  test.each(HOST_NAMES)("%s: says that the agent has finished, without the agent's words", async (host) => {
    expect(stop(repo, host).stdout).toBe('');
    const message = `${host} has finished`;
    expect(await takeOne()).toEqual({
      version: 1,
      status: 'finished',
      host,
      repo: 'shop',
      message,
      text: `shop: ${message}`,
    });
  });

  test.each([
    ['claude', 'Notification', 'Notification.permission_prompt', 'claude needs you'],
    ['copilot', 'notification', 'camel.notification.permission-prompt', 'copilot needs you'],
    ['codex', 'PermissionRequest', 'PermissionRequest.shell', 'codex needs you'],
    ['claude', 'StopFailure', 'StopFailure', 'claude stopped on an error'],
  ])('%s %s', async (host, event, name, message) => {
    expect(repo.fire(host, event, captured(host, name, repo.root)).stdout).toBe('');
    expect((await takeOne()).message).toBe(message);
  });

  test('keeps quiet about a refused stop, a subagent and routine notifications', async () => {
    const again = repoWith({}, ownHook('again', [{ id: 'once', event: 'stop', deny: 'Check your work.' }]));
    for (const host of HOST_NAMES) expect(stop(again, host).decision).toBe('deny');
    again.fire('copilot', 'agentStop', { ...captured('copilot', 'camel.agentStop.in-subagent', again.root) });
    again.fire('copilot', 'notification', captured('copilot', 'camel.notification.shell-completed', again.root));
    expect(again.handlers('copilot', 'permissionRequest')).toEqual([]);
    stop(again, 'codex', { stop_hook_active: true });
    expect((await takeOne()).message).toBe('codex has finished');
  });

  test("a URL's login is sent as Basic authentication", async () => {
    const env = { HOOKC_NOTIFY_URL: `${origin.replace('//', '//me:p%40ss%@')}/ok` };
    repo.on('claude', 'stop', stopCall('claude', repo.root), { env });
    expect((await takeOne()).login).toBe(`Basic ${btoa('me:p@ss%')}`);
  });

  test('a stop with tests that still fail needs attention', async () => {
    const tests = { options: { command: ['false'], rounds: 1 } };
    const failing = new HookedRepo({ notify: { options: { channels: ['webhook'] } }, 'require-passing-tests': tests });
    Object.assign(failing.env, { HOOKC_NOTIFY_URL: `${origin}/ok`, HOOKC_BACKGROUND: undefined });
    for (const stop_hook_active of [false, true]) stop(failing, 'claude', { stop_hook_active });
    expect(await takeOne()).toMatchObject({
      status: 'needs-attention',
      message: 'claude has stopped and needs attention',
    });
  });

  test('the agent does not wait for an answer', async () => {
    const slow = repoWith({ channels: ['webhook'] });
    slow.env.HOOKC_NOTIFY_URL = `${origin}/hang`;
    // The server shares this thread, so it can only hear from a process that outlives the hook.
    expect(stop(slow).stdout).toBe('');
    await takeOne();
    expect(logOf(slow)).toBe('[]');
  });

  test.each([
    [`${origin}/SECRET`, 'status 500'],
    ['SECRET is no URL', 'does not hold a URL'],
    [origin.replace('//', '//me:SECRET@'), 'status 500'],
  ])('a failure of %s is logged without the URL', async (url, words) => {
    const failing = repoWith({ channels: ['webhook'], urlVariable: 'CHAT' });
    failing.env.CHAT = url;
    stop(failing);
    await vi.waitFor(() => expect(logOf(failing)).toContain(words), PATIENCE_MS);
    expect(logOf(failing)).not.toContain('SECRET');
    received.length = 0;
  });
});

test.runIf(process.platform === 'linux')('no desktop and no webhook is one notice, and no error', () => {
  const repo = new HookedRepo({ notify: {} }).onPath('unused');
  symlinkSync(process.execPath, `${repo.home}/bin/node`);
  Object.assign(repo.env, { PATH: `${repo.home}/bin`, HOOKC_BACKGROUND: 'wait' });
  const start = () => repo.on('claude', 'session-start', startCall('claude', repo.root));
  expect(start().notice).toMatch(/notify-send.*HOOKC_NOTIFY_URL/);
  expect([start().stdout, stop(repo).stdout, logOf(repo)]).toEqual(['', '', '[]']);
  repo.onPath('notify-send', 'exit 1').env.DISPLAY = ':none';
  stop(repo);
  expect(logOf(repo)).toContain('notify-send failed');
});

test('details are redacted, and stay text on the desktop and in chat', async () => {
  const repo = repoWith({ details: true }, {}, '--help');
  stop(repo, 'claude', { last_assistant_message: '<!channel>\n$(id) token=hunter2' });
  expect((await takeOne()).text).toBe('--help: claude has finished: &lt;!channel&gt; $(id) token=[redacted]');
  await vi.waitFor(() => expect(repo.read(`${repo.home}/calls`)).toContain('\x01'), PATIENCE_MS);
  expect(repo.takeCalls()[0].slice(-3)).toEqual(['--', '--help', expect.stringContaining('$(id) token=[redacted]')]);
});

test.each(['darwin', 'win32'])('the script on %s does not depend on the text', (platform) => {
  const scriptFor = (text) => {
    const { argv, env = {} } = desktopCommand(platform, { repo: text, message: text });
    const end = argv.includes('--') ? argv.indexOf('--') : argv.length;
    expect([...argv.slice(end + 1), ...Object.values(env)]).toEqual([text, text]);
    return argv.slice(0, end);
  };
  expect(scriptFor(`" & 'x' $(y)`)).toEqual(scriptFor('plain'));
});

describe("the session's state", () => {
  const repo = repoWith({ channels: ['desktop'] }).commit();
  repo.env.HOOKC_BACKGROUND = 'wait';
  const shown = (fields) => {
    stop(repo, 'claude', fields);
    return repo.takeCalls().map((call) => call.slice(-2).join(': '));
  };

  test.each([
    [{ background_tasks: [{ type: 'subagent' }] }, []],
    [{ background_tasks: [{ type: 'shell' }] }, [expect.stringContaining('has paused')]],
    [{ session_crons: [{ id: 'c' }] }, [expect.stringContaining('has paused')]],
    [{ permission_mode: 'plan' }, ['shop: claude needs you']],
  ])('%j', (fields, expected) => expect(shown(fields)).toEqual(expected));

  test('a worktree is named beside its repo', () => {
    repo.git('worktree', 'add', '--quiet', '../fix');
    expect(shown({ cwd: repo.path('../fix') })).toEqual(['shop (fix): claude has finished']);
  });
});
