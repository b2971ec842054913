import { rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { command, flat, grouped, Patient } from './patient.ts';

const CLAUDE = '.claude/settings.json';
const CODEX = '.codex/hooks.json';
const COPILOT = '.github/hooks/guard.json';
const ECHO = command('echo hi');
const SCRIPT = { 'guard.js': '// A guard.\n' };
const FOR_CLAUDE = 'node "$CLAUDE_PROJECT_DIR/guard.js"';
const FOR_CODEX = 'node "$(git rev-parse --show-toplevel)/guard.js"';

const healthy = () =>
  new Patient({
    ...SCRIPT,
    [CLAUDE]: grouped(command(FOR_CLAUDE, { bash: 'exit 0', powershell: 'exit 0' }), { matcher: 'Bash' }),
    [CODEX]: grouped(command(FOR_CODEX), { matcher: 'Bash' }),
    [COPILOT]: flat({ bash: 'node guard.js || true', matcher: 'bash' }),
    '.github/hooks/data/package.json': { name: 'data' },
  }).trust();

describe('a healthy repo', () => {
  test('gives no findings', () => {
    expect(healthy().hookc('doctor')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No problems found'),
    });
  });

  test('with no hooks is told so', () => {
    expect(new Patient().hookc('doctor')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No hooks are set up'),
    });
  });

  test.each([
    '[ -f "$CLAUDE_PROJECT_DIR/gone.sh" ] && sh "$CLAUDE_PROJECT_DIR/gone.sh"',
    'if command -v gone; then gone; fi',
    'cd "$CLAUDE_PROJECT_DIR" && node guard.js gone.js',
    'node -e "1" gone.js',
    'X=1 node "${CLAUDE_PROJECT_DIR:-.}"/guard.js',
    '"$MY_TOOLS/gone.sh"',
    'PATH=/opt/tools gone',
  ])('may run %s', (line) => {
    expect(new Patient({ ...SCRIPT, [CLAUDE]: grouped(command(line)) }).codes()).toEqual([]);
  });

  test('may repeat a Claude Code handler word for word, and save it with a BOM and CRLF', () => {
    const config = grouped(command(FOR_CLAUDE));
    const saved = `\ufeff${JSON.stringify(config, null, '\t').replaceAll('\n', '\r\n')}`;
    expect(new Patient({ ...SCRIPT, [CLAUDE]: saved, '.claude/settings.local.json': config }).codes()).toEqual([]);
  });
});

