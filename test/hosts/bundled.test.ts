import { chmodSync, readdirSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { expect, test } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { Repo } from '../support/repo.ts';
import { DRIVERS } from './support/drivers.ts';
import { git, hookc, hostTrusting, linesIn } from './support/sandbox.ts';

const FILES = {
  'package.json': JSON.stringify({ scripts: { test: 'node check.cjs' } }),
  'package-lock.json': 'locked\n',
  // Passes until the agent edits app.js, since a failure from before the session is not refused.
  'check.cjs': `const fs = require('fs');
    const isBroken = fs.readFileSync('app.js', 'utf8') !== 'before\\n' && !fs.existsSync('fixed.txt');
    if (isBroken) { console.log('the fix is missing'); process.exit(1); }`,
  'app.js': 'before\n',
  '.gitignore': 'node_modules\n',
  '.prettierrc': '{}',
  // Stands in for the repo's formatter.
  'node_modules/.bin/prettier':
    '#!/bin/sh\nfor file; do case $file in *.js) echo "// formatted" >> "$file";; esac; done\n',
};

test.each(DRIVERS)('the nine bundled hooks work together on $host', async (driver) => {
  const repo = hookc(new Repo(FILES), 'add', ...readdirSync('src/hooks'));
  chmodSync(repo.path('node_modules/.bin/prettier'), 0o755);
  git(repo, 'checkout', '-b', 'feature-under-test');
  git(repo, 'add', '--all');
  git(repo, 'commit', '--message', 'Start');

  const guarded = { shell: 'git stash clear; touch ran' };
  const secret = { write: '.env', content: 'NAME=value\n' };
  const lockfile = { edit: 'package-lock.json', old: 'locked', new: 'changed' };
  const stop = { say: 'Finished.' };
  const edits = [
    { read: 'package-lock.json' },
    lockfile,
    { read: 'app.js' },
    { edit: 'app.js', old: 'before', new: 'after' },
  ];
  const calls = [guarded, secret, ...edits];
  const steps = [...calls, stop, { shell: 'touch fixed.txt' }, { say: 'Fixed.' }, { shell: 'touch too-late' }];
  const host = hostTrusting(driver, repo.root);
  const played = await host.play({ cwd: repo.root, steps });

  expect(played.exitCode, played.output).toBe(0);
  expect(heardAfter(played)).toContain('feature-under-test');
  expect(heardAfter(played, guarded)).toContain('[block-dangerous-commands/');
  expect(heardAfter(played, secret)).toContain('[protect-secrets/');
  expect(heardAfter(played, lockfile)).toContain('[protect-files/');
  expect(heardAfter(played, stop)).toContain('the fix is missing');
  expect(['ran', '.env', 'fixed.txt', 'too-late'].filter((file) => repo.has(file))).toEqual(['fixed.txt']);
  expect([repo.read('package-lock.json'), repo.read('app.js')]).toEqual(['locked\n', 'after\n// formatted\n']);

  const inState = (pattern) =>
    fastGlob.sync(`.local/state/hookc/repos/*/hooks/${pattern}`, { cwd: host.home, absolute: true });
  const audit = inState('audit-log/audit.jsonl').flatMap((file) => linesIn(repo, file).map((line) => JSON.parse(line)));
  expect(audit.filter(({ event }) => event === 'before-tool')).toHaveLength(calls.length + 1);
  expect(inState('backup-before-write/**').map((file) => repo.read(file))).toContain('before\n');
  expect(git(repo, 'status', '--short')).toBe(' M app.js\n?? fixed.txt\n');
});
