import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { describe, expect, it } from 'vitest';
import { writeCall } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';
import { ALL_DENY, decisionsOn, GUARDED, guard } from './hooks.ts';
import { at, ok, refused, snapshot } from './tree.ts';

const REACT = { '.git/info/exclude': '#\n', 'src/hooks/useUser.ts': '', 'src/hooks/useCart/index.ts': '' };

describe('add and remove', () => {
  it('need no set-up, work from a subdirectory of a React repo, and leave no trace', () => {
    const repo = new Repo(REACT);
    const before = snapshot(repo.root);
    ok(at(repo, 'src/hooks'), 'add', 'protect-files');
    expect(repo.fire('codex', 'PreToolUse', writeCall('codex', repo.root, 'package-lock.json')).decision).toBe('deny');
    expect(ok(repo, 'add', 'protect-files')).toContain('Nothing to change');
    ok(at(repo, 'src'), 'remove', 'protect-files');
    expect(snapshot(repo.root)).toEqual(before);
  });

  it("keep hookc.yml's comments, BOM and line ends", () => {
    const text = '\uFEFF# Équipe\r\nhosts: codex   # for now\r\nhooks:\r\n    protect-files: # why\r\n# end';
    const repo = new Repo({ 'hookc.yml': text });
    ok(repo, 'add', 'protect-secrets');
    expect(repo.read('hookc.yml')).toBe(text.replace('# end', '    protect-secrets: {}\r\n# end'));
    ok(repo, 'remove', 'protect-secrets');
    expect([repo.read('hookc.yml'), repo.has('hookc.yaml'), repo.has('.claude')]).toEqual([text, false, false]);
  });

  it("switch one of the repo's own hooks off and on, keeping its folder", () => {
    const repo = new Repo({ ...GUARDED, 'hookc.yaml': 'source: agent-hooks\nhooks:\n' });
    ok(repo, 'remove', 'guard');
    expect(ok(repo, 'list')).toMatch(/^off +guard +\(own\) A guard\./m);
    ok(repo, 'add', 'guard');
    expect(repo.read('hookc.yaml')).toBe('source: agent-hooks\nhooks:\n');
    expect(decisionsOn(repo, 'deploy')).toEqual(ALL_DENY);
  });

  it('point at a folder in the repo, and copy one from outside so that clones have it', () => {
    const repo = new Repo({ 'tools/inner/hook.yaml': guard('inner'), '../outer/hook.yaml': guard('outer') });
    ok(at(repo, 'tools'), 'add', './inner/', '../../outer');
    rmSync(repo.path('../outer'), { recursive: true });
    expect(repo.read('hookc.yaml')).toContain('inner: { path: tools/inner }');
    expect(ok(repo, 'install', '--check')).toContain('inner and outer');
  });

  it('set hosts and options', () => {
    const repo = new Repo(GUARDED);
    ok(repo, 'add', 'guard', '--hosts', 'claude,codex', '--option', 'word=*Ask: first # please');
    expect(repo.read('.codex/hooks/hookc/codex.policy')).toContain('*Ask: first # please');
    expect(repo.has('.github')).toBe(false);
  });

  it.each([
    [['extra=a', 'extra=*.b'], '[a, "*.b"]'],
    [['extra={a,b}'], '["{a,b}"]'],
    [['extra=[Mm]akefile', 'extra=[c, d]'], '["[Mm]akefile", c, d]'],
    [['extra=["a,b"]'], '["a,b"]'],
  ])('take %j for the list %s', (options, list) => {
    const repo = new Repo();
    ok(repo, 'add', 'protect-files', ...options.flatMap((option) => ['--option', option]));
    expect(repo.read('hookc.yaml')).toContain(`  protect-files: { options: { extra: ${list} } }\n`);
  });

  it('limit only the added hook with --hosts when others are on', () => {
    const repo = new Repo(GUARDED);
    ok(repo, 'add', 'protect-files', '--hosts', 'copilot');
    expect(decisionsOn(repo, 'deploy')).toEqual(ALL_DENY);
    expect(repo.read('hookc.yaml')).toContain('protect-files: { hosts: [copilot] }');
  });

  it('give each item a line when one line would be too long', () => {
    const repo = new Repo();
    const [first, second] = ['a'.repeat(40), 'b'.repeat(40)];
    ok(repo, 'add', 'protect-files', '--option', `extra=${first}`, '--option', `extra=${second}`);
    expect(repo.read('hookc.yaml')).toContain(`    options:\n      extra:\n        - ${first}\n        - ${second}\n`);
    ok(repo, 'add', 'protect-files', '--option', 'extra=c');
    expect(repo.read('hookc.yaml')).toContain('    options:\n      extra: [c]\n');
  });

  it('keep CR line ends', () => {
    const text = '# ours\rhooks:\r  protect-files: {}\r';
    const repo = new Repo({ 'hookc.yaml': text });
    ok(repo, 'add', 'protect-secrets');
    expect(repo.read('hookc.yaml')).toBe(`${text}  protect-secrets: {}\r`);
    ok(repo, 'remove', 'protect-secrets');
    expect(repo.read('hookc.yaml')).toBe(text);
  });

  it.each([['uninstall'], ['remove', 'guard']])("%s takes Python's cache out of generated folders only", (...args) => {
    const repo = new Repo({ ...GUARDED, 'agent-hooks/guard/lib/rules.py': '' });
    ok(repo, 'install');
    repo.write({ '.codex/hooks/hookc/guard/lib/__pycache__/rules.pyc': '', '.claude/hooks/__pycache__/own.pyc': '' });
    ok(repo, ...args);
    expect([repo.has('.codex'), repo.has('.claude/hooks/__pycache__/own.pyc')]).toEqual([false, true]);
  });

  it('write short lists on one line, and take no other layout for drift', () => {
    const repo = new Repo();
    ok(repo, 'add', 'protect-files');
    expect(repo.read('.hookc-manifest.json')).toContain('"created": ["file", "/hooks", "/hooks/PreToolUse"]');
    for (const path of ['.hookc-manifest.json', '.github/hooks/hookc.json'])
      repo.write({ [path]: JSON.stringify(JSON.parse(repo.read(path)), null, '\t') });
    ok(repo, 'install', '--check');
    repo.write({ '.github/hooks/hookc.json': '{ "version": 1, "hooks": {} }' });
    expect(refused(repo, 'install', '--check')).toContain('hookc.json');
  });

  it.each([
    [['add', 'protect-files', '--option', 'extra=a,*.{b,c}'], {}, "--option 'extra=a' --option 'extra=*.{b,c}'"],
    [
      ['add', 'notify', '--hosts', 'codex'],
      { 'hookc.yaml': 'hosts: claude\nhooks: { protect-files: {} }' },
      'leaves out codex',
    ],
    [['add', 'protect-file'], {}, 'did you mean protect-files?'],
    [['add', './nowhere'], {}, 'no hook.yaml'],
    [['add', 'guard', '--option', 'wrod=x'], GUARDED, 'did you mean word?'],
    [['add', 'guard', '--hosts', 'cloud'], GUARDED, 'did you mean claude?'],
    [['add', '../bad'], { '../bad/hook.yaml': 'name: bad' }, 'description'],
    [['add', 'protect-files'], { 'hookc.yaml': 'hooks: [' }, 'hookc.yaml:1:'],
    [['add', 'protect-files'], { 'hookc.yaml': 'hooks: [protect-secrets]' }, 'hookc.yaml:1:'],
    [['add', 'protect-files'], { 'hookc.yaml': '- a' }, 'hookc.yaml:1:'],
    [['add', 'protect-files'], { '.codex/hooks.json': '{' }, 'hooks.json:1:'],
    [['remove', 'gaurd'], GUARDED, 'did you mean guard?'],
    [['install'], {}, 'hookc add NAME'],
    [['new', 'My Hook'], {}, 'my-hook'],
    [['new', '../up'], {}, 'kebab-case'],
    [['new', 'guard'], GUARDED, 'already exists'],
    [['new', 'protect-files'], {}, 'bundled hook'],
    [['new', 'fine'], { 'hookc.yaml': 'hooks: [' }, 'hookc.yaml:1:'],
  ])('%j is refused, and writes nothing', (args, files, message) => {
    expect(refused(new Repo(files), ...args)).toContain(message);
  });
});

