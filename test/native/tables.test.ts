import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { mismatches } from '../../compiler/hosts/kit/shape.ts';
import { SILENCE } from '../../compiler/model/outcome.ts';
import { PAYLOADS, TABLES } from './payloads.ts';

const ROOT = join(import.meta.dirname, '../..');
const { claude, codex, copilot } = Object.fromEntries(HOSTS.map(({ name, codec }) => [name, codec.native]));
const SURFACES = { claude, codex, copilot };
const hso = (fields) => ({ hookSpecificOutput: fields });

function problemWith(name, reply) {
  const [host, event] = name.split(':');
  return SURFACES[host].problemWith(event, reply);
}

const SOUND = [
  ['claude:PreToolUse', hso({ hookEventName: 'PreToolUse', permissionDecision: 'defer' })],
  ['claude:PostToolUse', { continue: false, stopReason: 'enough', ...hso({ updatedToolOutput: { stdout: '' } }) }],
  ['claude:SessionStart', { systemMessage: 'hi', ...hso({ watchPaths: ['/a'], sessionTitle: 'T' }) }],
  ['claude:PermissionDenied', hso({ retry: true })],
  ['claude:PermissionRequest', hso({ decision: { behavior: 'deny', interrupt: true } })],
  ['claude:Elicitation', hso({ action: 'accept', content: { colour: 'red' } })],
  ['claude:WorktreeCreate', hso({ worktreePath: '/w' })],
  ['claude:ConfigChange', { decision: 'block', reason: 'no' }],
  ['codex:PreToolUse', hso({ permissionDecision: 'allow', updatedInput: { command: 'ls' } })],
  ['codex:PreCompact', { continue: false }],
  ['copilot:userPromptSubmitted', { handled: true, responseContent: 'done' }],
  ['copilot:subagentStop', { modifiedResponse: 'short' }],
];

const UNSOUND = [
  ['claude:PreToolUse', { permissionDecision: 'deny' }, 'permissionDecision has no place'],
  ['claude:PreToolUse', hso({ hookEventName: 'Stop', permissionDecision: 'deny' }), 'hookEventName'],
  ['claude:PreToolUse', hso({ permissionDecision: 'deny', additionalContext: null }), 'must be a string'],
  ['claude:PreToolUse', hso({ permissionDecision: 'block' }), 'must be "allow" or "deny"'],
  ['claude:PreToolUse', hso({ permissionDecison: 'deny' }), 'permissionDecison has no place'],
  ['claude:SessionStart', { systemMessage: 'hi', decision: 'block', reason: 'no' }, 'decision has no place'],
  ['claude:SessionStart', hso({ sessionTitle: 'T', retry: true }), 'retry has no place'],
  ['claude:Stop', { decision: 'block' }, 'reason is missing'],
  ['claude:SessionEnd', { systemMessage: 'bye' }, 'systemMessage has no place'],
  ['claude:WorktreeCreate', {}, 'hookSpecificOutput is missing'],
  ['codex:PreToolUse', hso({ permissionDecision: 'ask', permissionDecisionReason: 'sure?' }), 'must be "deny"'],
  ['codex:PreToolUse', hso({ permissionDecision: 'deny' }), 'permissionDecisionReason is missing'],
  ['codex:PreToolUse', hso({ permissionDecision: 'allow' }), 'updatedInput is missing'],
  ['codex:PreToolUse', hso({ updatedInput: { command: 'ls' } }), 'permissionDecision is missing'],
  ['codex:PreToolUse', { systemMessage: 'hi', continue: false }, 'continue has no place'],
  ['codex:PostToolUse', hso({ additionalContext: 'x', updatedToolOutput: 'y' }), 'updatedToolOutput has no place'],
  ['codex:Stop', hso({ additionalContext: 'x' }), 'hookSpecificOutput has no place'],
  ['copilot:preToolUse', { additionalContext: 'x', decision: 'block', reason: 'no' }, 'decision has no place'],
  ['copilot:sessionStart', hso({ additionalContext: 'x' }), 'hookSpecificOutput has no place'],
  ['copilot:sessionEnd', { additionalContext: 'x' }, 'it reads no reply'],
];

describe('the event tables', () => {
  test('hold every stable event, and all but one have a captured payload', () => {
    expect(Object.values(SURFACES).map(({ eventNames }) => eventNames.length)).toEqual([35, 12, 15]);
    const captured = new Set(PAYLOADS.map(({ host, event }) => `${host}:${event}`));
    const names = Object.entries(SURFACES).flatMap(([host, { eventNames }]) =>
      eventNames.map((name) => `${host}:${name}`),
    );
    expect(names.filter((name) => !captured.has(name))).toEqual(['claude:TeammateIdle']);
  });

  test('describe every field of every captured payload', () => {
    const faults = PAYLOADS.flatMap(({ host, event, file, payload }) => {
      const { COMMON_INPUT, EVENTS } = TABLES[host];
      return mismatches({ ...COMMON_INPUT, ...EVENTS[event].input }, payload).map(
        (fault) => `${host}/${file}: ${fault}`,
      );
    });
    expect(faults).toEqual([]);
  });
});

