import { readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';

const YAML = `name: a
description: Café rules | <b>.
hosts: [copilot, claude, codex]
rules:
  - id: s
    event: [before-tool]
    when: { command: { program: [kill], flags: ['-9'] } }
    script: check.ts
  - id: t
    event: stop
    deny: |
      Two
      lines
`;

const SOURCES = {
  'src/hooks/a/hook.yaml': YAML,
  'src/hooks/a/check.ts':
    "import { deny } from 'hookc';\nimport word from 'word';\nexport default () => deny(`${word}\n`);\n",
  'src/hooks/a/data.json': '{\n"hooks": {}\n}\n',
  'src/hooks/a/.env': 'TOKEN=1\n',
  'src/hooks/b/hook.yaml':
    'name: b\ndescription: B.\nhosts: codex\nrules: [{ id: r, event: session-start, context: Hi }]\n',
  'node_modules/word/package.json': '{ "name": "word", "version": "1.2.3", "license": "ISC" }',
  'node_modules/word/index.js': "module.exports = 'no';\n",
  'node_modules/word/LICENSE': 'The licence of word.\n',
};

function built(repo, ...args) {
  expect(repo.hookc('build', ...args)).toMatchObject({ status: 0 });
  return treeOf(repo);
}

function treeOf(repo) {
  const paths = readdirSync(repo.path('dist'), { recursive: true }).sort();
  const contentOf = (path) => (statSync(path).isFile() ? readFileSync(path, 'utf8') : 'folder');
  return Object.fromEntries(paths.map((path) => [path, contentOf(join(repo.path('dist'), path))]));
}

const clean = built(new Repo(SOURCES));
const versionIn = (tree, name) => JSON.parse(tree[`plugins/${name}/.claude-plugin/plugin.json`]).version;

test('the tree has a folder for each host, plugins, a marketplace and a catalogue', () => {
  expect(Object.keys(clean)).toEqual(
    expect.arrayContaining([
      'copilot/.github/hooks/a.json',
      'codex/.codex/hooks.json',
      'claude/.claude/settings.json',
      'plugins/a/hooks.json',
      'plugins/a/hooks/hooks.json',
      'plugins/a/hooks/codex.json',
    ]),
  );
  expect(JSON.parse(clean['.claude-plugin/marketplace.json']).plugins.map(({ source }) => source)).toEqual([
    './plugins/a',
    './plugins/b',
  ]);
  expect(clean['README.md']).toContain('Café rules \\| \\<b\\>.');
  expect(JSON.parse(clean['plugins/b/hooks/hooks.json'])).toEqual({ hooks: {} });
});

test("it ships no secret file, no absolute path, no needless parser, and no JSON in Copilot's sight", () => {
  const paths = Object.keys(clean);
  expect(paths.filter((path) => path.endsWith('.env') || path === 'plugins/b/runtime/shell.cjs')).toEqual([]);
  expect(paths.filter((path) => /^copilot\/.*\.json$/.test(path) && !path.includes('/.files/'))).toEqual([
    'copilot/.github/hooks/a.json',
  ]);
  expect(paths.filter((path) => /hookc-\w{6}\/repo/.test(clean[path]) || clean[path].includes(process.cwd()))).toEqual(
    [],
  );
});

test('it keeps the licences of what it bundles', () => {
  expect(clean['plugins/a/runtime/claude.scripts.cjs']).toContain('// word 1.2.3 (ISC)\n//\n// The licence of word.\n');
  expect(clean['plugins/a/runtime/runtime.cjs']).toMatch(/^\/\/ unbash [\d.]+ \(ISC\)$/m);
});

const each = (change) => Object.fromEntries(Object.entries(SOURCES).map(([path, text]) => [path, change(text, path)]));
const { 'src/hooks/a/hook.yaml': _, ...withoutYaml } = SOURCES;

test.each([
  ['another folder', SOURCES],
  ['CRLF', each((text) => text.replaceAll('\n', '\r\n'))],
  ['a BOM', each((text, path) => (/\.(yaml|ts)$/.test(path) ? `\ufeff${text}` : text))],
  ['hook.yml', { ...withoutYaml, 'src/hooks/a/hook.yml': YAML }],
  [
    'single values and bare numbers',
    {
      ...SOURCES,
      'src/hooks/a/hook.yaml': YAML.replace('[before-tool]', 'before-tool')
        .replace('[kill]', 'kill')
        .replace("['-9']", '-9'),
    },
  ],
  [
    'a tsconfig.json above',
    { ...SOURCES, 'tsconfig.json': '{ "compilerOptions": { "alwaysStrict": true, "target": "es5" } }' },
  ],
])('the same bytes come from %s', (_name, sources) => {
  expect(built(new Repo(sources, 'ünï cödé'))).toEqual(clean);
});

test("a plugin's version follows its own content", () => {
  const changed = built(new Repo({ ...SOURCES, 'src/hooks/a/data.json': '{}' }));
  expect(versionIn(changed, 'a')).not.toBe(versionIn(clean, 'a'));
  expect(versionIn(changed, 'b')).toBe(versionIn(clean, 'b'));
});

test('a failed build leaves the output whole; a removed hook leaves nothing but the files of others', () => {
  const repo = new Repo(SOURCES);
  built(repo);
  repo.write({ 'src/hooks/a/check.ts': 'export default (' });
  expect(repo.hookc('build').status).toBe(1);
  expect(treeOf(repo)).toEqual(clean);

  repo.write({ 'dist/app.js': 'mine', 'dist/plugins/a/notes.txt': 'mine' });
  rmSync(repo.path('src/hooks/a'), { recursive: true });
  const others = { 'app.js': 'mine', 'plugins/a': 'folder', 'plugins/a/notes.txt': 'mine' };
  expect(built(repo)).toEqual({ ...built(new Repo(SOURCES), 'b'), ...others });
});

test('a file that build did not write is neither replaced nor reached through the ledger', () => {
  const repo = new Repo({
    ...SOURCES,
    'dist/README.md': 'mine',
    'dist/.hookc-build': '../kept.txt\n',
    'kept.txt': 'mine',
  });
  expect(repo.hookc('build')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('dist/README.md is in the way'),
  });
  expect(repo.read('dist/README.md')).toBe('mine');
  rmSync(repo.path('dist/README.md'));
  built(repo);
  expect(repo.read('kept.txt')).toBe('mine');
});

test("building runs none of a hook's code", () => {
  const repo = new Repo({
    ...SOURCES,
    'src/hooks/a/check.ts': "require('fs').writeFileSync('ran', ''); export default () => {};",
  });
  built(repo);
  expect(repo.has('ran')).toBe(false);
});
