import { cpSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import glob from 'fast-glob';
import { describe, expect, test } from 'vitest';
import { findProgram } from '../../compiler/support/probe.ts';
import { command, grouped, Patient } from './patient.ts';

const hookYaml = (text) => `name: guard
description: A guard.
rules:
  - { id: deploy, event: before-tool, when: { command: { program: deploy } }, deny: ${text} }
  - { id: check, event: session-start, context: { run: [no-such-program] } }
`;

function installed() {
  const patient = new Patient({ 'hookc.yaml': 'source: hooks\n', 'hooks/guard/hook.yaml': hookYaml('Not here.') });
  const { status, output } = patient.hookc('install');
  if (status !== 0) throw new Error(output);
  return patient.trust();
}

const START = { session_id: 's', hook_event_name: 'SessionStart', source: 'startup' };

describe("hookc's own installation", () => {
  test('gives no findings when it is healthy, from any folder, and nothing is changed or run', () => {
    const patient = installed();
    patient.put({ '~/.claude/settings.json': grouped(command('echo ran > "$HOME/ran"'), { event: 'SessionStart' }) });
    const snapshot = () =>
      glob
        .sync('**', { cwd: patient.path('..'), dot: true, absolute: true, onlyFiles: false, ignore: ['home/bin/**'] })
        .map((path) => [path, statSync(path).mtimeMs]);
    const before = snapshot();
    expect([patient.codes(), patient.codes('hooks/guard')]).toEqual([[], []]);
    expect(snapshot()).toEqual(before);
    expect(JSON.parse(patient.hookc('doctor', '--json').stdout).hosts).toContainEqual({
      name: 'copilot',
      title: 'Copilot',
      found: true,
      version: null,
      handlers: 2,
    });
  });

  test('gives no findings when it was copied from dist/', () => {
    const patient = new Patient({ 'src/hooks/guard/hook.yaml': hookYaml('Not here.') }).buildAndCopy();
    expect(patient.trust().codes()).toEqual([]);
  });

  test('cannot log when the state folder cannot be made', () => {
    expect(installed().put({ '~/.local/state': 'a file' }).codes()).toEqual(['unwritable-state']);
  });

  test('is weakened by HOOKC_MODE, which may also be malformed', () => {
    const patient = installed();
    const codesWith = (setting) => {
      patient.env.HOOKC_MODE = setting;
      return patient.codes();
    };
    expect(['guard = warn', 'observe', 'guard=off', 'guard=block,other=warn'].map(codesWith)).toEqual([
      ['mode-override'],
      ['invalid-mode'],
      ['invalid-mode'],
      [],
    ]);
  });

  test('does not reach other clones when git ignores it', () => {
    const patient = installed();
    symlinkSync(findProgram('git'), `${patient.bin}/git`);
    expect(patient.codes()).toEqual([]);
    expect(patient.put({ '.gitignore': '*.cjs\n' }).codes()).toEqual(['ignored-output']);
  });

  test('is stale after an edit of a hook, until it is installed again', () => {
    const patient = installed().put({ 'hooks/guard/hook.yaml': hookYaml('Ask first.') });
    expect(patient.findings()).toMatchObject([{ code: 'stale-output', fix: 'run `hookc install`' }]);
    patient.hookc('install');
    expect(patient.codes()).toEqual([]);
  });

  test("is stale in the user's home too", () => {
    const patient = new Patient();
    expect(patient.hookc('add', '--user', 'protect-files').status).toBe(0);
    const planted = `${patient.home}/.claude/hooks/hookc-user/runtime.cjs`;
    expect(patient.codes()).toEqual(['unreviewed-hook']);
    patient.put({ [planted]: `${readFileSync(planted, 'utf8')}// edited\n` });
    expect(patient.findings()).toContainEqual(
      expect.objectContaining({ code: 'stale-output', fix: 'run `hookc install --user`' }),
    );
  });

  test('names a mistake in a hook', () => {
    expect(
      installed()
        .put({ 'hooks/guard/hook.yaml': hookYaml('x').replace('before-tool', 'befor-tool') })
        .findings(),
    ).toMatchObject([{ file: 'hooks/guard/hook.yaml', line: 4 }]);
  });

  test('names a config that its host drops, once', () => {
    const patient = installed();
    patient.put({ '.codex/hooks.json': { $schema: 'x', ...JSON.parse(patient.read('.codex/hooks.json')) } });
    expect(patient.codes()).toEqual(['unknown-top-level-key']);
  });

  test('names hooks that are switched off, once for each host', () => {
    const patient = installed();
    patient.put({
      '.claude/settings.json': { disableAllHooks: true, ...JSON.parse(patient.read('.claude/settings.json')) },
    });
    expect(patient.codes()).toEqual(['hooks-off', 'hooks-off']);
  });

  test("lacks Claude Code's subdirectory entry in a fresh clone", () => {
    const patient = installed();
    rmSync(patient.path('.claude/settings.local.json'));
    expect(patient.codes()).toEqual(['missing-subdirectory-entry']);
  });

  test('names a missing runtime, and the start that failed for it', () => {
    const patient = installed();
    rmSync(patient.path('.codex/hooks/hookc/runtime.cjs'));
    patient.fire('codex', 'SessionStart', START);
    expect(patient.codes().sort()).toEqual(['could-not-start', 'missing-script', 'stale-output']);
    patient.hookc('install');
    expect(patient.codes()).toEqual([]);
  });

  test('names a missing Node once for each host', () => {
    const patient = installed();
    rmSync(`${patient.bin}/node`);
    expect(patient.findings().map(({ code, file }) => `${code} ${file}`)).toEqual([
      'missing-program .claude/settings.json',
      'missing-program .codex/hooks.json',
      'missing-program .github/hooks/hookc.json',
    ]);
  });

  test('names a recent error once, until the hooks change', () => {
    const patient = installed();
    for (const host of ['claude', 'codex']) patient.fire(host, 'SessionStart', START);
    expect(patient.findings()).toMatchObject([
      { code: 'recent-error', message: expect.stringContaining('no-such-program') },
    ]);
    patient.put({ 'hooks/guard/hook.yaml': hookYaml('Changed.') }).hookc('install');
    expect(patient.codes()).toEqual([]);
  });

  test('fires twice on each host where it is a plugin as well', () => {
    const patient = installed();
    expect(patient.hookc('build').status).toBe(0);
    const settings = {
      extraKnownMarketplaces: { market: { source: { source: 'directory', path: patient.path('dist') } } },
      enabledPlugins: { 'guard@market': true },
    };
    cpSync(patient.path('dist/plugins/guard'), `${patient.home}/.codex/plugins/cache/market/guard/1.0.0`, {
      recursive: true,
    });
    patient
      .trust('[plugins."guard@market"]\nenabled = true\n')
      .put({ '~/.claude/settings.json': settings, '~/.copilot/settings.json': settings });
    expect(
      patient
        .findings()
        .map(({ message }) => message.split(/[:(]/)[0])
        .sort(),
    ).toEqual([
      'Claude Code runs guard twice',
      'Codex runs guard twice',
      'Codex skips hooks in this file without a word ',
      'Copilot runs guard twice',
    ]);
  });
});
