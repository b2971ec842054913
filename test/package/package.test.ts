import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { decisionsOn } from '../install/hooks.ts';
import { git } from '../install/tree.ts';
import { Repo } from '../support/repo.ts';

/** npm keeps the developer's own settings, such as the registry, but nothing from the script that started the tests. */
const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?:package|lifecycle|config_(?:local_)?prefix)/.test(name)),
);

const npm = (cwd, ...args) =>
  execFileSync('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], {
    cwd,
    env: NPM_ENV,
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** A commit of the working tree, so that nothing built or ignored here can help the package. */
const checkout = new Repo();
let tarball = '';

beforeAll(() => {
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  for (const path of files.split('\0').filter(existsSync)) {
    mkdirSync(dirname(checkout.path(path)), { recursive: true });
    cpSync(path, checkout.path(path));
  }
  git(checkout, 'add', '-A');
  git(checkout, 'commit', '-m', 'snapshot');
  symlinkSync(resolve('node_modules'), checkout.path('node_modules'));
  tarball = checkout.path(npm(checkout.root, 'pack', '--silent').trim().split('\n').at(-1));
});

/** Each installs hookc for a repo, and gives the path of its command. */
const ROUTES = {
  'the tarball, locally': (repo) => local(repo, tarball),
  'the tarball, globally': (repo) => {
    npm(repo.home, 'install', '--global', '--prefix', repo.home, tarball);
    return join(repo.home, 'bin/hookc');
  },
  'a git URL': (repo) => local(repo, `git+${pathToFileURL(checkout.root)}`),
};

function local(repo, source) {
  npm(repo.write({ 'package.json': '{ "private": true, "type": "module" }' }).root, 'install', '--save-dev', source);
  return repo.path('node_modules/.bin/hookc');
}

describe.each(Object.entries(ROUTES))('installed from %s', (_, install) => {
  const repo = new Repo();
  let bin = '';
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd: repo.root, env: repo.env, encoding: 'utf8', stdio: 'pipe' });

  beforeAll(() => {
    bin = install(repo);
    run(bin, 'new', 'scripted', '--script');
  });

  it('adds a bundled hook beside a script of its own, and both decide', () => {
    run(bin, 'add', 'protect-secrets');
    for (const text of ['cat .env', 'npm publish']) expect(decisionsOn(repo, text)).toEqual(['deny', 'deny', 'deny']);
    expect(run(bin, 'install', '--check')).toContain('Nothing to change');
  });

  it('builds and tests', () => {
    run(bin, 'build');
    run(bin, 'test', 'scripted');
    expect(repo.has('dist/plugins/scripted/.claude-plugin/plugin.json')).toBe(true);
  });

  it("type-checks a user's script, and rejects a wrong one", () => {
    const script = 'agent-hooks/scripted/check.ts';
    const check = () =>
      run(
        process.execPath,
        resolve('node_modules/typescript/bin/tsc'),
        '--noEmit',
        '--strict',
        '--module',
        'nodenext',
        script,
      );
    expect(check()).toBe('');
    repo.write({ [script]: repo.read(script).replace('before-tool', 'session-start') });
    expect(check).toThrow(expect.objectContaining({ stdout: expect.stringContaining('check.ts') }));
  });
});
