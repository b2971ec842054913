// Most tests run the CLI in a worker. This one starts it as a user does.
import { expect, test } from 'vitest';
import { ALL_DENY, decisionsOn } from '../install/hooks.ts';
import { Repo } from '../support/repo.ts';

test('each command works as a process of its own, and prints no warning', () => {
  const repo = new Repo();
  const run = (...args) => {
    const { status, stdout, stderr } = repo.hookcProcess(...args);
    expect({ args, status, stderr }).toEqual({ args, status: 0, stderr: '' });
    return stdout;
  };
  run('new', 'own', '--script');
  run('add', 'protect-secrets');
  expect(decisionsOn(repo, 'npm publish')).toEqual(ALL_DENY);
  expect(run('log')).toContain('npm publish');
  expect(run('list')).toContain('protect-secrets');
  expect(run('install', '--check')).toContain('Nothing to change');
  expect(run('import')).toContain('Nothing to import');
  for (const command of ['validate', 'build', 'uninstall']) run(command);
  expect(repo.has('.codex')).toBe(false);
});

test('a refusal exits with 1, and wrong usage with 2', () => {
  const repo = new Repo();
  expect(repo.hookcProcess('add', 'no-such-hook')).toMatchObject({ status: 1, stdout: '' });
  expect(repo.hookcProcess('add', '--no-such-flag').status).toBe(2);
});