describe("a script's own reply", () => {
  test.each(SOUND)('is sound on %s: %j', (name, reply) => expect(problemWith(name, reply)).toBeUndefined());
  test.each(UNSOUND)('is reported on %s: %j', (name, reply, problem) =>
    expect(problemWith(name, reply)).toContain(problem),
  );

  test('is judged the same by the type checker', () => {
    const script = (name, answer) => `defineScript('${name}', () => (${answer}));`;
    const wrong = (line) => `// @ts-expect-error\n${line}`;
    const lines = [
      "import { ask, context, defineScript, deny, warn, type NativeInput } from 'hookc';",
      ...PAYLOADS.map(
        ({ host, event, payload }) => `(${JSON.stringify(payload)}) satisfies NativeInput<'${host}:${event}'>;`,
      ),
      ...SOUND.map(([name, reply]) => script(name, JSON.stringify(reply))),
      ...UNSOUND.map(([name, reply]) => wrong(script(name, JSON.stringify(reply)))),
      script('claude:PreModelSwitch', "[ask('sure?'), warn('dear')]"),
      script('claude:FileChanged', 'undefined'),
      "defineScript('claude:CwdChanged', async ({ raw }) => ({ hookSpecificOutput: { watchPaths: [raw.new_cwd] } }));",
      wrong("defineScript('claude:CwdChanged', ({ raw }) => void raw.tool_name);"),
      wrong(script('codex:PreToolUse', "ask('sure?')")),
      wrong(script('codex:Stop', "context('more')")),
      wrong(script('copilot:sessionEnd', "deny('no')")),
      wrong(script('claude:Nothing', 'undefined')),
    ];
    const folder = mkdtempSync(join(tmpdir(), 'hookc-types-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    writeFileSync(join(folder, 'scripts.mts'), lines.join('\n'));
    const compilerOptions = { typeRoots: [join(ROOT, 'node_modules/@types')] };
    const config = { extends: join(ROOT, 'tsconfig.json'), compilerOptions, include: ['scripts.mts'] };
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify(config));
    const { stdout, status } = spawnSync(
      process.execPath,
      [join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', folder],
      { encoding: 'utf8' },
    );
    expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
  });
});

describe('portable decisions', () => {
  const OUTCOMES = {
    deny: { verdict: 'deny', reason: 'no' },
    ask: { verdict: 'ask', reason: 'sure?' },
    approve: { verdict: 'approve' },
    context: { context: 'note' },
    tell: { notice: 'note' },
    rewrite: { input: { command: 'ls' } },
    'replace-output': { output: { resultType: 'success', textResultForLlm: 'hidden' } },
  };

  test.each(Object.entries(SURFACES))('are worded as replies that %s acts on, alone and in pairs', (host, surface) => {
    for (const event of surface.eventNames) {
      expect(surface.encode(event, SILENCE)).toEqual({});
      const effects = surface.effects(event).filter((effect) => host !== 'copilot' || effect !== 'tell');
      for (const [first, second] of effects.flatMap((one) => effects.map((other) => [one, other]))) {
        const reply = surface.encode(event, { ...SILENCE, ...OUTCOMES[first], ...OUTCOMES[second] });
        expect(reply).not.toEqual({});
        if (host === 'copilot') delete reply.hookSpecificOutput;
        expect(surface.problemWith(event, reply)).toBeUndefined();
      }
    }
  });

  test.each(HOSTS)("have a wording wherever $name's portable events offer them", ({ codec }) => {
    for (const [event, effects] of Object.values(codec.capabilities).flatMap(Object.entries)) {
      expect(codec.native.effects(event), event).toEqual(expect.arrayContaining(effects));
    }
  });

  test('keep a denial valid on Codex: never blank, never ask, never beside a rewrite', () => {
    const denial = hso({
      hookEventName: 'PreToolUse',
      permissionDecision: 'deny',
      permissionDecisionReason: 'A hook objected.',
    });
    expect(codex.encode('PreToolUse', { ...SILENCE, verdict: 'ask', reason: ' ', input: { command: 'ls' } })).toEqual(
      denial,
    );
    const merged = hso({ ...denial.hookSpecificOutput, updatedInput: { command: 'ls' } });
    expect(JSON.parse(codex.print('PreToolUse', merged))).toEqual(denial);
    expect(codex.encode('PostToolUse', { ...SILENCE, output: '' })).toEqual({
      decision: 'block',
      reason: '(no output)',
    });
  });

  test('are said twice on Copilot, where VS Code reads them', () => {
    expect(copilot.encode('preToolUse', { ...SILENCE, input: { command: 'ls' }, notice: 'hi' })).toEqual({
      modifiedArgs: { command: 'ls' },
      ...hso({ hookEventName: 'PreToolUse', updatedInput: { command: 'ls' } }),
    });
    const block = { decision: 'block', reason: 'no' };
    expect(copilot.encode('agentStop', { ...SILENCE, ...OUTCOMES.deny })).toEqual({
      ...block,
      ...hso({ hookEventName: 'Stop', ...block }),
    });
    expect(copilot.encode('postToolUse', { ...SILENCE, ...OUTCOMES.deny })).toEqual(block);
  });
});