describe('a fault in the files', () => {
  const text = JSON.stringify(grouped(ECHO));
  test.each([
    ['json-comment', { [CLAUDE]: `// note\n${text}` }],
    ['json-syntax', { [COPILOT]: '{ "hooks": {}, }' }],
    ['json-bom', { [CODEX]: `\ufeff${text}` }],
    ['json-depth', { [CODEX]: '['.repeat(50_000) }],
    ['json-duplicate-key', { [CODEX]: '{ "hooks": {}, "hooks": {} }' }],
    ['not-utf8', { [CLAUDE]: Buffer.from(text, 'utf16le') }],
    ['toml-syntax', { '.codex/config.toml': '[features' }],
    ['invalid-config', { [CODEX]: 'null' }],
    ['invalid-field', { [CLAUDE]: grouped({ ...ECHO, timeout: 0 }) }],
    ['invalid-setting', { [CLAUDE]: { permissions: { allow: 'Bash' }, ...grouped(ECHO) } }],
    ['unknown-top-level-key', { [CODEX]: { version: 1, ...grouped(ECHO) } }],
    ['matcher-never-matches', { [CLAUDE]: grouped(ECHO, { matcher: '/Bash/' }) }],
    ['matcher-never-matches', { '.codex/config.toml': '[[hooks.PreToolUse]]\nmatcher = "bash"\nhooks = []\n' }],
    ['unread-config', { '.claude/hooks/hooks.json': grouped(ECHO) }],
    ['unread-config', { '.codex/hooks/guard.json': grouped(ECHO) }],
    ['unread-config', { '.github/hooks/guard.jsonc': flat(ECHO) }],
    ['nested-config', { '.github/hooks/guard/fixture.json': flat(ECHO) }],
    ['missing-script', { [CLAUDE]: grouped(command(FOR_CLAUDE)) }],
    ['missing-script', { [CLAUDE]: grouped(command('node', { args: ['${CLAUDE_PROJECT_DIR}/gone.mjs'] })) }],
    ['missing-script', { [CODEX]: grouped(command(FOR_CODEX)) }],
    ['missing-script', { [COPILOT]: flat({ bash: './gone.sh' }) }],
    ['missing-program', { [COPILOT]: flat({ exec: 'python3', args: ['x.py'] }) }],
    ['missing-folder', { [COPILOT]: flat({ ...ECHO, cwd: 'gone' }) }],
    ['not-executable', { 'guard.sh': '#!/bin/sh\n', [COPILOT]: flat({ bash: './guard.sh' }) }],
    ['crlf-script', { 'guard.sh': 'exit 0\r\n', [COPILOT]: flat({ bash: 'sh guard.sh' }) }],
    ['relative-script', { ...SCRIPT, [CLAUDE]: grouped(command('node guard.js')) }],
    ['relative-script', { ...SCRIPT, [CODEX]: grouped(command('node ./guard.js')) }],
    ['unset-variable', { ...SCRIPT, [CODEX]: grouped(command(FOR_CLAUDE)) }],
    ['hooks-off', { [CLAUDE]: grouped(ECHO), '.claude/settings.local.json': { disableAllHooks: true } }],
    ['hooks-off', { [CODEX]: grouped(ECHO), '.codex/config.toml': '[features]\nhooks = false\n' }],
    ['hooks-off', { [COPILOT]: { ...flat(ECHO), disableAllHooks: true } }],
    ['hooks-off', { [COPILOT]: flat(ECHO), [CLAUDE]: { disableAllHooks: true } }],
    [
      'fires-twice',
      {
        ...SCRIPT,
        [CLAUDE]: grouped(command(FOR_CLAUDE), { matcher: 'Bash' }),
        [COPILOT]: flat({ bash: 'node guard.js', matcher: 'bash' }),
      },
    ],
    ['fires-twice', { [COPILOT]: { hooks: { agentStop: [ECHO], Stop: [ECHO] } } }],
    [
      'fires-twice',
      {
        [CODEX]: grouped(ECHO, { event: 'Stop' }),
        '.codex/config.toml': '[[hooks.Stop]]\nhooks = [{ type = "command", command = "echo hi" }]\n',
      },
    ],
    [
      'args-under-copilot',
      {
        ...SCRIPT,
        [COPILOT]: flat(ECHO),
        [CLAUDE]: grouped(command('node', { args: ['${CLAUDE_PROJECT_DIR}/guard.js'] })),
      },
    ],
    ['dropped-by-copilot', { '~/.copilot/config.json': {}, [CLAUDE]: grouped(ECHO, { matcher: '' }) }],
  ])('is named: %s (%#)', (code, files) => {
    expect(new Patient(files).codes()).toEqual([code]);
  });

  test('is shown with its position and fix, and without the secrets beside it', () => {
    const token = `ghp_${'a1B2c3'.repeat(6)}`;
    const config = `{\n  "env": { "T": "${token}" }, "hooks": { "Stopp": [] }\n}`;
    const { stdout } = new Patient({ [CLAUDE]: config }).hookc('doctor');
    expect(stdout).toContain('.claude/settings.json:2:74: error[unknown-event]');
    expect(stdout).toContain('fix: did you mean Stop?');
    expect(stdout).not.toContain(token.slice(-12));
  });

  test('is an unquoted path only where the path has a blank', () => {
    const files = { ...SCRIPT, [CLAUDE]: grouped(command('node $CLAUDE_PROJECT_DIR/guard.js')) };
    expect([new Patient(files).codes(), new Patient(files, 'my repo').codes()]).toEqual([[], ['unquoted-path']]);
  });

  test("may be a script's interpreter", () => {
    const patient = new Patient({ [COPILOT]: flat({ bash: './guard' }) }).putProgram(
      'guard',
      '#!/usr/bin/env python3\n',
    );
    expect(patient.findings()).toMatchObject([
      { code: 'missing-program', message: expect.stringContaining('python3') },
    ]);
  });

  test('is not a loop of links', () => {
    const patient = healthy();
    symlinkSync('..', patient.path('.github/hooks/data/up'));
    symlinkSync('self', patient.path('.github/hooks/self'));
    expect(patient.codes()).toEqual([]);
  });
});

