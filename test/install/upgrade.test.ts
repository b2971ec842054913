import { chmodSync, readFileSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { VERSION } from '../../compiler/package.ts';
import { Repo } from '../support/repo.ts';
import { ALL_DENY, decisionsOn, GUARDED } from './hooks.ts';
import { json, ok, refused, snapshot } from './tree.ts';

const MANIFEST = '.hookc-manifest.json';
const CODE_CACHE = '../home/.local/state/hookc/code-cache';

/** A fixture's paths start at the folder that holds both the repo and the home. */
function write(repo, files) {
  for (const [name, text] of Object.entries<string>(files)) {
    const path = `../${name.replace(/\*$/, '')}`;
    repo.write({ [path]: text });
    if (name.endsWith('*')) chmodSync(repo.path(path), 0o755);
  }
  return repo;
}

const everything = (repo) => snapshot(repo.path('..'));

describe.each(['own-settings', 'imported', 'user'])('what 0.1.0 installed: %s', (name) => {
  const { install, before, installed } = JSON.parse(readFileSync(`test/fixtures/install-0.1.0/${name}.json`, 'utf8'));
  const uninstall = ['uninstall', ...install.slice(1)];
  const fresh = () => write(new Repo({ '.git/info/.keep': '' }), before);
  const old = () => write(fresh(), installed);

  it('upgrades to exactly a fresh install, and then uninstalls to the earlier bytes', () => {
    const [upgraded, expected] = [old(), fresh()];
    const earlier = everything(expected);
    expect(ok(expected, ...install)).not.toContain('one more');
    expect(ok(upgraded, ...install)).toContain('the new launcher costs Codex users one more');
    expect(everything(upgraded)).toEqual(everything(expected));
    ok(upgraded, ...uninstall);
    expect(everything(upgraded)).toEqual(earlier);
  });

  it('uninstalls to the earlier bytes without an upgrade', () => {
    const repo = old();
    ok(repo, ...uninstall);
    expect(everything(repo)).toEqual(everything(fresh()));
  });

  it.each([[install], [uninstall]])('is found by %j without its manifests', (args) => {
    const [repo, expected] = [old(), fresh()];
    for (const path of Object.keys(installed).filter((one) => one.endsWith('hookc-manifest.json')))
      rmSync(repo.path(`../${path}`));
    ok(repo, ...args);
    if (args === install) ok(expected, ...install);
    // Nothing records any longer which folders hookc made, or which file it had git exclude.
    const known = (files) =>
      Object.entries(files).filter(([path, is]) => is !== 'folder' && !/manifest|exclude/.test(path));
    expect(Object.fromEntries(known(everything(repo)))).toEqual(Object.fromEntries(known(everything(expected))));
  });
});

it("removes 0.1.0's code cache, and keeps its log", () => {
  const log = '../home/.local/state/hookc/repos/repo-1/log.jsonl';
  const repo = new Repo({ ...GUARDED, [`${CODE_CACHE}/run.cjs-1`]: 'bytes', [log]: '{}\n' });
  ok(repo, 'install');
  expect([repo.has(CODE_CACHE), repo.has(log)]).toEqual([false, true]);
});

it('survives a merge conflict between the manifests of 0.1.0 and of this version', () => {
  const { before, installed } = JSON.parse(readFileSync('test/fixtures/install-0.1.0/own-settings.json', 'utf8'));
  const repo = write(new Repo(), before);
  ok(repo, 'install');
  const ours = repo.read(MANIFEST);
  repo.write({ [MANIFEST]: `<<<<<<< HEAD\n${ours}=======\n${installed[`repo/${MANIFEST}`]}>>>>>>> old\n` });
  ok(repo, 'install');
  expect(repo.read(MANIFEST)).toBe(ours);
  expect(decisionsOn(repo, 'deploy')).toEqual(ALL_DENY);
});

describe('the version that wrote the files', () => {
  const signAs = (repo, path, hookc) => repo.write({ [path]: json({ ...JSON.parse(repo.read(path)), hookc }) });
  const [major, minor] = VERSION.split('.');
  // Each sorts the other way round as text.
  const [NEWER, OLDER] = [`${major}.${Number(minor) + 98}.0-rc.1`, `${VERSION.replace(/-.*/, '')}-0`];

  it('is in the manifest, in a format that 0.1.0 refuses, and stops an older hookc', () => {
    const repo = new Repo(GUARDED);
    ok(repo, 'install');
    expect(JSON.parse(repo.read(MANIFEST))).toMatchObject({ format: 2, hookc: VERSION });
    signAs(repo, MANIFEST, NEWER).write({ 'hookc.yaml': 'keyOfTheFuture: true\n' });
    for (const args of [['install'], ['install', '--check'], ['add', 'notify'], ['remove', 'guard'], ['uninstall']])
      expect(refused(repo, ...args)).toContain(`newer hookc (${NEWER}; this is ${VERSION})`);
    signAs(repo, MANIFEST, OLDER).write(GUARDED);
    ok(repo, 'install');
    expect(JSON.parse(repo.read(MANIFEST)).hookc).toBe(VERSION);

    rmSync(repo.path(MANIFEST));
    signAs(repo, '.codex/hooks/hookc/codex.policy', NEWER);
    expect(refused(repo, 'install')).toContain('codex.policy was written by a newer hookc');
  });

  it.each([
    [['install', '--user'], `../home/.codex/${MANIFEST}`],
    [['build'], 'dist/.hookc-build'],
  ])('stops %j too', (args, record) => {
    const repo = new Repo(GUARDED);
    ok(repo, ...args);
    expect(refused(signAs(repo, record, NEWER), ...args)).toContain('newer hookc');
  });

  it("is absent from 0.1.0's list of built files, which still says what build may replace", () => {
    const stale = 'claude/.claude/hooks/hookc/run.cjs';
    const repo = new Repo({ ...GUARDED, 'dist/.hookc-build': `README.md\n${stale}\n` });
    ok(repo.write({ 'dist/README.md': 'old', [`dist/${stale}`]: 'old' }), 'build');
    expect(repo.has(`dist/${stale}`)).toBe(false);
  });
});
