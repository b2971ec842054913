import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { generatedFiles } from '../../scripts/generate/index.ts';
import { Repo } from '../support/repo.ts';

const read = (path) => readFileSync(path, 'utf8');
const PAGES = fastGlob.sync(['*.md', 'docs/*.md', 'src/hooks/*/README.md']);
const blocksOf = (page) => [...read(page).matchAll(/^```(?:yaml|ts|python)\n(.*?)^```/gms)].map(([, text]) => text);

test('generated files are current (npm run generate)', async () => {
  for (const [path, content] of await generatedFiles()) expect(read(path), path).toBe(content);
});

test('every example hook compiles, type-checks and passes its tests', () => {
  const repo = new Repo({
    'package.json': '{ "type": "module" }',
    'tsconfig.json': JSON.stringify({
      compilerOptions: { strict: true, noEmit: true, module: 'nodenext', types: [] },
      include: ['src'],
    }),
    'node_modules/.keep': '',
  });
  symlinkSync(resolve('.'), repo.path('node_modules/hookc'));
  const names = [];
  for (const block of PAGES.flatMap(blocksOf)) {
    const [, name] = /^(?:#.*\n)?name: ([\w-]+)/.exec(block) ?? [];
    const [, script] = /^(?:\/\/|#) ([\w-]+\.(?:ts|py))\n/.exec(block) ?? [];
    if (name) names.push(name);
    if (name || script) repo.write({ [`src/hooks/${names.at(-1)}/${script ?? 'hook.yaml'}`]: block });
  }
  expect(names.length).toBeGreaterThan(4);
  expect(new Set(names).size).toBe(names.length);
  const { status, output } = repo.hookc('test');
  expect(status, output).toBe(0);
  expect(spawnSync(resolve('node_modules/.bin/tsc'), { cwd: repo.root, encoding: 'utf8' })).toMatchObject({
    status: 0,
    stdout: '',
  });
});

test.each(
  PAGES.flatMap((page) =>
    blocksOf(page)
      .filter((block) => block.startsWith('# hookc.yaml'))
      .map((block) => [page, block]),
  ),
)('the hookc.yaml in %s is valid', (_, block) => {
  expect(new Repo({ 'hookc.yaml': block }).hookc('validate')).toMatchObject({ status: 0 });
});

test('every link between pages leads somewhere', () => {
  const anchorsOf = (page) =>
    [...read(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${page} ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every code of the compiler's is explained", () => {
  const source = fastGlob.sync(['compiler/build/**/*.ts', 'compiler/engine/conditions/*.ts']).map(read).join('');
  const codes = [...source.matchAll(/(?:code: |\.(?:error|warn)\(\s*)'([a-z0-9-]+)'/g)].map(([, code]) => code);
  expect(codes.length).toBeGreaterThan(40);
  expect(codes.filter((code) => !read('docs/diagnostics.md').includes(`\`${code}\``))).toEqual([]);
});
