import { mkdirSync, symlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hookFiles } from '../support/hooks.ts';
import { Repo } from '../support/repo.ts';

const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

const importing = (name, path, files = {}) =>
  hookFiles(name, {
    rules: [{ script: 'check.ts' }],
    files: { 'check.ts': `import value from '${path}';\nexport default () => console.log(value);`, ...files },
  });
const shipping = (name, files) => hookFiles(name, { rules: [{ deny: 'No.' }], files });

function link(repo, path, target) {
  mkdirSync(dirname(repo.path(path)), { recursive: true });
  symlinkSync(repo.path(target), repo.path(path));
}

describe('a private file is a compile error', () => {
  const repo = new Repo({
    '.gitignore': '*.local.*\n',
    '../home/.config/x/auth.json': '"made-up"',
    'config.local.json': '"made-up"',
    'config.local.js': `export default '${TOKEN}';`,
    '.env.json': '"made-up"',
    ...importing('outside', '../../../../home/.config/x/auth.json'),
    ...importing('linked', '../../../auth.json'),
    ...importing('fake-package', 'x/auth.json'),
    ...importing('ignored', '../../../config.local.json'),
    ...importing('ignored-code', '../../../config.local.js'),
    ...importing('secret', '../../../.env.json'),
    ...shipping('key', { 'deploy.key': 'made-up' }),
    ...shipping('token', { 'settings.toml': TOKEN }),
    ...shipping('local', { 'settings.local.toml': 'made-up' }),
  });
  link(repo, 'auth.json', '../home/.config/x/auth.json');
  link(repo, 'node_modules/x', '../home/.config/x');
  const { status, stdout } = repo.hookc('validate', '--json');

  test.each([
    ['outside', 'auth.json lies outside the repo'],
    ['linked', 'auth.json lies outside the repo'],
    ['fake-package', 'auth.json lies outside the repo'],
    ['ignored', 'config.local.json is ignored by git'],
    ['ignored-code', 'config.local.js holds a credential'],
    ['secret', '.env.json is a secret file'],
    ['key', 'deploy.key is a secret file'],
    ['token', 'settings.toml holds a credential'],
    ['local', 'settings.local.toml is ignored by git'],
  ])('%s', (name, words) => {
    expect(status).toBe(1);
    expect(stdout).not.toContain(TOKEN);
    expect(JSON.parse(stdout).diagnostics.filter(({ file }) => file.includes(`/${name}/`))).toMatchObject([
      { code: 'private-file', message: expect.stringContaining(words) },
    ]);
  });
});

test("a tsconfig's paths lead nowhere", () => {
  const tsconfig = JSON.stringify({ compilerOptions: { paths: { auth: ['../../../../home/auth.json'] } } });
  const repo = new Repo({ '../home/auth.json': '1', ...importing('h', 'auth', { 'tsconfig.json': tsconfig }) });
  expect(repo.hookc('build')).toMatchObject({ status: 1, stderr: expect.stringContaining('Could not resolve "auth"') });
});

test("packages and the repo's own files are bundled", () => {
  const packageAt = (folder, name) => ({
    [`${folder}/package.json`]: JSON.stringify({ name, main: 'out/index.js' }),
    [`${folder}/out/index.js`]: "module.exports = require('./data.json');",
    [`${folder}/out/data.json`]: '1',
  });
  const repo = new Repo({
    '.gitignore': 'node_modules\nout\n',
    'shared/list.json': '1',
    'out/generated.js': 'export default 1;',
    ...packageAt('../node_modules/hoisted', 'hoisted'),
    ...packageAt('../home/store/stored@1/node_modules/stored', 'stored'),
    ...packageAt('packages/member', '@team/member'),
    ...packageAt('../elsewhere', 'linked'),
    ...importing('hoisted', 'hoisted'),
    ...importing('stored', 'stored'),
    ...importing('member', '@team/member'),
    ...importing('linked', 'linked'),
    ...importing('shared', '../../../shared/list.json'),
    ...importing('generated', '../../../out/generated.js'),
  });
  link(repo, 'node_modules/stored', '../home/store/stored@1/node_modules/stored');
  link(repo, 'node_modules/@team/member', 'packages/member');
  link(repo, 'node_modules/linked', '../elsewhere');
  const { status, output } = repo.hookc('validate');
  expect(status, output).toBe(0);
});
