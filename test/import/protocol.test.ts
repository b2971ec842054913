import { describe, expect, it } from 'vitest';
import { ok } from '../install/tree.ts';
import { captured, HOST_EVENTS, promptCall, shellCall, startCall, stopCall, writeCall } from '../support/payloads.ts';
import { HOST_NAMES, Repo } from '../support/repo.ts';

/** Records its payloads, and answers as the variables OUT, ERR and CODE say. */
const SCRIPT = `#!/bin/sh
{ cat; echo; } >> "$CLAUDE_PROJECT_DIR/seen"
printf %s "$OUT"; printf %s "$ERR" >&2; exit "\${CODE:-0}"
`;

function install(matcher) {
  const rule = (event) => ({
    id: event,
    event,
    run: ['{hook}/old.sh'],
    protocol: 'claude',
    matcher: event.endsWith('tool') ? matcher : undefined,
  });
  const repo = new Repo({
    'src/hooks/old/old.sh': SCRIPT,
    'src/hooks/old/hook.yaml': JSON.stringify({
      name: 'old',
      description: 'Old.',
      rules: Object.keys(HOST_EVENTS).map(rule),
    }),
  });
  ok(repo, 'install');
  const fire = (host, event, payload, env) => {
    const answer = repo.write({ seen: '' }).answer(host, HOST_EVENTS[event][host], payload, { env });
    return {
      ...answer,
      seen: repo
        .read('seen')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line)),
    };
  };
  return { root: repo.root, fire };
}

const specific = (hookEventName, fields) => ({
  OUT: JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } }),
});

describe.each(HOST_NAMES)("a command in Claude Code's protocol, on %s", (host) => {
  const { root, fire } = install('Bash|Edit|Write');
  const shell = shellCall(host, root, 'make all');

  it('gets the payloads that it knows', () => {
    expect(fire(host, 'before-tool', shell).seen).toMatchObject([
      {
        hook_event_name: 'PreToolUse',
        cwd: root,
        session_id: expect.any(String),
        tool_name: 'Bash',
        tool_input: { command: 'make all' },
      },
    ]);
    expect(fire(host, 'before-tool', writeCall(host, root, `${root}/a b.txt`, 'é\n')).seen).toMatchObject([
      { tool_name: 'Write', tool_input: { file_path: `${root}/a b.txt`, content: 'é\n' } },
    ]);
    expect(fire(host, 'session-start', startCall(host, root)).seen).toMatchObject([{ source: 'startup' }]);
    expect(fire(host, 'prompt', promptCall(host, root, 'Hi')).seen).toMatchObject([{ prompt: 'Hi' }]);
    expect(fire(host, 'stop', stopCall(host, root, true)).seen).toMatchObject([
      { hook_event_name: 'Stop', stop_hook_active: true },
    ]);
  });

  it.each([
    ['exit 2', { CODE: '2', ERR: 'Not that.' }],
    ['a JSON denial', specific('PreToolUse', { permissionDecision: 'deny', permissionDecisionReason: 'Not that.' })],
    ['the older JSON block, even with exit 1', { CODE: '1', OUT: '{"decision":"block","reason":"Not that."}' }],
  ])('denies by %s', (_, env) => {
    expect(fire(host, 'before-tool', shell, env)).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('Not that.'),
    });
  });

  it('has no objection with plain text or an allow, and is reported when it fails', () => {
    expect(fire(host, 'before-tool', shell, { OUT: 'fine' }).stdout).toBe('');
    expect(fire(host, 'before-tool', shell, specific('PreToolUse', { permissionDecision: 'allow' })).stdout).toBe('');
    const failed = fire(host, 'before-tool', shell, { CODE: '1', ERR: 'oops' });
    expect([failed.decision, failed.stdout]).toEqual(['pass', expect.stringContaining('oops')]);
  });

  it('rewrites, adds context, and refuses a stop', () => {
    expect(
      fire(host, 'before-tool', shell, specific('PreToolUse', { updatedInput: { command: 'make -n' } })).stdout,
    ).toContain('"command":"make -n"');
    expect(fire(host, 'session-start', startCall(host, root), { OUT: 'Branch main.' }).context).toBe('Branch main.');
    expect(fire(host, 'stop', stopCall(host, root), { CODE: '2', ERR: 'Go on.' }).decision).toBe('deny');
  });
});

it('sees one call for each file of a patch, as far as its matcher selects them', () => {
  const callsOf = (matcher) => {
    const { root, fire } = install(matcher);
    const { seen } = fire('codex', 'before-tool', captured('codex', 'PreToolUse.patch-multi', root));
    return seen.map(({ tool_name, tool_input }) => [
      tool_name,
      tool_input.file_path.slice(root.length),
      tool_input.old_string,
    ]);
  };
  expect(callsOf('Edit|Write')).toEqual([
    ['Write', '/b.txt', undefined],
    ['Edit', '/a.txt', 'one'],
    ['Edit', '/gone2.txt', ''],
  ]);
  expect(callsOf('Bash')).toEqual([]);
});

it("turns exit 2 after a call into feedback that leaves the tool's output visible", () => {
  const { root, fire } = install('Bash');
  const answer = fire('codex', 'after-tool', captured('codex', 'PostToolUse.shell', root), {
    CODE: '2',
    ERR: 'Lint failed.',
  });
  expect(answer).toMatchObject({
    decision: 'pass',
    context: 'Lint failed.',
    seen: [{ tool_response: { stdout: expect.any(String) } }],
  });
  expect(fire('copilot', 'before-tool', captured('copilot', 'camel.preToolUse.edit', root)).seen).toEqual([]);
});
