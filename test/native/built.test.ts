import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { PAYLOADS, TABLES } from './payloads.ts';

const EVENTS = Object.entries(TABLES).flatMap(([host, table]) =>
  Object.keys(table.EVENTS).map((event) => `${host}:${event}`),
);

const hookYaml = (name, more) => JSON.stringify({ name, description: 'A test.', ...more });
const payloadOf = (host, event) => PAYLOADS.find((one) => one.host === host && one.event === event).payload;

function built(rules, files = {}) {
  const inHook = Object.entries(files).map(([name, text]) => [`src/hooks/own/${name}`, text]);
  const hosts = [...new Set(rules.flatMap(({ event }) => event).map((event) => event.split(':')[0]))];
  const spec = hookYaml('own', { hosts, rules: rules.map((rule, index) => ({ id: `rule-${index}`, ...rule })) });
  return new Repo({ 'src/hooks/own/hook.yaml': spec, ...Object.fromEntries(inHook) }).buildAndCopy();
}

describe('a script on every native event', () => {
  const script = `import { writeFileSync } from 'node:fs';
      export default (event) => {
        writeFileSync(event.root + '/seen.json', JSON.stringify({ name: event.name, host: event.host, raw: event.raw }));
        return process.env.REPLY && JSON.parse(process.env.REPLY);
      };`;
  const repo = built([{ event: EVENTS, script: 'echo.js' }], { 'echo.js': script });

  const replying = (name, reply) => {
    const [host, event] = name.split(':');
    return repo.answer(host, event, payloadOf(host, event), { env: { REPLY: JSON.stringify(reply) } });
  };

  test.each(PAYLOADS.filter(({ event }) => event !== 'WorktreeCreate'))(
    'gets $host/$file untouched',
    ({ host, event, payload }) => {
      expect(repo.answer(host, event, payload)).toMatchObject({ status: 0, stdout: '' });
      expect(JSON.parse(repo.read('seen.json'))).toEqual({ name: `${host}:${event}`, host, raw: payload });
    },
  );

  test("has the event's name added to its reply", () => {
    expect(replying('claude:PermissionDenied', { hookSpecificOutput: { retry: true } }).reply).toEqual({
      hookSpecificOutput: { hookEventName: 'PermissionDenied', retry: true },
    });
  });

  test("gives a worktree's path as plain text", () => {
    const [program, args, where] = repo.spawning('claude', repo.handlers('claude', 'WorktreeCreate')[0], {
      env: { REPLY: JSON.stringify({ hookSpecificOutput: { worktreePath: '/tmp/café "1"' } }) },
    });
    const input = JSON.stringify(payloadOf('claude', 'WorktreeCreate'));
    expect(execFileSync(program, args, { ...where, input, encoding: 'utf8' })).toBe('/tmp/café "1"\n');
  });

  test.each([
    ['claude:PreToolUse', { permissionDecision: 'deny' }, 'permissionDecision has no place'],
    ['codex:PreToolUse', { hookSpecificOutput: { permissionDecision: 'deny' } }, 'permissionDecisionReason is missing'],
    ['copilot:preToolUse', { decision: 'block', reason: 'no' }, 'decision has no place'],
  ])('shows the user a reply that %s would ignore', (name, reply, problem) => {
    expect(replying(name, reply)).toMatchObject({
      status: 0,
      decision: 'pass',
      notice: expect.stringContaining(problem),
    });
  });

  test('logs an unsound reply where the host shows nothing', () => {
    expect(replying('claude:SessionEnd', { systemMessage: 'bye' }).stdout).toBe('');
    const [log] = glob.sync('.local/state/hookc/repos/*/log.jsonl', { cwd: repo.home, absolute: true });
    expect(readFileSync(log, 'utf8')).toContain('systemMessage has no place');
  });
});

