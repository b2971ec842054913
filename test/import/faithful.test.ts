// Each test imports many handlers at once, because the processes of the CLI are what takes time.
import { spawnSync } from 'node:child_process';
import { chmodSync, rmSync, symlinkSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { command, json, ok, refused } from '../install/tree.ts';
import { shellCall } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';

const settings = (event, ...handlers) => json({ hooks: { [event]: handlers.map((one) => ({ hooks: [one] })) } });
const team = (...handlers) => json({ version: 1, hooks: { sessionEnd: handlers } });
const imported = (repo, ...args) => JSON.parse(repo.hookc('import', '--json', ...args).stdout);
const says = (text) => `#!/bin/sh\necho ${text}\n`;
const denies = (text) => `console.error('${text}'); process.exit(2);`;

function repoWith(files, name = 'my repo') {
  const repo = new Repo(files, name);
  for (const [path, text] of Object.entries(files)) if (text.startsWith('#!')) chmodSync(repo.path(path), 0o755);
  return repo;
}

/** The exit code and output of each of a host's handlers for an event. */
const outputs = (repo, host, event) =>
  repo
    .handlers(host, event)
    .map((handler) => {
      const [program, args, where] = repo.spawning(host, handler, { env: handler.env });
      const { status, stdout, stderr } = spawnSync(program, args, { ...where, input: '{}', encoding: 'utf8' });
      return `${status} ${(stdout + stderr).trim()}`;
    })
    .sort();

it('finds a script in each spelling, and runs its copy', () => {
  const lines = {
    braces: 'sh "${CLAUDE_PROJECT_DIR}/tools/braces.sh"',
    fallback: '"${CLAUDE_PROJECT_DIR:-.}"/tools/fallback.sh',
    unset: 'sh "${OTHER_PROJECT_DIR:-$PWD}/tools/unset.sh"',
    git: '"$(git rev-parse --show-toplevel 2>/dev/null || pwd)/tools/git.sh"',
    moved: 'cd "$CLAUDE_PROJECT_DIR/tools" && ./moved.sh',
    variable: 'dir="$CLAUDE_PROJECT_DIR/tools"; sh "$dir/variable.sh"',
    'two words': "sh 'tools/two words.sh'",
    comment: "# it's a check\nsh tools/comment.sh",
  };
  const scripts = Object.keys(lines).map((name) => [`tools/${name}.sh`, says(name)]);
  const repo = repoWith({
    ...Object.fromEntries(scripts),
    '.claude/settings.json': settings('Setup', ...Object.values(lines).map((line) => command(line))),
  });
  const before = outputs(repo, 'claude', 'Setup');
  expect(before).toEqual(
    Object.keys(lines)
      .map((name) => `0 ${name}`)
      .sort(),
  );
  expect(imported(repo).diagnostics).toEqual([]);
  ok(repo, 'install');
  rmSync(repo.path('tools'), { recursive: true });
  repo.write({ 'tools/.keep': '' });
  expect(outputs(repo, 'claude', 'Setup')).toEqual(before);
});

it("keeps Copilot's paths, cwd, env and PowerShell variants working", () => {
  const located = '#!/bin/sh\nbasename "$0"\n';
  const repo = repoWith({
    '.github/hooks/check.sh': located,
    '.github/hooks/guard/guard.sh': located,
    '.github/hooks/by-env.sh': says('"$WORD"'),
    'tools/both.sh': says('both'),
    'tools/both.ps1': 'echo both',
    '.github/hooks/team.json': team(
      { bash: 'sh .github/hooks/check.sh' },
      { bash: './guard.sh', cwd: '.github/hooks/guard' },
      { bash: 'sh "$DIR/by-env.sh"', env: { DIR: '.github/hooks', WORD: 'env' } },
      { bash: 'tools/both.sh', powershell: '& "$env:COPILOT_PROJECT_DIR\\tools\\both.ps1"; exit $LASTEXITCODE' },
    ),
  });
  const before = outputs(repo, 'copilot', 'sessionEnd');
  expect(before).toEqual(['0 both', '0 check.sh', '0 env', '0 guard.sh']);
  expect(imported(repo).hooks).toHaveLength(4);
  ok(repo, 'install');
  expect(outputs(repo, 'copilot', 'sessionEnd')).toEqual(before);
  expect(repo.read('.github/hooks/hookc.json')).toContain(
    '& \\"$hookc_base/.github/hooks/hookc/both/both.ps1\\"; exit',
  );
  expect(repo.has('.github/hooks/hookc/both/both.ps1')).toBe(true);
});

it('leaves a handler that does not run, or whose script it cannot find out, with the reason', () => {
  const reasons = {
    './off.sh': 'off.sh is not executable',
    'sh crlf.sh': 'Windows line ends',
    'python3 gone.py': 'gone.py does not exist',
    'true && "$CLAUDE_PROJECT_DIR/gone.sh"': 'gone.sh does not exist',
    'bash -c "sh gone.sh"': 'gone.sh does not exist',
    'sh "$CLAUDE_PLUGIN_ROOT/on.sh"': 'CLAUDE_PLUGIN_ROOT is not set',
    'sh "$TOOLS/on.sh"': 'which file "$TOOLS/on.sh" is',
    'cd "$TOOLS" && ./on.sh': 'which file ./on.sh is',
    '$(cat .hook-command)': 'which file',
    'if true; then': 'syntax',
    'echo "$(sh ./on.sh': 'syntax',
  };
  const repo = repoWith({
    'on.sh': says('on'),
    'off.sh': 'exit 2',
    'crlf.sh': 'exit 2\r\n',
    '.claude/settings.json': settings('Stop', ...Object.keys(reasons).map((line) => command(line))),
    '.github/hooks/team.json': team({ bash: 'true', cwd: 'gone' }, { bash: './on.sh', powershell: '.\\on.ps1' }),
    '.github/hooks/deep/team.json': team({ bash: 'cat "$COPILOT_HOOK_DIR/note"' }),
  });
  const { hooks, diagnostics } = imported(repo);
  const expected = [...Object.values(reasons), 'no folder gone', 'on.ps1 does not exist', 'COPILOT_HOOK_DIR'];
  expect(hooks).toEqual([]);
  expect(diagnostics.map(({ message }) => message)).toEqual(
    expect.arrayContaining(expected.map((text) => expect.stringContaining(text))),
  );
  expect(diagnostics.map(({ code }) => code)).toEqual(expected.map(() => 'not-imported'));
});

it('calls a script where it is when its surroundings matter', () => {
  const reasons = {
    'sh linked.sh': 'through a link',
    'sh uses-link/a.sh': 'uses-link/lib.sh, which is a link',
    '[ -x tested.sh ] && sh tested.sh': 'does more with',
    'uv run py/a.py': 'belongs with py/pyproject.toml',
    'bun run b.js': 'run by bun',
    'node esm/c.js': 'module type',
    'sh e.sh': 'local.conf is ignored by git',
    'sh d.test.sh': 'means something else',
  };
  const repo = repoWith({
    'tested.sh': 'exit 2',
    'uses-link/a.sh': '. uses-link/lib.sh',
    '../lib.sh': '',
    'py/a.py': '',
    'py/pyproject.toml': '',
    'b.js': '',
    'esm/package.json': '{"type":"module"}',
    'esm/c.js': "require('fs')",
    'd.test.sh': '',
    'e.sh': 'cat local.conf',
    'local.conf': '',
    '.gitignore': 'local.conf',
    '.claude/settings.json': settings('Setup', ...Object.keys(reasons).map((line) => command(line))),
  });
  symlinkSync('tested.sh', repo.path('linked.sh'));
  symlinkSync('../../lib.sh', repo.path('uses-link/lib.sh'));
  const { diagnostics, changes } = imported(repo);
  expect(diagnostics.map(({ message }) => message).join('\n')).toSatisfy((text) =>
    Object.values(reasons).every((reason) => text.includes(reason)),
  );
  expect(diagnostics.map(({ code }) => code)).toEqual(Object.keys(reasons).map(() => 'script-stays'));
  expect(changes.filter(({ path }) => /\.(?:sh|py|js)$/.test(path))).toEqual([]);
});

it.each([
  ['commonjs', 'module', "require('./lib.js').deny();", `exports.deny = () => { ${denies('no')} };`],
  ['module', 'commonjs', "import { deny } from './lib.js'; deny();", `export const deny = () => { ${denies('no')} };`],
])('keeps a %s guard denying in a %s repo', (own, repos, gate, lib) => {
  const repo = repoWith({
    'package.json': json({ type: repos }),
    '.claude/package.json': json({ type: own }),
    '.claude/hooks/gate.js': gate,
    '.claude/hooks/lib.js': lib,
    '.claude/settings.json': settings('PreToolUse', command('node "$CLAUDE_PROJECT_DIR/.claude/hooks/gate.js"')),
    // A hand-written hook has no package.json of its own.
    'agent-hooks/own/hook.yaml': `{ name: own, description: Own., hosts: [codex], rules: [{ id: a, event: before-tool, protocol: claude, run: [node, '{hook}/gate.js'] }] }`,
    'agent-hooks/own/gate.js': `#!/usr/bin/env node\n${gate}`,
    'agent-hooks/own/lib.js': lib,
    'hookc.yaml': 'source: agent-hooks\n',
  });
  ok(repo, 'import');
  ok(repo, 'install');
  expect(outputs(repo, 'claude', 'PreToolUse')).toEqual(['2 no']);
  expect(repo.fire('copilot', 'preToolUse', shellCall('copilot', repo.root, 'ls')).reason).toContain('no');
  expect(repo.fire('codex', 'PreToolUse', shellCall('codex', repo.root, 'ls')).decision).toBe('deny');
});

it("gives a ported handler its own timeout, or Claude Code's default", () => {
  const group = (extra) => [{ hooks: [command('exit 2', extra)] }];
  const hooks = { Stop: group(), UserPromptSubmit: group(), SessionStart: group({ timeout: 7 }), PreToolUse: group() };
  const repo = repoWith({ '.claude/settings.json': json({ hooks }) });
  const rules = imported(repo, '--port').hooks.flatMap(
    ({ name }) => parse(repo.read(`agent-hooks/${name}/hook.yaml`)).rules,
  );
  expect(Object.fromEntries(rules.map(({ event, timeout }) => [event, timeout]))).toEqual({
    stop: 600,
    prompt: 30,
    'session-start': 7,
    'before-tool': 600,
  });
  ok(repo, 'install');
  // `exit` is no program, so this rule needs a shell.
  expect(repo.fire('codex', 'PreToolUse', shellCall('codex', repo.root, 'ls')).decision).toBe('deny');
});

it("gives Copilot those of Claude Code's handlers that it ran, and no others", () => {
  const hooks = {
    PreToolUse: [{ matcher: 'Bash|WebSearch', hooks: [command('sh a.sh search')] }],
    Notification: [{ hooks: [command('sh a.sh notified')] }],
    Stop: [{ hooks: [command('sh a.sh silenced', { bash: 'exit 0' })] }],
    Setup: [{ hooks: [command('sh a.sh unknown')] }],
  };
  const repo = repoWith({
    'a.sh': says('"$1"'),
    '.claude/settings.json': json({ hooks }),
    '.github/hooks/team.json': team({ bash: 'sh a.sh own' }),
  });
  ok(repo, 'import');
  ok(repo, 'install');
  const events = Object.keys(JSON.parse(repo.read('.github/hooks/hookc.json')).hooks);
  expect(events.flatMap((event) => outputs(repo, 'copilot', event)).sort()).toEqual([
    '0 notified',
    '0 own',
    '0 search',
  ]);
  expect(repo.handlers('copilot', 'PreToolUse')[0].matcher).toBe('Bash|WebSearch');

  const ignored = repoWith({
    '.claude/settings.json': json({ hooks: { PreToolUse: [{ matcher: '', hooks: [command('exit 2')] }] } }),
  });
  expect(imported(ignored).hooks).toMatchObject([{ hosts: ['claude'], portableTo: ['copilot', 'codex'] }]);
});

it("ships each file that a hook's own handler names, or refuses", () => {
  const own = (...lines) => settings('Setup', ...lines.map((line) => command(line)));
  const repo = repoWith({
    'hookc.yaml': 'source: agent-hooks\n',
    'package.json': json({ type: 'module' }),
    'agent-hooks/own/hook.yaml': '{ name: own, description: Own., hosts: [claude] }',
    'agent-hooks/own/a.sh': says('outer'),
    'agent-hooks/own/hooks/a.sh': says('inner'),
    'agent-hooks/own/tests/b.sh': says('tests'),
    'agent-hooks/own/c.js': 'module.exports = 1;',
    'agent-hooks/own/claude/hooks.json': own(
      'sh "${CLAUDE_PLUGIN_ROOT:-.}/a.sh"',
      'echo "$(sh "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh")"',
      'sh ${CLAUDE_PLUGIN_ROOT}/tests/b.sh',
    ),
  });
  ok(repo, 'install');
  expect(outputs(repo, 'claude', 'Setup')).toEqual(['0 inner', '0 outer', '0 tests']);
  repo.write({
    'agent-hooks/own/claude/hooks.json': own('sh ${CLAUDE_PLUGIN_ROOT:-.}/gone.sh', 'node ${CLAUDE_PLUGIN_ROOT}/c.js'),
  });
  expect(refused(repo, 'install')).toMatch(/^(?=.*gone\.sh does not exist)(?=.*script-error)/s);
});

it("reads a plugin's commands in the same way", () => {
  const lines = [
    'node "${CLAUDE_PLUGIN_ROOT:-.}/bin/gate.js"',
    '${CLAUDE_PLUGIN_ROOT}/off.sh',
    'sh "${CLAUDE_PLUGIN_ROOT}/$(uname)/a.sh"',
  ];
  const repo = repoWith({
    'package.json': json({ type: 'module' }),
    '../kit/hooks/hooks.json': settings('PreToolUse', ...lines.map((line) => command(line))),
    '../kit/bin/gate.js': "require('./lib.js').deny();",
    '../kit/bin/lib.js': `exports.deny = () => { ${denies('no')} };`,
    '../kit/off.sh': 'exit 2',
  });
  expect(imported(repo, '../kit', '--port').diagnostics.map(({ message }) => message)).toEqual([
    expect.stringContaining('not executable'),
    expect.stringContaining('only running it'),
  ]);
  ok(repo, 'install');
  expect(outputs(repo, 'claude', 'PreToolUse')).toEqual(['2 no']);
  expect(repo.fire('codex', 'PreToolUse', shellCall('codex', repo.root, 'ls')).decision).toBe('deny');
});

it.each([
  ['.claude/settings.json', { hooks: { Stop: [{ hooks: [command('exit 2')] }] } }],
  ['.github/hooks/team.json', { version: 1, hooks: { sessionEnd: [{ bash: 'exit 2' }] } }],
])('does not switch on the hooks that %s disables', (path, config) => {
  expect(imported(repoWith({ [path]: json({ ...config, disableAllHooks: true }) })).hooks).toEqual([]);
});
