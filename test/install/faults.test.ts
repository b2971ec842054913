import { readFileSync, symlinkSync } from 'node:fs';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { claude } from '../../compiler/hosts/claude/index.ts';
import { handlersOfEntry } from '../../compiler/hosts/kit/config/hook-config.ts';
import { applyChanges, clearStaging } from '../../compiler/install/apply.ts';
import { planInstall } from '../../compiler/install/plan.ts';
import { Refusal } from '../../compiler/model/diagnostic.ts';
import { Repo } from '../support/repo.ts';
import { git, json, snapshot } from './tree.ts';

/** Lets `left` more changes through to the disk. After that, a killed process changes nothing and a full disk takes no data. */
const fault = vi.hoisted(() => ({ left: Infinity, kind: '' }));

// Test files share their imports. These must load again with the mock, and again after it.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock('node:fs');
  vi.resetModules();
});

vi.mock('node:fs', async (original) => {
  const fs = await original();
  const failing =
    (name) =>
    (...args) => {
      if (fault.kind === 'kill' && fault.left-- <= 0) throw new Error('killed');
      if (fault.kind === 'full' && name === 'writeFileSync' && fault.left-- === 0) {
        fs.writeFileSync(args[0], 'part');
        throw Object.assign(new Error('full'), { code: 'ENOSPC', syscall: 'write' });
      }
      return fs[name](...args);
    };
  const names = ['writeFileSync', 'renameSync', 'rmSync', 'mkdirSync', 'rmdirSync'];
  return { ...fs, ...Object.fromEntries(names.map((name) => [name, failing(name)])) };
});

const FOLDER = '.claude/hooks/hookc';
const MINE = { hooks: [{ type: 'command', command: './mine.sh' }] };
const entries = [{ event: 'Stop', entry: { hooks: [{ type: 'prompt', prompt: 'Done?' }] } }];
const installation = {
  files: ['runtime.cjs', 'claude.Stop.plan', 'guard/data.txt'].map((name) => ({
    path: `${FOLDER}/${name}`,
    content: name,
  })),
  configs: [
    { path: '.claude/settings.json', host: 'claude', entries },
    { path: '.claude/settings.local.json', host: 'claude', entries, personal: true },
  ],
};
const [{ fingerprint }] = handlersOfEntry('Stop', MINE);
const replacements = [{ hook: 'mine', file: '.claude/settings.json', event: 'Stop', fingerprint, runs: 'mine.sh' }];

const newRepo = () =>
  new Repo({ '.git/info/exclude': '*.log', '.claude/settings.json': json({ hooks: { Stop: [MINE] } }) }).root;

function run(root, uninstall, kind = '', left = Infinity) {
  const scope = { root, isRepo: true, hosts: [{ ...claude, folder: FOLDER }] };
  clearStaging(root);
  // As in the CLI, an uninstall compiles nothing unless the manifest is lost.
  const known = uninstall ? { files: [], configs: [] } : installation;
  const plan = planInstall({ scope, installation: known, replacements, uninstall });
  Object.assign(fault, { kind, left });
  try {
    applyChanges(root, plan);
    return fault.left < 0 ? new Error('killed') : undefined;
  } catch (error) {
    return error;
  } finally {
    fault.kind = '';
  }
}

describe.each([
  ['install', false],
  ['uninstall', true],
])('%s', (_, uninstall) => {
  const start = () => {
    const root = newRepo();
    if (uninstall) run(root, false);
    return root;
  };

  it.each([
    ['install', false],
    ['uninstall', true],
  ])('killed at any step leaves valid files, and %s then gives its usual result', (_, thenUninstall) => {
    const reference = newRepo();
    const untouched = snapshot(reference);
    if (!thenUninstall) run(reference, false);
    let step = 0;
    for (let root = start(); run(root, uninstall, 'kill', step); root = start(), step++) {
      expect(JSON.parse(readFileSync(`${root}/.claude/settings.json`, 'utf8')).hooks.Stop).toHaveLength(1);
      expect(run(root, thenUninstall)).toBeUndefined();
      expect(snapshot(root), `step ${step}`).toEqual(snapshot(reference));
      run(root, true);
      expect(snapshot(root), `step ${step}`).toEqual(untouched);
    }
    expect(step).toBeGreaterThan(8);
  });

  it('changes nothing when the disk fills up at any write', () => {
    const root = start();
    const before = snapshot(root);
    let step = 0;
    for (let error = run(root, uninstall, 'full', step); error; error = run(root, uninstall, 'full', ++step)) {
      expect(error).toBeInstanceOf(Refusal);
      expect(error.message).toContain('the disk is full');
      expect(snapshot(root)).toEqual(before);
    }
    expect(step).toBeGreaterThan(1);
  });
});

it('a killed run never shows git a copy of personal settings, and leaves no file of its own behind a link', () => {
  const settings = json({ env: { KEY: 'made-up-value' } });
  let step = 0;
  for (let isKilled = true; isKilled; step += 3) {
    const repo = new Repo({
      '.gitignore': '*.local.json\n',
      '.git/info/exclude': '*.log',
      'mine/a.local.json': settings,
      '.claude/x': '',
    });
    symlinkSync('../mine/a.local.json', repo.path('.claude/settings.local.json'));
    const before = snapshot(repo.root);
    isKilled = run(repo.root, false, 'kill', step) !== undefined;
    const visible = git(repo, 'ls-files', '--others', '--exclude-standard').trim().split('\n');
    expect(visible.filter((path) => repo.read(path).includes('made-up-value'))).toEqual([]);
    run(repo.root, true);
    expect(snapshot(repo.root), `step ${step}`).toEqual(before);
  }
  expect(step).toBeGreaterThan(12);
});
