// Claude Code drops the handler keys that it does not know whenever it saves a settings file, and Copilot reads those too.
import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { Patient } from '../doctor/patient.ts';

const FILES = ['.claude/settings.json', '.claude/settings.local.json'];
const MINE = { hooks: { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] } };
const own = (command, more = {}) => ({ type: 'command', command, ...more });

function installed() {
  const hooks = [
    own('echo plain', { description: 'A note.' }),
    own('echo bash', { shell: 'bash' }),
    own('sh "${CLAUDE_PLUGIN_ROOT}/hooks/say.sh"'),
    own('echo pwsh', { shell: 'powershell' }),
  ];
  const repo = new Patient({
    '.claude/settings.json': MINE,
    'src/hooks/guard/hook.yaml':
      'name: guard\ndescription: A guard.\nrules:\n  - { id: no, event: before-tool, when: { command: forbidden }, deny: No. }\n',
    'src/hooks/guard/claude/hooks.json': { hooks: { SessionStart: [{ hooks }] } },
    'src/hooks/guard/claude/say.sh': 'echo script; cat\n',
  });
  repo.env.PATH += `:${process.env.PATH}`;
  expect(repo.hookc('install')).toMatchObject({ status: 0 });
  return repo.trust();
}

function save(repo) {
  const known = (key, value) => (['bash', 'powershell', 'description'].includes(key) ? undefined : value);
  return repo.put(Object.fromEntries(FILES.map((file) => [file, JSON.parse(repo.read(file), known)])));
}

describe('after Claude Code has saved its settings', () => {
  it('install finds nothing to do, import nothing to take, and uninstall takes all out', () => {
    const repo = save(installed());
    const before = FILES.map((file) => repo.read(file));
    expect(repo.hookc('install', '--check')).toMatchObject({ status: 0 });
    expect(JSON.parse(repo.hookc('install', '--json').stdout).changes).toEqual([]);
    expect(FILES.map((file) => repo.read(file))).toEqual(before);
    const { hooks } = JSON.parse(repo.hookc('import', '--dry-run', '--json').stdout);
    expect(hooks.map(({ name }) => name)).toEqual(['claude-stop']);
    expect(repo.hookc('uninstall')).toMatchObject({ status: 0 });
    expect(JSON.parse(repo.read(FILES[0]))).toEqual(MINE);
    expect(repo.has(FILES[1])).toBe(false);
  });

  it('doctor finds what it found before, and no double firing', () => {
    const repo = installed();
    const before = repo.codes();
    expect(before).not.toContain('fires-twice');
    expect(save(repo).codes()).toEqual(before);
  });

  it("a hook's own handlers run under Claude Code, and do nothing under Copilot", () => {
    const repo = save(installed());
    const run = (handler, env) => {
      const [program, args, options] = repo.spawning('claude', handler, { env });
      const { status, stdout } = spawnSync(program, args, { ...options, encoding: 'utf8' });
      return `${status} ${stdout}`.trim();
    };
    const handlers = repo.handlers('claude', 'SessionStart');
    expect(handlers.slice(0, 3).map((handler) => run(handler, {}))).toEqual(['0 plain', '0 bash', '0 script']);
    // Cursor, which also runs these, appends the payload.
    expect(run({ command: `${handlers[2].command} <<'EOF'\npayload\nEOF` }, {})).toBe('0 script\npayload');
    expect(handlers.map((handler) => run(handler, { COPILOT_PROJECT_DIR: repo.root }))).toEqual(['0', '0', '0', '0']);
  });
});
