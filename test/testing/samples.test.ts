import { describe, expect, test } from 'vitest';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { sampleFor, samplesOf } from '../../compiler/hosts/kit/samples.ts';
import { EVENT_NAMES } from '../../compiler/model/event.ts';
import { captured } from '../support/payloads.ts';

const place = { root: '/repo', home: '/home/user' };
const hostNamed = (name) => HOSTS.find((host) => host.name === name);

/** Each field's dotted path and type. */
const fieldsOf = (value, at = '') =>
  Object.entries(value).flatMap(([key, inner]) =>
    inner?.constructor === Object ? fieldsOf(inner, `${at}${key}.`) : `${at}${key}: ${typeof inner}`,
  );

const after = (input) => ({ ...input, event: 'after-tool' });
const mcp = { mcp: 'demo/echo', input: { text: 'hi' } };

describe('a sample has only fields that the real host sends', () => {
  test.each([
    [{ shell: 'ls' }, 'PreToolUse.Bash', 'PreToolUse.shell', 'preToolUse.shell'],
    [{ read: 'a' }, 'PreToolUse.Read', 'PreToolUse.read', 'preToolUse.read'],
    [{ write: 'a' }, 'PreToolUse.Write', 'PreToolUse.create', 'preToolUse.create'],
    [{ search: 'a' }, 'PreToolUse.Grep', 'PreToolUse.search', 'preToolUse.grep'],
    [{ fetch: 'a' }, 'PreToolUse.WebFetch', 'PreToolUse.web-fetch-via-shell', 'preToolUse.web-fetch'],
    [{ agent: 'a' }, 'PreToolUse.Agent', 'PreToolUse.subagent', 'preToolUse.subagent'],
    [mcp, 'PreToolUse.mcp', 'PreToolUse.mcp', 'preToolUse.mcp'],
    [after({ shell: 'ls' }), 'PostToolUse.Bash', 'PostToolUse.shell', 'postToolUse.shell'],
    [after({ write: 'a' }), 'PostToolUse.Write', 'PostToolUse.create', 'postToolUse.create'],
    [after(mcp), 'PostToolUse.mcp', 'PostToolUse.mcp', 'postToolUse.mcp'],
    [{ prompt: 'a' }, 'UserPromptSubmit', 'UserPromptSubmit', 'userPromptSubmitted'],
    [{ event: 'session-start' }, 'SessionStart.startup', 'SessionStart', 'sessionStart'],
    [{ event: 'stop' }, 'Stop', 'Stop', 'agentStop'],
    [{ event: 'subagent-start' }, 'SubagentStart', 'SubagentStart', 'subagentStart'],
    [{ event: 'subagent-stop' }, 'SubagentStop', 'SubagentStop', 'subagentStop'],
    [{ event: 'before-compact' }, 'PreCompact', 'PreCompact', 'preCompact'],
    [{ event: 'session-end' }, 'SessionEnd', 'SessionEnd', 'sessionEnd'],
  ])('%j', async (input, claude, codex, copilot) => {
    for (const [name, file] of Object.entries({ claude, codex, copilot: `camel.${copilot}` })) {
      const { event, payload } = await sampleFor(hostNamed(name), input, place);
      expect(file.split('.')).toContain(event);
      expect(fieldsOf(captured(name, file)), name).toEqual(expect.arrayContaining(fieldsOf(payload)));
    }
  });

  test("under Copilot's Pascal keys too", async () => {
    const copilot = hostNamed('copilot');
    const sample = await sampleFor(copilot, after({ write: 'a' }), place);
    const { payload } = (await samplesOf(copilot)).deliver(sample, 'PostToolUse', 'Write');
    const real = captured('copilot', 'pascal.PostToolUse.create');
    expect(fieldsOf(payload).sort()).toEqual(fieldsOf(real).sort());
    expect(payload.tool_name).toBe(real.tool_name);
  });
});

describe.each(HOSTS)('$name', (host) => {
  test.each(EVENT_NAMES)('the codec reads the sample of %s as that event', async (event) => {
    const sample = await sampleFor(host, { event }, place);
    expect(Object.keys(host.codec.capabilities[event])).toContain(sample.event);
    expect(host.codec.decode(event, sample.payload, { cwd: '/repo', home: place.home })).toBeDefined();
  });

  test.each(['before-tool', 'permission-request'])('written text survives on %s', async (event) => {
    const content = 'one\n\n*** Add File: other\n';
    const { payload } = await sampleFor(host, { event, write: "~/it's é.txt", content }, place);
    expect(host.codec.decode(event, payload, { cwd: '/repo', home: place.home }).tool.files).toMatchObject([
      { access: 'write', path: "/home/user/it's é.txt", content },
    ]);
  });
});

const denial = { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'no' };
const json = (value) => ({ stdout: JSON.stringify(value) });
const both = JSON.stringify({ ...denial, hookSpecificOutput: denial });

test.each([
  ['no output', { stdout: '' }, 'pass', 'pass', 'pass'],
  ['a nested denial', json({ hookSpecificOutput: denial }), 'deny', 'deny', 'pass'],
  ['a top-level denial', json(denial), 'pass', 'pass', 'deny'],
  ['both at once', { stdout: both }, 'deny', 'pass', 'deny'],
  ['a log line first', { stdout: `checking\n${both}` }, 'pass', 'pass', 'pass'],
  ['a BOM first', { stdout: `\ufeff${json({ hookSpecificOutput: denial }).stdout}` }, 'deny', 'pass', 'pass'],
  ['a null field', json({ systemMessage: null, hookSpecificOutput: denial }), 'pass', 'deny', 'pass'],
  ['the wrong event', json({ hookSpecificOutput: { ...denial, hookEventName: 'Stop' } }), 'pass', 'pass', 'pass'],
  ['a question', json({ hookSpecificOutput: { ...denial, permissionDecision: 'ask' } }), 'ask', 'pass', 'pass'],
  ['exit 2 with a reason', { stdout: '', stderr: 'no', code: 2 }, 'deny', 'deny', 'deny'],
  ['exit 2 without', { stdout: '', code: 2 }, 'deny', 'pass', 'deny'],
  ['a crash', { stdout: '', code: 1 }, 'pass', 'pass', 'deny'],
])('before a tool call, %s means what it does on each host', async (_, output, claude, codex, copilot) => {
  for (const [name, verdict] of Object.entries({ claude, codex, copilot })) {
    const sample = await sampleFor(hostNamed(name), { shell: 'ls' }, place);
    expect((await samplesOf(hostNamed(name))).react(sample, output).verdict, name).toBe(verdict);
  }
});
