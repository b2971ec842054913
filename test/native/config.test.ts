import Ajv from 'ajv';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { configFormat as claude } from '../../compiler/hosts/claude/config.ts';
import { configFormat as codex } from '../../compiler/hosts/codex/config.ts';
import { configFormat as copilot } from '../../compiler/hosts/copilot/config.ts';

const FORMATS = { claude, codex, copilot };
const COMMAND = { type: 'command', command: 'true' };

const on = (event, handler = {}, group = {}) => ({
  hooks: { [event]: [{ ...group, hooks: [{ ...COMMAND, ...handler }] }] },
});
const pre = (handler) => on('PreToolUse', handler);
const matching = (matcher, event = 'PreToolUse') => on(event, {}, { matcher });
const flat = (entry, event = 'preToolUse') => ({ version: 1, hooks: { [event]: [entry] } });
const other = (type, fields) => ({ type, command: undefined, ...fields });
const parsed = (config) => JSON.parse(JSON.stringify(config));

const SOUND = {
  claude: [
    { permissions: { allow: [] }, $schema: 'x' },
    pre({ bash: 'exit 0', powershell: 'exit 0', timeout: 0.5, onFailure: 'block', statusMessage: 'x', comment: 'x' }),
    pre({ command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/x.cjs'], if: 'Bash(echo $(date) *)', async: true }),
    pre(other('http', { url: 'https://example.com/hook', headers: { A: '$B' }, allowedEnvVars: ['B'] })),
    pre(other('mcp_tool', { server: 's', tool: 't', input: { a: 1 } })),
    on('Stop', other('prompt', { prompt: 'Done?', continueOnBlock: true }), { matcher: '' }),
    on('Stop', other('agent', { prompt: 'Check', model: 'haiku' })),
    ...['*', 'Bash, Write', 'Edit|MultiEdit|Write', '^Bas', 'mcp__lab__.*', 'mcp__a-b__c', 'Bash(.*)'].map((matcher) =>
      matching(matcher),
    ),
    matching('.env|.envrc', 'FileChanged'),
  ],
  codex: [
    { description: 'x', ...pre({ commandWindows: 'x', timeout: null, additionalContextLimit: 0, onFailure: 'block' }) },
    pre(other('mcp_tool', { server: 's', tool: 't' })),
    on('PreModelRequest'),
    ...['', 'Bash|PowerShell|apply_patch', '(?i)bash', 'spawn_agent$', '\\w{4}'].map((matcher) => matching(matcher)),
  ],
  copilot: [
    flat({ bash: 'a', powershell: 'b', cwd: '.', env: { A: 'b' }, timeoutSec: 1.5, matcher: 'bash|powershell' }),
    flat({ exec: 'node', args: ['x.cjs'], matcher: 'demo-.*' }),
    flat({ type: 'http', url: 'https://example.com/hook' }),
    flat({ type: 'prompt', prompt: '/init', matcher: '' }, 'sessionStart'),
    ...['*', 'Edit|Write', 'bash', 'Ba.*'].map((matcher) => matching(matcher)),
  ],
};

/** A config, then its one finding: severity, code and what is lost. */
const MISTAKES = {
  claude: [
    [pre({ timeout: 0 }), 'error invalid-field file'],
    [on('PreSkillShellCommand', { timeout: '5' }), 'error invalid-field file'],
    [on('PostToolUse', { timeout: 0 }), 'error invalid-field entry'],
    [pre({ type: 'script' }), 'error unknown-handler-type file'],
    [pre({ type: undefined }), 'error unknown-handler-type file'],
    [pre(other('http', { url: 'x' })), 'error invalid-field file'],
    [{ hooks: { PreToolUse: [COMMAND] } }, 'error handler-outside-group file'],
    [on('Stop').hooks, 'error event-outside-hooks file'],
    [{ disableAllHooks: true }, 'error hooks-off file'],
    [{ hooks: [] }, 'error invalid-config file'],
    [on('preToolUse'), 'error unknown-event entry'],
    [on('PreToolUes'), 'error unknown-event entry'],
    [on('PreToolBatch'), 'warning unknown-event entry'],
    [pre({ priority: 1 }), 'warning unknown-key nothing'],
    [pre({ timeoutSec: 5 }), 'error ignored-key nothing'],
    [pre({ matcher: 'Bash' }), 'error ignored-key nothing'],
    ...['/Bash/', '/Edit|Write/', 'bash', '^bash$', 'mcp__lab', 'MultiEdit', 'Bash(touch *)'].map((matcher) => [
      matching(matcher),
      'error matcher-never-matches entry',
    ]),
    [matching('Edit|write'), 'warning matcher-never-matches nothing'],
    [matching('Startup', 'SessionStart'), 'error matcher-never-matches entry'],
    [matching('NewTool'), 'warning matcher-unknown-name entry'],
    [matching('(?i)bash'), 'error invalid-matcher entry'],
    [matching('Bash', 'Stop'), 'warning matcher-ignored nothing'],
    ...['Bash(a *)|Bash(b *)', 'Bash(a *', 'Bash|Edit', 'bash(a *)'].map((rule) => [
      pre({ if: rule }),
      'error invalid-if entry',
    ]),
    [on('Stop', { if: 'Bash(a *)' }), 'error invalid-if entry'],
    [on('PreToolUse', { if: 'Edit(*.ts)' }, { matcher: 'Write' }), 'error invalid-if entry'],
    [pre({ if: 'Write(src/**)' }), 'warning relative-if nothing'],
    [pre({ command: 'node', args: ['$CLAUDE_PROJECT_DIR/x.cjs'] }), 'error unexpanded-variable entry'],
    [on('SessionStart', other('prompt', { prompt: 'x' })), 'error unsupported-handler entry'],
    [pre({ async: true, onFailure: 'block' }), 'warning no-effect nothing'],
  ],
  codex: [
    [{ $schema: 'x', ...pre() }, 'error unknown-top-level-key file'],
    [pre({ timeout: 1.5 }), 'error invalid-field file'],
    [pre({ command: undefined }), 'error missing-field file'],
    [pre(other('http', { url: 'https://example.com' })), 'error unknown-handler-type file'],
    [matching(['Bash']), 'error invalid-field file'],
    [{ hooks: { PreToolUse: [COMMAND] } }, 'error handler-outside-group entry'],
    [pre(other('prompt', { prompt: 'x' })), 'error unsupported-handler entry'],
    [pre({ command: '' }), 'error empty-field entry'],
    [pre({ async: true, onFailure: 'block' }), 'error cannot-block entry'],
    [on('Stop', { onFailure: 'block' }), 'warning endless-stop nothing'],
    [on('SessionEnd', { timeout: 10 }), 'warning timeout-changed nothing'],
    ...['timeoutSec', 'args', 'if'].map((key) => [pre({ [key]: 5 }), 'error ignored-key nothing']),
    [on('Notification'), 'warning unknown-event entry'],
    ...['Bash, Edit', 'Bash | Edit', '/Bash/', 'Bash(echo *)', 'exec_command', 'Read'].map((matcher) => [
      matching(matcher),
      'error matcher-never-matches entry',
    ]),
    ...['^(?!Bash)', '(a)\\1', 'a{', '*.ts'].map((matcher) => [matching(matcher), 'error invalid-matcher entry']),
    [matching('Agent'), 'warning matcher-misses-tool nothing'],
  ],
  copilot: [
    [{ ...flat({ bash: 'a' }), version: 2 }, 'error invalid-field file'],
    [{ hooks: { preToolUse: { bash: 'a' } } }, 'error invalid-entry file'],
    [flat({ bash: 'a', timeoutSec: 0 }), 'error invalid-field entry'],
    [flat({ bash: 'a', exec: 'b' }), 'error invalid-field entry'],
    [flat({ cwd: '.' }), 'error missing-field entry'],
    [pre({ args: ['x.cjs'] }), 'error ignored-key entry'],
    [flat({ powershell: 'a' }), 'warning powershell-only nothing'],
    [flat({ type: 'prompt', prompt: 'x' }), 'error unsupported-handler entry'],
    [flat({ type: 'http', url: 'http://localhost:3000' }), 'warning local-url entry'],
    [flat({ bash: 'a' }, 'userPromptSubmit'), 'error unknown-event entry'],
    ...['', '*', '('].map((matcher) => [matching(matcher, 'preToolUse'), 'error invalid-matcher entry']),
    ...['Bash', 'Edit|Write'].map((matcher) => [matching(matcher, 'preToolUse'), 'error matcher-never-matches entry']),
    ...['^bash$', 'BASH', 'Edit,Write', 'mcp__demo__.*'].map((matcher) => [
      matching(matcher),
      'error matcher-never-matches entry',
    ]),
    [matching('create|edit', 'preToolUse'), 'warning matcher-misses-tool nothing'],
    [matching('bash', 'postToolUseFailure'), 'warning matcher-ignored nothing'],
  ],
};

describe.each(Object.entries(FORMATS))('the hook config of %s', (host, { check, schema }) => {
  const fitsSchema = new Ajv({ strict: true }).compile(schema);

  test.each(SOUND[host].map(parsed))('is sound: %j', (config) => {
    expect(check(config)).toEqual([]);
    expect(fitsSchema(config)).toBe(true);
  });

  test.each(MISTAKES[host].map(parsed))('%j gives %s', (config, expected) => {
    expect(check(config).map(({ severity, code, loses }) => `${severity} ${code} ${loses}`)).toEqual([expected]);
    if (expected.startsWith('warning')) expect(fitsSchema(config)).toBe(true);
  });

  test('has an error for whatever its schema rejects, whichever value is damaged', () => {
    const slots = (value) =>
      value && typeof value === 'object'
        ? Object.keys(value).flatMap((key) => [[value, key], ...slots(value[key])])
        : [];
    const damaged = fc
      .tuple(fc.constantFrom(...SOUND[host]), fc.nat(), fc.jsonValue({ maxDepth: 2 }))
      .map(([sound, pick, junk]) => {
        const config = parsed(sound);
        const [holder, key] = slots(config)[pick % slots(config).length];
        holder[key] = junk;
        return config;
      });
    const agrees = (config) => check(config).some(({ severity }) => severity === 'error') || fitsSchema(config);
    fc.assert(fc.property(damaged, agrees), { seed: 7, numRuns: 2000 });
  });
});
