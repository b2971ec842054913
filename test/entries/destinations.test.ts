import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { repoWith } from '../support/hooks.ts';
import { HOST_EVENTS, shellCall } from '../support/payloads.ts';
import { optionalProgram } from '../support/programs.ts';
import { HOST_NAMES, readReply } from '../support/repo.ts';

const PWSH = optionalProgram('pwsh');
const PLUGIN_CONFIGS = { claude: 'hooks/hooks.json', codex: 'hooks/codex.json', copilot: 'hooks.json' };

const group = (handler) => JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: 'command', ...handler }] }] } });
const NATIVE_SCRIPT = `import { readFileSync } from 'node:fs';
import { word } from '../word.ts';
await null;
console.log(JSON.stringify({ additionalContext: [word, readFileSync(new URL('data.json', import.meta.url)), ...process.argv.slice(2)].join() }));`;

const hooks = {
  h: {
    onError: 'deny',
    rules: [{ when: { command: 'nope' }, deny: 'Nö.' }],
    files: {
      'word.ts': "export const word: string = 'bundled';",
      'data.json': '1',
      'claude/hooks.json': group({ command: 'node', args: ['${CLAUDE_PLUGIN_ROOT}/hooks/own.cjs', 'a "$b"'] }),
      'codex/hooks.json': group({ command: `node \${PLUGIN_ROOT}/own.ts 'a "$b"'` }),
      'copilot/hooks.json': JSON.stringify({
        version: 1,
        hooks: { sessionStart: [{ type: 'command', command: `node ./own.cjs 'a "$b"'`, cwd: '.github/hooks/h' }] },
      }),
      ...Object.fromEntries(HOST_NAMES.map((host) => [`${host}/own.ts`, NATIVE_SCRIPT])),
    },
  },
};

const repo = repoWith(hooks, { 'sub/dir/.keep': '' }, "it's a répo [1] $x");

/** Runs a handler from a subdirectory. A host fills in the plugin's placeholder itself. */
function run(host, place, shell, event, payload, from = repo) {
  const plugin = from.path('dist/plugins/h');
  const [entry] =
    place === 'plugin'
      ? JSON.parse(from.read(`dist/plugins/h/${PLUGIN_CONFIGS[host]}`)).hooks[event]
      : from.handlers(host, event);
  const handler = entry.hooks?.[0] ?? entry;
  const options = { cwd: 'sub/dir', env: place === 'plugin' ? { CLAUDE_PLUGIN_ROOT: plugin } : {} };
  if (shell === 'sh') return from.fire(host, event, payload, { ...options, handler });
  const command = { claude: handler.command, codex: handler.commandWindows, copilot: handler.powershell }[host];
  const filled = command.replaceAll('${CLAUDE_PLUGIN_ROOT}', () => plugin.replaceAll('$', '`$'));
  const [, , where] = from.spawning(host, handler, options);
  return readReply(
    spawnSync(PWSH, ['-NoProfile', '-Command', filled], { ...where, input: JSON.stringify(payload), encoding: 'utf8' }),
  );
}

describe.each(['sh', 'powershell'])('under %s', (shell) => {
  const each = test.runIf(shell === 'sh' || PWSH).each(
    HOST_NAMES.flatMap((host) => [
      [host, 'copy'],
      [host, 'plugin'],
    ]),
  );

  each('a rule fires on %s as a %s', (host, place) => {
    const fire = (command) =>
      run(host, place, shell, HOST_EVENTS['before-tool'][host], shellCall(host, repo.root, command));
    expect(fire('nope')).toMatchObject({ status: 0, decision: 'deny', reason: '[h/r0] Nö.' });
    expect(fire('ls')).toMatchObject({ status: 0, stdout: '' });
  });

  each('a native handler finds its bundle and its data on %s as a %s', (host, place) => {
    expect(run(host, place, shell, HOST_EVENTS['session-start'][host], {})).toMatchObject({
      status: 0,
      context: 'bundled,1,a "$b"',
    });
  });

  test.runIf(shell === 'sh' || PWSH).each(HOST_NAMES)('with its files gone, %s still exits 0 and denies', (host) => {
    const broken = repoWith(hooks, { 'sub/dir/.keep': '' });
    rmSync(broken.path({ claude: '.claude/hooks', codex: '.codex/hooks', copilot: '.github/hooks/h' }[host]), {
      recursive: true,
    });
    const event = HOST_EVENTS['before-tool'][host];
    expect(run(host, 'copy', shell, event, {}, broken)).toMatchObject({
      status: 0,
      decision: 'deny',
      reason: expect.stringContaining('could not start'),
    });
  });
});

test("a folder above the repo never supplies a missing hook's code", () => {
  const inner = repoWith(hooks, {
    '../.codex/hooks/hookc/run.sh': 'exit 70',
    'sub/dir/.keep': '',
  });
  rmSync(inner.path('.codex/hooks'), { recursive: true });
  expect(run('codex', 'copy', 'sh', 'PreToolUse', {}, inner).reason).toContain('could not start');
});

test("a native shell script runs without a #! line, and finds its files through the plugin's variable", () => {
  const files = {
    'claude/hooks.json': group({ command: '${CLAUDE_PLUGIN_ROOT}/hooks/own.sh' }),
    'claude/own.sh': 'cat "$CLAUDE_PLUGIN_ROOT/hooks/reply.json"',
    'reply.json': '{ "additionalContext": "found" }',
  };
  const own = repoWith({ h: { hosts: 'claude', files } }, { 'sub/dir/.keep': '' });
  for (const place of ['copy', 'plugin'])
    expect(run('claude', place, 'sh', 'SessionStart', {}, own).context).toBe('found');
});