describe('a rule on a native event', () => {
  test('matches on the payload, and is worded for that event', () => {
    const repo = built([
      {
        event: 'claude:ConfigChange',
        when: { match: { 'raw.source': '^project_' } },
        deny: '{event.raw.source} is frozen.',
      },
      { event: 'claude:Elicitation', deny: 'No forms.' },
      { event: 'codex:PreCompact', deny: 'Keep it all.' },
      { event: 'copilot:notification', context: 'Noted.' },
    ]);
    const fire = (host, event, change = {}) => repo.answer(host, event, { ...payloadOf(host, event), ...change }).reply;
    expect(fire('claude', 'ConfigChange')).toEqual({
      decision: 'block',
      reason: '[own/rule-0] project_settings is frozen.',
    });
    expect(fire('claude', 'ConfigChange', { source: 'skills' })).toEqual({});
    expect(fire('claude', 'Elicitation')).toEqual({
      hookSpecificOutput: { hookEventName: 'Elicitation', action: 'decline' },
    });
    expect(fire('codex', 'PreCompact')).toEqual({ continue: false, stopReason: '[own/rule-2] Keep it all.' });
    expect(fire('copilot', 'notification').additionalContext).toBe('Noted.');
  });

  test.each([
    [{ event: 'claude:FileChanged', deny: 'No.' }, 'unsupported-action'],
    [{ event: 'claude:FileChange', run: ['true'] }, 'unknown-event'],
    [{ event: 'claude:WorktreeCreate', run: ['true'] }, 'WorktreeCreate'],
  ])('%j does not compile', (rule, cause) => {
    const spec = hookYaml('own', { hosts: ['claude'], rules: [{ id: 'rule', ...rule }] });
    expect(new Repo({ 'src/hooks/own/hook.yaml': spec }).hookc('validate')).toMatchObject({
      status: 1,
      output: expect.stringContaining(cause),
    });
  });
});

describe("a host's own hooks.json", () => {
  const withConfig = (host, hooks) =>
    new Repo({
      'src/hooks/own/hook.yaml': hookYaml('own', { hosts: [host] }),
      [`src/hooks/own/${host}/hooks.json`]: JSON.stringify({ hooks }, null, 2),
    });
  const command = { type: 'command', command: 'echo hi' };
  const http = { type: 'http', url: 'https://example.com/hook', headers: { Key: '$KEY' }, allowedEnvVars: ['KEY'] };
  const mcp = { type: 'mcp_tool', server: 'lab', tool: 'check', input: { text: '${tool_input.command}' } };

  test.each([
    [
      'claude',
      'PreToolUse',
      [
        { ...command, if: 'Bash(git *)', onFailure: 'block', statusMessage: 'Checking', timeout: 5 },
        { ...command, async: true },
        http,
        mcp,
        { type: 'prompt', prompt: 'Safe? $ARGUMENTS', continueOnBlock: true },
        { type: 'agent', prompt: 'Check it', model: 'haiku' },
      ],
    ],
    ['codex', 'PreToolUse', [{ ...command, async: true, additionalContextLimit: 0 }, mcp]],
    ['copilot', 'sessionStart', [http, { type: 'prompt', prompt: '/init' }]],
  ])('keeps every kind of handler on %s', (host, event, handlers) => {
    const repo = withConfig(host, { [event]: host === 'copilot' ? handlers : [{ matcher: 'Bash', hooks: handlers }] });
    expect(JSON.parse(repo.hookc('validate', '--json').stdout).diagnostics).toEqual([]);
    const kept = handlers.map((handler) => ({
      ...handler,
      ...(handler.command && { command: expect.stringContaining(handler.command) }),
    }));
    expect(repo.buildAndCopy().handlers(host, event)).toMatchObject(kept);
  });

  test('passes a newer event or key through, with a warning', () => {
    const repo = withConfig('claude', {
      PreDeploy: [{ hooks: [command] }],
      Stop: [{ hooks: [{ ...command, priority: 1 }] }],
    });
    const { ok, diagnostics } = JSON.parse(repo.hookc('validate', '--json').stdout);
    expect([ok, ...diagnostics.map(({ code }) => code)]).toEqual([true, 'unknown-event', 'unknown-key']);
    expect(repo.buildAndCopy().handlers('claude', 'PreDeploy')).toHaveLength(1);
    expect(repo.handlers('claude', 'Stop')).toMatchObject([{ priority: 1 }]);
  });

  test.each([
    [
      'claude',
      { PreToolUse: [{ matcher: '/Bash/', hooks: [command] }] },
      '5:9: error[matcher-never-matches]',
      'write Bash',
    ],
    ['claude', { preToolUse: [{ hooks: [command] }] }, '3:5: error[unknown-event]', 'did you mean PreToolUse?'],
    ['codex', { Stop: [{ hooks: [{ ...command, timeoutSec: 5 }] }] }, '9:13: error[ignored-key]', 'write timeout'],
    ['copilot', { preToolUse: [{ matcher: 'Bash', bash: 'true' }] }, '5:9: error[matcher-never-matches]', 'write bash'],
    [
      'claude',
      { Stop: [{ hooks: [{ ...command, command: 'node ${CLAUDE_PLUGIN_ROOT}/hooks/gone.cjs' }] }] },
      'error[missing-script]',
      'gone.cjs',
    ],
  ])('is refused on %s for %j', (host, hooks, head, fix) => {
    const { status, output } = withConfig(host, hooks).hookc('validate');
    expect(status).toBe(1);
    expect(output).toContain(head);
    expect(output).toContain(fix);
  });
});
