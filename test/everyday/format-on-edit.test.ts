import { mkdirSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shellCall, writeCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { after, HookedRepo, patchCall } from './support.ts';

const UNTIDY = 'const   a=1';
const TIDY = 'const a = 1;\n';

function edit(repo, path, content = UNTIDY, host = 'claude') {
  repo.write({ [path]: content });
  return repo.on(host, 'after-tool', after(host, writeCall(host, repo.root, path, content)));
}

describe('with Biome', () => {
  const config = { files: { includes: ['**', '!generated'] } };
  const repo = new HookedRepo({ 'format-on-edit': {} }, { 'biome.json': JSON.stringify(config) }, 'my repo');
  mkdirSync(repo.path('node_modules/.bin'), { recursive: true });
  symlinkSync(resolve('node_modules/.bin/biome'), repo.path('node_modules/.bin/biome'));

  test.each(HOST_NAMES)('%s: formats the edited file only, and says so', (host) => {
    repo.write({ 'src/other.ts': UNTIDY });
    expect(edit(repo, 'src/a.ts', UNTIDY, host).context).toContain('Formatted src/a.ts');
    expect([repo.read('src/a.ts'), repo.read('src/other.ts')]).toEqual([TIDY, UNTIDY]);
  });

  test.each(HOST_NAMES)('%s: a failure reaches the agent and blocks nothing', (host) => {
    const { context, decision } = edit(repo, 'broken.ts', 'const = ;', host);
    expect(context).toMatch(/`biome` failed.*broken\.ts:1/s);
    expect(decision).toBe('pass');
  });

  test.each(['--write.ts', '-rf.ts', '$(touch made).ts', "[id] 'é'.ts"])('%s is only a name', (name) => {
    edit(repo, name);
    expect(repo.read(name)).toBe(TIDY);
    expect(repo.has('made')).toBe(false);
  });

  test.each([
    ['generated/a.ts', UNTIDY],
    ['node_modules/x/a.ts', UNTIDY],
    ['../outside.ts', UNTIDY],
    ['notes.txt', UNTIDY],
    ['tidy.ts', TIDY],
  ])('leaves %s alone in silence', (path, content) => {
    expect(edit(repo, path, content).stdout).toBe('');
    expect(repo.read(path)).toBe(content);
  });

  test('does not follow a symlink out of the repo', () => {
    symlinkSync(`${repo.home}/linked.ts`, repo.path('link.ts'));
    edit(repo, 'link.ts');
    expect(repo.read('link.ts')).toBe(UNTIDY);
  });

  test("formats what is left of a patch's files", () => {
    repo.write({ 'one.ts': UNTIDY, 'moved.ts': UNTIDY });
    const lines = [
      '*** Add File: one.ts',
      '+x',
      '*** Delete File: gone.ts',
      '*** Update File: old.ts',
      '*** Move to: moved.ts',
    ];
    const call = patchCall(shellCall('codex', repo.root, ''), ...lines);
    expect(repo.on('codex', 'after-tool', after('codex', call)).context).toContain('Formatted one.ts, moved.ts.');
  });

  test.each([
    ['sed -i s/a/b/ shell.ts', TIDY],
    ['git checkout -- shell.ts', UNTIDY],
    ['mv before.ts shell.ts', UNTIDY],
    ['cat shell.ts', UNTIDY],
  ])('after %s', (command, expected) => {
    repo.write({ 'shell.ts': UNTIDY });
    repo.on('codex', 'after-tool', after('codex', shellCall('codex', repo.root, command)));
    expect(repo.read('shell.ts')).toBe(expected);
  });

  test.each([
    ['claude', 'PostToolUseFailure'],
    ['copilot', 'postToolUse'],
  ])('%s: not after a failed call', (host, event) => {
    repo.write({ 'failed.ts': UNTIDY });
    repo.fire(host, event, after(host, writeCall(host, repo.root, 'failed.ts'), false));
    expect(repo.read('failed.ts')).toBe(UNTIDY);
  });
});

describe('choosing the formatter', () => {
  const repo = new HookedRepo({ 'format-on-edit': {} });
  for (const name of ['prettier', 'biome', 'ruff', 'gofmt']) repo.onPath(name);
  let count = 0;

  test.each([
    ['a.ts', {}, undefined],
    ['a.py', {}, undefined],
    ['a.go', {}, undefined],
    ['a.ts', { '.prettierrc': '' }, 'prettier'],
    ['a.ts', { 'package.json': '{"devDependencies":{"prettier":"3"}}' }, 'prettier'],
    ['a.ts', { 'package.json': '{"devDependencies":{"eslint-config-prettier":"9"}}' }, undefined],
    ['a.ts', { 'package.json': '{"scripts":{"prettier":"echo"}}' }, undefined],
    ['a.ts', { 'package.json': '{"devDependencies":{"prettier":"3"}}', 'biome.json': '{}' }, 'biome'],
    ['a.ts', { 'package.json': '{"devDependencies":{"@biomejs/biome":"2"}}', '.prettierrc': '' }, 'prettier'],
    ['a.ts', { 'biome.jsonc': '{ // lint\r\n"formatter": { "enabled": false } }', '.prettierrc': '' }, 'prettier'],
    ['a.ts', { 'biome.json': '{ "css": { "formatter": { "enabled": false } } }' }, 'biome'],
    ['a.md', { 'biome.json': '{}', '.prettierrc': '' }, 'prettier'],
    ['a.md', { 'biome.json': '{}' }, 'biome'],
    ['web/a.ts', { 'biome.json': '{}', 'web/.prettierrc': '' }, 'prettier'],
    ['a.py', { 'pyproject.toml': '\ufeff[tool.ruff]\r\nline-length = 99\r\n', '.prettierrc': '' }, 'ruff'],
    ['a.py', { 'requirements-dev.txt': 'pytest\nruff==0.9\n' }, 'ruff'],
    ['a.py', { 'pyproject.toml': '[tool.ruff.lint]\n[tool.black]\n' }, undefined],
    ['a.py', { 'pyproject.toml': '[tool.ruff.format]\n[tool.isort]\nprofile = "black"\n' }, 'ruff'],
    ['cmd/a.go', { 'go.mod': '' }, 'gofmt'],
    ['vendor/x/a.go', { 'go.mod': '' }, undefined],
  ])('%s with %j', (file, files, expected) => {
    const folder = `project${count++}`;
    for (const [name, text] of Object.entries(files)) repo.write({ [`${folder}/${name}`]: text });
    expect(edit(repo, `${folder}/${file}`).stdout).toBe('');
    expect(repo.takeCalls().map((call) => [call[0], call.at(-1)])).toEqual(
      expected ? [[expected, repo.path(`${folder}/${file}`)]] : [],
    );
  });

  test("prefers the repo's own copy", () => {
    repo.write({ 'py/ruff.toml': '' }).standIn('py/.venv/bin/ruff', 'echo from the venv; exit 2');
    expect(edit(repo, 'py/a.py').context).toContain('from the venv');
    expect(repo.takeCalls()[0]).toContain('--force-exclude');
  });

  test('rustfmt writes only through stdin, in the edition of the workspace', () => {
    repo.write({
      'rs/Cargo.toml': '[workspace.package]\nedition = "2021"',
      'rs/a/Cargo.toml': 'edition.workspace = true',
    });
    repo.onPath('rustfmt', 'case $3 in --check) echo "$5"; exit 1;; "") tr -s " ";; esac');
    edit(repo, 'rs/a/lib.rs', 'mod   child;');
    expect(repo.read('rs/a/lib.rs')).toBe('mod child;');
    expect(repo.takeCalls().at(-1)).toEqual(['rustfmt', '--edition', '2021']);
  });
});

test('a formatter that is not installed is reported once, and not fetched', () => {
  const repo = new HookedRepo({ 'format-on-edit': {} }, { '.prettierrc': '' }).onPath('npx').onPath('npm');
  symlinkSync(process.execPath, `${repo.home}/bin/node`);
  repo.env.PATH = `${repo.home}/bin`;
  expect(edit(repo, 'a.ts').notice).toContain('prettier, which is not installed');
  expect(edit(repo, 'b.ts').stdout).toBe('');
  expect(repo.takeCalls()).toEqual([]);
});

test('a configured command gets the chosen files', () => {
  const options = { command: ['shfmt', '{files}', '-w'], files: ['*.sh', '!old/**'] };
  const repo = new HookedRepo({ 'format-on-edit': { options } }).onPath('shfmt');
  for (const path of ['a.sh', 'a.ts', 'old/b.sh']) edit(repo, path);
  expect(repo.takeCalls()).toEqual([['shfmt', repo.path('a.sh'), '-w']]);
});

test.each(HOST_NAMES)('%s: a shell edit formats only what git sees as changed', (host) => {
  const files = { 'old.js': '', 'edited.js': '', 'inner/old.js': '' };
  const repo = new HookedRepo({ 'format-on-edit': { options: { command: ['tidy'] } } }, files).onPath('tidy').commit();
  for (const words of ['init -q', 'add .', 'commit -qm Start']) repo.git('-C', 'inner', ...words.split(' '));
  repo.write({ 'edited.js': 'bar', 'new/é.js': '', 'inner/new.js': '' });
  repo.on(host, 'after-tool', after(host, shellCall(host, repo.root, 'sed -i s/foo/bar/ *.js new/*.js inner/*.js')));
  expect(repo.takeCalls()).toEqual([
    ['tidy', ...['edited.js', 'new/é.js', 'inner/new.js'].map((name) => repo.path(name))],
  ]);
});
