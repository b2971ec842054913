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
    repo.answer(host, event, after(host, writeCall(host, repo.root, 'failed.ts'), false));
    expect(repo.read('failed.ts')).toBe(UNTIDY);
  });
});

describe('choosing the formatter', () => {
  const repo = new HookedRepo({ 'format-on-edit': {} });
  for (const name of ['biome', 'ruff', 'gofmt']) repo.onPath(name);
  repo.standIn('node_modules/.bin/prettier');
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
  for (const words of ['init -q', 'add .', 'commit -qm Start', 'config hookc.trusted true'])
    repo.git('-C', 'inner', ...words.split(' '));
  repo.write({ 'edited.js': 'bar', 'new/é.js': '', 'inner/new.js': '' });
  repo.on(host, 'after-tool', after(host, shellCall(host, repo.root, 'sed -i s/foo/bar/ *.js new/*.js inner/*.js')));
  expect(repo.takeCalls()).toEqual([
    ['tidy', ...['edited.js', 'new/é.js', 'inner/new.js'].map((name) => repo.path(name))],
  ]);
});

describe('conflicts', () => {
  const repo = new HookedRepo({ 'format-on-edit': {} }, { '.prettierrc': '', 'open.md': 'base' }).commit();
  repo.onPath('prettier').write({ 'open.md': 'stashed' }).git('stash', '--quiet');
  repo.write({ 'open.md': 'committed' }).commit();
  expect(() => repo.git('stash', 'pop', '--quiet')).toThrow();

  test.each([
    ['open.md', repo.read('open.md'), false],
    ['open.md', 'ours\n=======\ntheirs\n', false],
    ['open.md', 'resolved\n', true],
    ['added.md', '<<<<<<< HEAD\r\na\r\n||||||| base\r\n=======\r\nb\r\n>>>>>>> topic\r\n', false],
    ['half-resolved.md', 'b\n>>>>>>> topic\n', false],
    ['honest.md', 'Heading\n=======\n\n>>> 1 + 1\n', true],
  ])('%s with %j', (path, text, isFormatted) => {
    edit(repo, path, text);
    expect(repo.takeCalls()).toHaveLength(Number(isFormatted));
  });
});

describe('in a monorepo', () => {
  const manifest = (fields) => JSON.stringify(fields);
  const usesPrettier = manifest({ devDependencies: { prettier: '3' } });
  const repo = new HookedRepo(
    { 'format-on-edit': {} },
    {
      '.prettierrc': '',
      '.prettierignore': 'packages',
      'packages/config-only/.prettierrc': '',
      'packages/own/.prettierrc': '',
      'packages/own/.prettierignore': '',
      'packages/script/package.json': manifest({
        scripts: { fmt: 'prettier -w . --ignore-path skip --config=my.json' },
      }),
      'pnp/.pnp.cjs': '',
      'pnp/package.json': usesPrettier,
      'pnp/member/package.json': '{}',
      'uninstalled/package.json': usesPrettier,
      'py/pyproject.toml': '[tool.ruff]',
      'py/poetry.lock': '',
    },
  );
  repo.onPath('prettier').onPath('yarn', 'pwd -P; exit 1').onPath('poetry', 'echo "$HOME/env"');

  test.each([
    ['config-only', '--ignore-path .prettierignore'],
    ['own', '--ignore-path packages/own/.prettierignore'],
    ['script', '--config packages/script/my.json --ignore-path packages/script/skip'],
  ])('the package %s gets %s', (name, options) => {
    edit(repo, `packages/${name}/a.js`);
    expect(repo.takeCalls()[0].slice(3, -1).join(' ').replaceAll(`${repo.root}/`, '')).toBe(options);
  });

  test("under Plug'n'Play, Yarn starts it from the workspace that depends on it", () => {
    expect(edit(repo, 'pnp/member/a.js').context).toMatch(/\/pnp$/);
    expect(repo.takeCalls()[0].slice(0, 4)).toEqual(['yarn', 'run', '--binaries-only', 'prettier']);
  });

  test('a global copy does not stand in for a dependency', () => {
    expect(edit(repo, 'uninstalled/a.js').notice).toContain('not installed');
    expect(repo.takeCalls()).toEqual([]);
  });

  test("ruff is found in Poetry's virtualenv", () => {
    repo.standIn('../home/env/bin/ruff', 'echo from poetry; exit 2');
    expect(edit(repo, 'py/a.py').context).toContain('from poetry');
  });
});

describe('other checkouts', () => {
  const repo = new HookedRepo({ 'format-on-edit': {} }, { '.prettierrc': '', '.gitignore': 'trees' }).commit();
  repo.standIn('node_modules/.bin/prettier');

  test.each(['trees/inside', '../outside'])('the worktree %s is formatted by its own ignore files', (path) => {
    repo.git('worktree', 'add', '--quiet', path);
    edit(repo, `${path}/a.js`);
    expect(repo.takeCalls().map((call) => call.slice(3))).toEqual([
      ['--ignore-path', repo.path(`${path}/.gitignore`), repo.path(`${path}/a.js`)],
    ]);
  });

  test('a folder that only claims to be a worktree is left alone', () => {
    repo.write({ '../claims/.git': `gitdir: ${repo.root}/.git/worktrees/claims`, '../claims/.prettierrc': '' });
    edit(repo, '../claims/a.js');
    expect(repo.takeCalls()).toEqual([]);
  });

  test('a repo inside goes by its own config, once it is trusted', () => {
    repo.git('init', '--quiet', 'inner');
    expect(edit(repo, 'inner/a.js').stdout).toBe('');
    expect(edit(repo.write({ 'inner/.prettierrc': '' }), 'inner/a.js').notice).toContain('hookc.trusted');
    expect(repo.takeCalls()).toEqual([]);
    repo.git('-C', 'inner', 'config', 'hookc.trusted', 'true');
    edit(repo, 'inner/a.js');
    expect(repo.takeCalls()).toHaveLength(1);
  });
});
