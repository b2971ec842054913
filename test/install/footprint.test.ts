import { spawnSync } from 'node:child_process';
import { resolve } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { hostEventsFor } from '../../compiler/model/codec.ts';
import { EVENT_NAMES } from '../../compiler/model/event.ts';
import { isOwnCommand } from '../../compiler/model/runtime.ts';
import { stringsIn } from '../../compiler/support/json.ts';
import { findProgram } from '../../compiler/support/probe.ts';
import { Repo } from '../support/repo.ts';
import { GUARDED } from './hooks.ts';
import { git, ok, snapshot } from './tree.ts';

const GUARDS = ['block-dangerous-commands', 'protect-files', 'protect-secrets'];
const commit = (repo) => [git(repo, 'add', '-A'), git(repo, 'commit', '-m', 'step')];

describe('three guards on three hosts', () => {
  const repo = new Repo();
  let files: string[];
  beforeAll(() => {
    ok(repo, 'add', ...GUARDS);
    commit(repo);
    files = git(repo, 'ls-files').trim().split('\n');
  });

  it('are at most 26 files in git', () => {
    expect(files.length).toBeLessThanOrEqual(26);
  });

  it('have no long line but the launchers', () => {
    const isLong = (line) => line.length > 1000 && !isOwnCommand(line);
    expect(files.filter((path) => repo.read(path).split('\n').some(isLong))).toEqual([]);
  });

  it('add little to a search with git', () => {
    expect(git(repo, 'grep', '-e', 'password', '-e', 'timeout').length).toBeLessThan(8000);
  });

  it.skipIf(!findProgram('rg'))('are skipped by ripgrep', () => {
    const { stdout } = spawnSync('rg', ['--hidden', '--files'], { cwd: repo.root, env: repo.env, encoding: 'utf8' });
    expect(stdout).toContain('.codex/hooks.json');
    expect(stdout).not.toContain('/hookc/');
  });

  it.each([
    ['a message', 'Ask first.', 'Ask twice.'],
    ['a glob', 'vendor/**', 'external/**'],
    ['a program', 'terraform', 'tofu'],
  ])('show one changed word in %s as a short diff', (_, word, changed) => {
    const hook = `name: mine
description: A guard.
rules:
  - { id: apply, event: before-tool, when: { command: { program: terraform } }, deny: Ask first. }
  - { id: vendored, event: before-tool, when: { write: vendor/** }, deny: Not ours. }
`;
    ok(repo.write({ 'agent-hooks/mine/hook.yaml': hook }), 'install');
    git(repo, 'add', '-A');
    ok(repo.write({ 'agent-hooks/mine/hook.yaml': hook.replace(word, changed) }), 'install');
    const diff = git(repo, 'diff');
    expect(diff.length).toBeLessThan(3000);
    const added = diff.split('\n').filter((line) => /^\+ /.test(line));
    expect(added.map((line) => line.includes(changed))).toEqual([true, true, true, true]);
  });
});

it('launchers are at most 800 characters on every event and in every destination', () => {
  const rules = EVENT_NAMES.map((event) => `  - { id: ${event}, event: ${event}, script: check.ts }\n`);
  const repo = new Repo({
    ...GUARDED,
    'agent-hooks/guard/hook.yaml': `name: guard\ndescription: All events.\nonError: deny\nrules:\n${rules.join('')}`,
    'agent-hooks/guard/check.ts': 'export default () => {};\n',
  });
  for (const args of [['install'], ['install', '--user'], ['build']]) ok(repo, ...args);
  const configs = Object.keys(snapshot(repo.path('..'))).filter((path) => path.endsWith('.json'));
  const launchers = configs.flatMap((path) => stringsIn(JSON.parse(repo.read(`../${path}`)))).filter(isOwnCommand);
  const events = HOSTS.flatMap(({ codec }) => EVENT_NAMES.flatMap((event) => hostEventsFor(codec, event)));
  expect(events.filter((event) => !launchers.some((line) => line.includes(` ${event} `)))).toEqual([]);
  expect(launchers.filter((line) => line.length > 800)).toEqual([]);
});

describe("generated JSON follows the repo's formatter", () => {
  const MADE = ['.claude/settings.json', '.codex/hooks.json', '.github/hooks/hookc.json', '.hookc-manifest.json'];
  const indents = (repo) => MADE.map((path) => /\n(\s+)"/.exec(repo.read(path))?.[1]);

  it.each([
    ['\t', { '.editorconfig': '[*]\nindent_style = space\n[*.{json,yml}]\nindent_style = tab\n' }],
    ['    ', { '.editorconfig': '[*]\nindent_size = 8\n', '.prettierrc': 'tabWidth: 4\n' }],
    [
      '\t',
      { 'prettier.config.js': "/** @type {X} */\nexport default {\n\tuseTabs: true, // ours\n\tplugins: ['a'],\n};\n" },
    ],
    [
      '   ',
      {
        'package.json':
          '{"prettier":{"useTabs":true,"overrides":[{"files":"*.json","options":{"useTabs":false,"tabWidth":3}}]}}',
      },
    ],
    ['    ', { 'package.json': '{\n    "prettier": "@team/prettier-config"\n}\n' }],
    ['  ', { 'biome.jsonc': '{ /* ours */ "json": { "formatter": { "indentStyle": "space" } } }' }],
    ['  ', { '.prettierrc': '{ broken', '.editorconfig': '[broken' }],
  ])('%j for %j', (indent, configs) => {
    const repo = new Repo({ ...GUARDED, ...configs });
    ok(repo, 'install');
    expect(indents(repo)).toEqual(MADE.map(() => indent));
  });

  it('and so does a new hookc.yaml', () => {
    const repo = new Repo({ '.prettierrc': 'tabWidth: 4\n' });
    ok(repo, 'add', 'protect-files');
    expect(repo.read('hookc.yaml')).toContain('\n    protect-files: {}\n');
  });

  it("passes Biome's own check; a file that exists keeps its layout, and reformatting is no drift", () => {
    const repo = new Repo({ 'biome.json': '{ "formatter": { "lineWidth": 60 } }\n', '.codex/hooks.json': '{}\n' });
    const biome = (...args) =>
      spawnSync(resolve('node_modules/.bin/biome'), args, { cwd: repo.root, encoding: 'utf8' });
    ok(repo, 'add', 'protect-files', 'backup-before-write');
    const { status, stderr } = biome('check', '--error-on-warnings');
    expect(status, stderr).toBe(0);
    biome('format', '--write', '--indent-style=space');
    ok(repo, 'install', '--check');
    ok(repo, 'add', 'session-context');
    expect(indents(repo)).toEqual(['  ', '  ', '\t', '\t']);
  });
});