it('list says what exists and what is on', () => {
  const repo = new Repo({ ...GUARDED, 'hookc.yaml': 'source: agent-hooks\nhooks: { protect-files: { mode: warn } }' });
  const { hooks } = JSON.parse(repo.hookc('list', '--json').stdout);
  expect(hooks.filter(({ on }) => on)).toMatchObject([
    { name: 'guard', origin: 'own' },
    { name: 'protect-files', origin: 'bundled', mode: 'warn' },
  ]);
  expect(hooks).toContainEqual(expect.objectContaining({ name: 'protect-secrets', on: false }));
});

describe('new', () => {
  it.each([[[]], [['--script']]])(
    '%j validates, passes its tests, installs, and names a schema that is there',
    (flags) => {
      const repo = new Repo(REACT);
      ok(repo, 'new', 'no-publish', ...flags);
      for (const verb of ['validate', 'test', 'install']) ok(repo, verb);
      expect(decisionsOn(repo, 'npm publish')).toEqual(ALL_DENY);
      for (const path of ['hookc.yaml', 'agent-hooks/no-publish/hook.yaml']) {
        const schema = /\$schema=(.*)/.exec(repo.read(path))[1];
        expect(JSON.parse(repo.read(join(dirname(path), schema)))).toHaveProperty('properties.hosts');
      }
    },
  );

  it('gives a script real types without node_modules', () => {
    const repo = new Repo();
    const script = 'agent-hooks/typed/check.ts';
    const check = () =>
      spawnSync(process.execPath, [resolve('node_modules/typescript/bin/tsc'), '--noEmit', '--strict', script], {
        cwd: repo.root,
        encoding: 'utf8',
      });
    ok(repo, 'new', 'typed', '--script');
    expect(check()).toMatchObject({ status: 0, stdout: '' });
    repo.write({ [script]: repo.read(script).replace('.flags', '.flagz') });
    expect(check().stdout).toContain("'flagz' does not exist");
  });

  it('adds to a collection in src/hooks', () => {
    const repo = new Repo({ 'src/hooks/guard/hook.yaml': guard() });
    ok(repo, 'new', 'second');
    expect(ok(repo, 'validate')).toContain('2 hooks');
  });
});
