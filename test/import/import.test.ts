import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { command, json, ok, refused, snapshot } from '../install/tree.ts';
import { HOST_EVENTS, shellCall, writeCall } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';
import { CLAUDE_ONLY } from './guard.ts';

const settings = (event, ...handlers) => json({ hooks: { [event]: [{ hooks: handlers }] } });
const imported = (repo, ...args) => JSON.parse(repo.hookc('import', '--json', ...args).stdout);

/** The exit code and output of each of a host's handlers for an event. */
const runAll = (repo, host, event, payload = {}, cwd = '.') =>
  repo.handlers(host, event).map((handler) => {
    const [program, args, where] = repo.spawning(host, { bash: handler.command, ...handler }, { cwd });
    const { status, stdout, stderr } = spawnSync(program, args, {
      ...where,
      input: JSON.stringify(payload),
      encoding: 'utf8',
    });
    return [status, (stdout + stderr).trim()];
  });

describe('a guard written only for Claude Code', () => {
  const write = (repo, host, name) => writeCall(host, repo.root, repo.path(name));
  const decide = (repo, host, name) =>
    repo.fire(host, HOST_EVENTS['before-tool'][host], write(repo, host, name)).decision;

  it('is imported with what it needs, runs once as before, and stays on Copilot, which ran it too', () => {
    const repo = new Repo(CLAUDE_ONLY);
    const behaviour = () =>
      ['frozen.txt', 'free.txt'].map((name) => runAll(repo, 'claude', 'PreToolUse', write(repo, 'claude', name)));
    const before = behaviour();
    expect(before[0]).toEqual([[2, 'That file is frozen.']]);
    expect(ok(repo, 'import')).toMatch(/no-frozen on codex too, unchanged: hookc import --port/);
    expect(readdirSync(repo.path('agent-hooks/no-frozen')).sort()).toEqual([
      'claude',
      'hook.yaml',
      'names.py',
      'no_frozen.py',
    ]);
    ok(repo, 'install');
    rmSync(repo.path('.claude/hooks/no_frozen.py'));
    expect(behaviour()).toEqual(before);
    expect([decide(repo, 'copilot', 'frozen.txt'), repo.has('.codex')]).toEqual(['deny', false]);
    expect(ok(repo, 'import')).toContain('Nothing to import');
  });

  it.each([[[['--port']]], [[[], ['--port'], ['--port']]]])('is ported by %j', (runs) => {
    const repo = new Repo(CLAUDE_ONLY);
    for (const flags of runs) ok(repo, 'import', ...flags);
    ok(repo, 'install');
    for (const host of ['codex', 'copilot']) {
      expect(['frozen.txt', 'free.txt'].map((name) => decide(repo, host, name))).toEqual(['deny', 'pass']);
      expect(repo.fire(host, HOST_EVENTS['before-tool'][host], shellCall(host, repo.root, 'ls')).stdout).toBe('');
    }
    expect(repo.read('calls').split('\n').filter(Boolean)).toHaveLength(4);
  });

  it.each([['uninstall'], ['remove', 'no-frozen']])('gets its original back from %s', (...args) => {
    const repo = new Repo(CLAUDE_ONLY);
    ok(repo, 'import');
    ok(repo, 'install');
    expect(repo.read('.hookc-manifest.json')).not.toContain('python3');
    ok(repo, ...args);
    expect(repo.read('.claude/settings.json')).toBe(CLAUDE_ONLY['.claude/settings.json']);
    expect(repo.has('.hookc-originals.json')).toBe(false);
  });

  it('is not replaced once it has been edited, nor on a host that is not installed for', () => {
    const repo = new Repo(CLAUDE_ONLY);
    ok(repo, 'import');
    repo.write({ '.claude/settings.json': CLAUDE_ONLY['.claude/settings.json'].replace('Edit|Write', 'Edit') });
    expect(refused(repo, 'install')).toMatch(/settings\.json:5:7: error\[original-changed/);
    repo.write({ ...CLAUDE_ONLY, 'hookc.yaml': 'source: agent-hooks\nhosts: [codex]' });
    ok(repo, 'install');
    expect(repo.read('.claude/settings.json')).toBe(CLAUDE_ONLY['.claude/settings.json']);
  });
});

describe('import', () => {
  const ALL_HOSTS = {
    '.git/info/exclude': '#\n',
    'tools/say.sh': 'echo said "$1"; touch "$HOME/ran"\n',
    '.claude/settings.json': settings('SessionStart', command('sh tools/say.sh claude'), command('echo inline')),
    '.codex/hooks.json': settings('SessionStart', command('sh "$(git rev-parse --show-toplevel)/tools/say.sh" codex')),
    '.github/hooks/team.json': json({
      version: 1,
      hooks: { sessionEnd: [{ bash: 'sh ./say.sh copilot', cwd: 'tools' }] },
    }),
    '.github/hooks/data.json': '[1, 2]',
  };

  it('makes one hook of a script that three hosts run, runs nothing, and changes no behaviour', () => {
    const repo = new Repo(ALL_HOSTS, 'my répo');
    const before = snapshot(repo.root);
    ok(repo, 'import', '--dry-run');
    expect(snapshot(repo.root)).toEqual(before);
    expect(
      imported(repo)
        .hooks.map(({ name }) => name)
        .sort(),
    ).toEqual(['claude-session-start', 'say']);
    ok(repo, 'install');
    expect(repo.has('../home/ran')).toBe(false);
    expect(runAll(repo, 'claude', 'SessionStart').sort()).toEqual([
      [0, 'inline'],
      [0, 'said claude'],
    ]);
    expect(runAll(repo, 'codex', 'SessionStart', {}, 'tools')).toEqual([[0, 'said codex']]);
    expect(runAll(repo, 'copilot', 'sessionEnd')).toEqual([[0, 'said copilot']]);
    ok(repo, 'uninstall');
    for (const path of ['agent-hooks', 'hookc.yaml']) rmSync(repo.path(path), { recursive: true });
    expect(snapshot(repo.root)).toEqual(before);
  });

  it.each([
    ['a.sh', 'cd "$(dirname "$0")/.." && pwd', 'sh', 'depends on its own location'],
    ['a.sh', 'exit 2', 'exec', 'has no #! line'],
    ['a.mjs', "import 'left-pad';", 'node', 'imports left-pad'],
    ['a.py', '', 'wc -l', 'does more with'],
  ])('calls %s where it is when a copy would behave differently', (name, text, program, reason) => {
    const line = `${program} tools/${name}`;
    const repo = new Repo({ [`tools/${name}`]: text, '.claude/settings.json': settings('Stop', command(line)) });
    chmodSync(repo.path(`tools/${name}`), 0o755);
    expect(ok(repo, 'import')).toContain(reason);
    expect(repo.read('agent-hooks/a/claude/hooks.json')).toContain(line);
  });

  it.each([
    [command('exit 2', { if: 'Bash(git *)' }), 'only Claude Code applies its `if`', ['claude', 'copilot']],
    [{ type: 'prompt', prompt: 'Safe?' }, 'needs Claude Code', ['claude']],
    [command('jq .transcript_path'), 'transcript_path', ['claude', 'copilot']],
    [command('python3 ~/own.py'), 'not in this repo', ['claude', 'copilot']],
    [command('echo ${path}'), 'placeholder', ['claude', 'copilot']],
  ])('does not port %j, which keeps the hosts that it had', (handler, reason, hosts) => {
    const repo = new Repo({ '.claude/settings.json': settings('PreToolUse', handler), '../home/own.py': '' });
    expect(imported(repo, '--port').hooks).toMatchObject([{ hosts, objections: [expect.stringContaining(reason)] }]);
    ok(repo, 'install');
    expect(repo.handlers('claude', 'PreToolUse')).toHaveLength(1);
    expect(repo.handlers('copilot', 'PreToolUse').map(({ bash }) => bash)).toEqual([handler.command].filter(Boolean));
  });

  it('lists what it leaves and what it refuses, each with its position, and imports the rest', () => {
    const groups = [{ matcher: '/Bash/', hooks: [command('dead')] }, { hooks: [command('alive')] }];
    const repo = new Repo({
      '.claude/settings.json': json({ hooks: { PostToolUse: groups } }),
      '.claude/settings.local.json': settings('Stop', command('personal')),
      '.claude/skills/deploy/SKILL.md': '---\nname: deploy\nhooks:\n  Stop: []\n---\n',
      '.claude/agents/plain.md': '---\nname: plain\n---\nhooks: only prose\n',
      '.codex/config.toml': 'model = "x"\n[[hooks.Stop]]\n',
      '.codex/hooks.json': '{"hooks": {,}}',
    });
    const { ok: isOk, hooks, diagnostics } = imported(repo);
    expect([isOk, hooks.length]).toEqual([false, 1]);
    expect(diagnostics.map(({ severity, file, line }) => `${severity} ${file}:${line}`).sort()).toEqual([
      'error .codex/hooks.json:1',
      'warning .claude/settings.json:5',
      'warning .claude/settings.local.json:3',
      'warning .claude/skills/deploy/SKILL.md:3',
      'warning .codex/config.toml:2',
    ]);
  });

  it.each([
    ['g.sh', 'for f in "$(dirname "$0")"/*.deny; do [ -f "$f" ] && exit 2; done; exit 0', 'a.deny'],
    ['g.py', 'import glob, os\nexit(2 * len(glob.glob(os.path.join(os.path.dirname(__file__), "*.deny"))))', 'a.deny'],
    ['g.py', 'from pathlib import Path\nexit(2 * Path(__file__).with_suffix(".txt").exists())', 'g.txt'],
    ['g.py', 'from pathlib import Path\nexit(2 * (Path(__file__).parent / ".env").exists())', '.env'],
    ['g.py', 'import os, sys\nexit(2 * os.path.exists(sys.path[0] + "/.rules"))', '.rules'],
    ['g.py', 'import os, rules\nexit(2)', 'rules.py'],
    ['g.py', 'from vendor import rules\nexit(2)', 'vendor/rules.py'],
  ])('keeps %s blocking when it finds its data beside itself: %j', (name, text, data) => {
    const line = `${name.endsWith('.sh') ? 'sh' : 'python3'} "$CLAUDE_PROJECT_DIR"/tools/${name}`;
    const repo = new Repo({
      [`tools/${name}`]: text,
      [`tools/${data}`]: '',
      '.claude/settings.json': settings('PreToolUse', command(line)),
    });
    ok(repo, 'import', '--port');
    ok(repo, 'install');
    expect(runAll(repo, 'claude', 'PreToolUse')).toEqual([[2, '']]);
    for (const host of ['codex', 'copilot'])
      expect(repo.fire(host, HOST_EVENTS['before-tool'][host], shellCall(host, repo.root, 'ls')).decision).toBe('deny');
    expect(imported(repo)).toMatchObject({ hooks: [], diagnostics: [] });
  });

  it.each([
    ['Read', false, 1],
    ['Grep|Glob|WebFetch', false, 1],
    ['^Read$', false, 1],
    ['Read|Edit', true, 1],
    ['Read|Bash', true, 0],
    ['*', true, 0],
  ])('ports the matcher %s to Codex only if it can fire there, and says what it misses', (matcher, isPorted, count) => {
    const repo = new Repo({
      '.claude/settings.json': json({ hooks: { PreToolUse: [{ matcher, hooks: [command('exit 2')] }] } }),
    });
    const [{ hosts, objections }] = imported(repo, '--port').hooks;
    expect([hosts.includes('copilot'), hosts.includes('codex')]).toEqual([true, isPorted]);
    expect(objections).toEqual(Array(count).fill(expect.stringContaining('on Codex')));
  });

  it("passes over hookc's own handlers", () => {
    const repo = new Repo();
    ok(repo, 'add', 'protect-files');
    expect(imported(repo)).toMatchObject({ ok: true, hooks: [], changes: [], diagnostics: [] });
  });
});

describe('a Claude Code plugin', () => {
  const hooks = settings(
    'SessionStart',
    command('sh ${CLAUDE_PLUGIN_ROOT}/hooks/start.sh'),
    command('ls ${CLAUDE_PLUGIN_DATA}'),
  );
  const FILES = {
    '../kit/hooks/start.sh': 'cat "$CLAUDE_PLUGIN_ROOT/text/hello.txt" "$(dirname "$0")/../text/hello.txt"\n',
    '../kit/text/hello.txt': 'Hello. ',
    '../kit/docs/unused.md': '',
  };

  it.each([
    ['hooks/hooks.json', { '../kit/hooks/hooks.json': hooks }, {}],
    ['a file that its manifest names', { '../kit/config/h.json': hooks }, { hooks: './config/h.json' }],
    ['its manifest', {}, JSON.parse(hooks)],
  ])('with hooks in %s becomes one hook that finds its files', (_, files, manifest) => {
    const repo = new Repo(
      { ...FILES, ...files, '../kit/.claude-plugin/plugin.json': json({ name: 'Team Kit', ...manifest }) },
      'my répo',
    );
    expect(ok(repo, 'import', '../kit', '--port')).toContain('only a plugin is given CLAUDE_PLUGIN_DATA');
    expect(refused(repo, 'import', '../kit')).toContain('exists already');
    rmSync(repo.path('../kit'), { recursive: true });
    ok(repo, 'install');
    expect(repo.has('agent-hooks/team-kit/docs')).toBe(false);
    expect(runAll(repo, 'claude', 'SessionStart')).toEqual([[0, 'Hello. Hello.']]);
    expect(repo.fire('codex', 'SessionStart', { session_id: 's', cwd: repo.root, source: 'startup' }).context).toBe(
      'Hello. Hello.',
    );
  });

  it('brings the files that a script finds by a pattern, and stays when it needs a hidden one', () => {
    const kit = (script) =>
      new Repo({
        '../kit/hooks/hooks.json': settings('SessionStart', command('sh ${CLAUDE_PLUGIN_ROOT}/start.sh')),
        '../kit/start.sh': `cd "$(dirname "$0")"; ${script}`,
        '../kit/a.deny': 'a',
        '../kit/rules/b': 'b',
        '../kit/.env': 'c',
      });
    const repo = kit('cat *.deny; ls rules');
    ok(repo, 'import', '../kit');
    ok(repo, 'install');
    expect(runAll(repo, 'claude', 'SessionStart')).toEqual([[0, 'ab']]);
    expect(refused(kit('cat .env'), 'import', '../kit')).toContain('may need .env');
  });

  it('is refused when the folder is none', () => {
    expect(refused(new Repo(), 'import', 'nowhere')).toContain('not a plugin');
  });
});