describe('a fault on this machine', () => {
  test.each([
    ['.claude.json', CLAUDE],
    ['.copilot/config.json', COPILOT],
  ])('is an untrusted folder, without %s', (record, file) => {
    const patient = healthy();
    rmSync(`${patient.home}/${record}`);
    expect(patient.findings()).toMatchObject([{ code: 'untrusted-folder', file }]);
  });

  test('is a folder that Codex does not trust, and a hook that it has not reviewed', () => {
    const patient = healthy().put({ '~/.codex/config.toml': '' });
    expect(patient.codes()).toEqual(['untrusted-folder', 'unreviewed-hook']);
  });

  test('is a Codex hook that changed since its review, but not a changed script', () => {
    const patient = healthy().put({ 'guard.js': '// Changed.\n' });
    expect(patient.codes()).toEqual([]);
    patient.put({ [CODEX]: grouped(command(FOR_CODEX, { timeout: 5 }), { matcher: 'Bash' }) });
    expect(patient.findings()).toMatchObject([
      { code: 'unreviewed-hook', message: expect.stringContaining('changed') },
    ]);
  });

  test('is a Codex hook that the user switched off', () => {
    expect(healthy().trust('enabled = false\n').codes()).toEqual(['hooks-off']);
  });

  test('is a missing Node', () => {
    const patient = healthy();
    rmSync(`${patient.bin}/node`);
    expect(patient.codes()).toEqual(['missing-program', 'missing-program', 'missing-program']);
  });

  test('is a host older than the one tested, which is asked without touching the home', () => {
    const reporting = (version) =>
      healthy().putProgram('~/bin/codex', `#!/bin/sh\n: > "$HOME/touched"; echo codex-cli ${version}\n`);
    const old = reporting('0.99.0');
    expect(old.findings()).toMatchObject([{ code: 'old-host', message: expect.stringContaining('Codex 0.99.0') }]);
    expect(old.has(`${old.home}/touched`)).toBe(false);
    expect(reporting('0.1000.0').codes()).toEqual([]);
  });

  test("is a subdirectory, for Claude Code's shared settings", () => {
    expect(healthy().put({ 'sub/file': '' }).codes('sub')).toEqual(['missing-subdirectory-entry']);
  });

  test("is a worktree whose Codex hooks differ from the main checkout's", () => {
    const patient = new Patient({
      [CODEX]: grouped(ECHO),
      '.git/worktrees/tree/HEAD': '',
      '../tree/.git': 'gitdir: ../repo/.git/worktrees/tree\n',
      [`../tree/${CODEX}`]: grouped(ECHO),
    }).trust();
    expect(patient.codes('../tree')).toEqual([]);
    expect(patient.put({ [`../tree/${CODEX}`]: grouped(command('echo new')) }).codes('../tree')).toEqual([
      'worktree-config',
    ]);
  });

  test("is a plugin with a copy of the repo's script", () => {
    const patient = healthy();
    patient.put({
      '~/plugin/guard.js': SCRIPT['guard.js'],
      '~/plugin/hooks/hooks.json': grouped(command('node "${CLAUDE_PLUGIN_ROOT}/guard.js"')),
      '~/.claude/settings.json': { enabledPlugins: { 'guard@market': true } },
      '~/.claude/plugins/installed_plugins.json': {
        plugins: { 'guard@market': [{ installPath: `${patient.home}/plugin` }] },
      },
    });
    expect(patient.findings()).toMatchObject([{ code: 'fires-twice', fix: expect.stringContaining('guard@market') }]);
    expect(
      patient.put({ '.claude/settings.local.json': { enabledPlugins: { 'guard@market': false } } }).codes(),
    ).toEqual([]);
  });
});

test.each([
  ['npx tsx "$CLAUDE_PROJECT_DIR/g.ts"', ['missing-script']],
  ['npx -y tsx@4 "$CLAUDE_PROJECT_DIR/g.ts"', ['missing-script']],
  ['echo | sh "$CLAUDE_PROJECT_DIR/g.sh"', ['missing-script']],
  ['echo | npx tsx "$CLAUDE_PROJECT_DIR/there.ts"', []],
  ['npx prettier --write later.ts', []],
  ['test -f g.sh && echo | sh g.sh', []],
])('follows %s to its script', (line, codes) => {
  const patient = new Patient({ 'there.ts': '', '.claude/settings.json': grouped(command(line)) });
  expect(patient.putProgram('~/bin/npx', '#!/bin/sh\n').trust().codes()).toEqual(codes);
});
