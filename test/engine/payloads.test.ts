import { readdirSync } from 'node:fs';
import { Ajv } from 'ajv';
import { describe, expect, test } from 'vitest';
import eventSchema from '../../schemas/event.schema.json';
import { quickAgentIn, repoWith } from '../support/hooks.ts';
import { captured } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';

const EVENTS = eventSchema.allOf.map((branch) => branch.if.properties.name.const);
const isEvent = new Ajv({ strict: false }).compile(eventSchema);

const repo = repoWith({
  h: {
    rules: [{ event: EVENTS, script: 'keep.js' }],
    files: {
      'keep.js': "export default (event) => { require('fs').writeFileSync(process.env.OUT, JSON.stringify(event)); };",
    },
  },
});

const CAMEL = { Stop: 'agentStop', UserPromptSubmit: 'userPromptSubmitted' };
let firings = 0;

/** The neutral event that a script gets for a captured payload; null when the payload is not that event. */
function eventFor(host, name, change = {}) {
  const own = name.replace(/^(camel|pascal)\./, '').split('.')[0];
  const hostEvent = host === 'copilot' ? (CAMEL[own] ?? own[0].toLowerCase() + own.slice(1)) : own;
  if (repo.handlers(host, hostEvent).length === 0) return undefined;
  const out = `event-${firings++}.json`;
  const result = repo.answer(
    host,
    hostEvent,
    { ...captured(host, name, repo.root), ...change },
    { env: { OUT: repo.path(out) } },
  );
  expect(result).toMatchObject({ status: 0, stdout: '' });
  return repo.has(out) ? JSON.parse(repo.read(out)) : null;
}

const NOT_THE_EVENT = /(Submit|Submitted|agentStop|\.Stop)\.in-subagent|task-notification|\.internal/;
const KINDS = {
  shell: /bash|shell|monitor|codex.*(read|search)/i,
  write: /create|edit|write|patch|move|delete/i,
  read: /read|image/i,
  search: /grep|glob|rg/i,
  fetch: /fetch/i,
  mcp: /mcp/,
  agent: /agent/i,
};

test.each(HOST_NAMES)('every captured payload of %s gives an event that fits the public schema', (host) => {
  const names = readdirSync(`test/fixtures/payloads/${host}`).map((file) => file.replace('.json', ''));
  const events = names.map((name) => [name, eventFor(host, name)]).filter(([, event]) => event !== undefined);
  expect(events.length).toBeGreaterThan(40);
  for (const [name, event] of events) {
    expect(event === null, name).toBe(NOT_THE_EVENT.test(name));
    if (!event) continue;
    expect(isEvent(event), `${name} ${JSON.stringify(isEvent.errors)}`).toBe(true);
    expect(event).toMatchObject({ host, root: repo.root, sessionId: expect.stringMatching(/-/) });
    const [, detail] = /(?:ToolUse|Request)\.(.*)/.exec(name) ?? [];
    if (detail && detail !== 'Skill') expect(`${host} ${detail}`, name).toMatch(KINDS[event.tool.kind]);
  }
});

describe('a patch of several files', () => {
  const touched = ({ tool }) =>
    tool.files.map(({ path, removed }) => `${path.slice(repo.root.length + 1)}${removed ? ' removed' : ''}`).sort();
  const patch = captured('copilot', 'camel.preToolUse.patch-multi').toolArgs;

  test.each([
    ['as text', 'copilot', 'camel.preToolUse.patch-multi', {}],
    ['under a Pascal key', 'copilot', 'pascal.PreToolUse.patch-multi', {}],
    ['as the JSON of that text', 'copilot', 'camel.preToolUse.patch-multi', { toolArgs: JSON.stringify(patch) }],
    [
      'from VS Code',
      'copilot',
      'pascal.PreToolUse.patch-multi',
      { tool_name: 'apply_patch', tool_input: { input: patch } },
    ],
    ['on Codex', 'codex', 'PreToolUse.patch-multi', { tool_input: { command: patch } }],
  ])('%s', (_, host, name, change) => {
    expect(touched(eventFor(host, name, change))).toEqual(['k.txt', 'm.txt removed', 'moved.txt', 'new.txt']);
  });
});

test("Copilot's arguments may be a JSON string, and VS Code has tools of its own", () => {
  expect(eventFor('copilot', 'camel.preToolUse.shell', { toolArgs: '{"command":"ls"}' }).tool.command).toBe('ls');
  const edits = {
    replacements: [
      { filePath: '/a', newString: '1' },
      { filePath: '/b', newString: '2' },
    ],
  };
  expect(
    eventFor('copilot', 'pascal.PreToolUse.edit', { tool_name: 'multi_replace_string_in_file', tool_input: edits }).tool
      .files,
  ).toEqual([
    { access: 'write', path: '/a', content: '1' },
    { access: 'write', path: '/b', content: '2' },
  ]);
});

test.each([
  ['claude', 'PostToolUse.Bash', true],
  ['claude', 'PostToolUseFailure', false],
  ['codex', 'PostToolUse.shell-exit-3', null],
  ['codex', 'PostToolUse.edit', true],
  ['copilot', 'camel.postToolUse.shell', true],
  ['copilot', 'camel.postToolUse.shell-nonzero', false],
  ['copilot', 'camel.postToolUseFailure.read', false],
])('ok on %s %s is %s', (host, name, ok) => {
  expect(eventFor(host, name)).toMatchObject({ name: 'after-tool', ok });
});

test.each([
  [{}, { planMode: false, waitingFor: 'nothing' }],
  [
    { permission_mode: 'plan', background_tasks: null },
    { planMode: true, waitingFor: 'nothing' },
  ],
  [{ background_tasks: [{ type: 'shell' }, { type: 'subagent' }] }, { waitingFor: 'subagent' }],
  [{ background_tasks: [{ type: 'monitor' }], session_crons: [{ id: 'c' }] }, { waitingFor: 'task' }],
  [{ session_crons: [{ id: 'c' }] }, { waitingFor: 'schedule' }],
])('a stop with %j has %j', (change, fields) => {
  expect(eventFor('claude', 'Stop', change)).toMatchObject(fields);
});

describe("Cursor, running Claude Code's files", () => {
  const rules = [
    { when: { command: 'nope' }, deny: 'No.' },
    { when: { command: 'maybe' }, ask: 'Sure?' },
    { event: 'stop', deny: 'Go on.' },
  ];
  const guarded = repoWith({ g: { onError: 'deny', rules } });
  const agent = quickAgentIn(guarded, 'claude');
  const payload = (fields) =>
    `\ufeff${JSON.stringify({ cursor_version: '3.27.22', conversation_id: 'c', workspace_roots: [guarded.root], cwd: '', ...fields })}`;
  const shell = (command) =>
    agent.fire(
      'before-tool',
      payload({ hook_event_name: 'preToolUse', tool_name: 'Shell', tool_input: { command, cwd: '' } }),
    );

  test('a guard denies, also where it would ask, and is otherwise silent', () => {
    expect([shell('nope').decision, shell('maybe').decision, shell('ls').stdout]).toEqual(['deny', 'deny', '']);
  });

  test('a stop is refused once, and never without a count', () => {
    const decisions = [0, 1, undefined].map(
      (loop_count) => agent.fire('stop', payload({ status: 'completed', loop_count })).decision,
    );
    expect(decisions).toEqual(['deny', 'pass', 'pass']);
  });
});
