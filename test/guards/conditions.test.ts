import { execFileSync } from 'node:child_process';
import { linkSync, mkdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { quickAgentIn, repoWith } from '../support/hooks.ts';

// Through the launcher, so that the pre-check has its say too. No command is executed.
const denying = (whens, files = {}) => repoWith({ own: { rules: whens.map((when) => ({ when, deny: 'x' })) } }, files);
const decider = (repo) => (command, decision) =>
  expect(quickAgentIn(repo, 'claude').shell(command).decision).toBe(decision);

describe('command', () => {
  const repo = denying(
    [
      { program: 'pip', args: ['install'] },
      { program: 'deploy.*' },
      { program: 'make', args: ['deploy'] },
      { program: ['cargo', 'npm'], args: ['publish'] },
      { program: 'docker', args: ['rm'] },
      { program: 'rm', flags: ['-rf', '-vv'] },
      { program: ['terraform', 'go', 'java', 'find', 'tool'], flags: ['-f'] },
    ].map((command) => ({ command })),
  );

  test.each([
    ['python -m pip install x', 'deny'],
    ['uv run python3.12 -Im pip install x', 'deny'],
    ['python3 -mpip install x', 'deny'],
    ['python tool.py -m pip install', 'pass'],
    ['bash deploy.sh', 'deny'],
    ['sh -e ./scripts/deploy.sh prod', 'deny'],
    ['python deploy.py', 'deny'],
    ['bash -n deploy.sh; cat deploy.sh; bash lint.sh deploy.sh', 'pass'],
    ['make ENV=prod deploy', 'deny'],
    ['make -j 4 build deploy', 'deny'],
    ['make -C deploy build', 'pass'],
    ['cargo +nightly publish', 'deny'],
    ['npm -s publish', 'deny'],
    ['npm --registry x publish', 'deny'],
    ['npm -s run publish', 'pass'],
    ['npm -sy run publish', 'pass'],
    ['docker -D rm x', 'deny'],
    ['docker -D volume rm x', 'pass'],
    ['rm -fr a', 'deny'],
    ['rm -r a -f', 'deny'],
    ['rm -rfv a', 'deny'],
    ['rm -rv a', 'pass'],
    ['terraform plan -refresh=false', 'pass'],
    ['go build -buildinfo; java -verify A; find . -follow; tool -refresh=false', 'pass'],
    ['go list -f x', 'deny'],
    ['tool -xf', 'deny'],
  ])('%j is a %s', decider(repo));
});

describe('write', () => {
  const repo = denying([{ write: ['db/migrations/**', 'gen/**'] }], { 'db/migrations/1.sql': '', 'src/a.ts': '' });

  test.each([
    ["find db -name '*.sql' -exec sed -i s/a/b/ {} +", 'deny'],
    ['find . -name 1.sql -delete', 'deny'],
    ["find . -iname '*.SQL' -mtime +1 -print0 | xargs -0 rm", 'deny'],
    ["find . -path '*/migr*/1*' -delete", 'deny'],
    ["find . \\( -name '*.ts' -o -name '*.sql' \\) -type f -delete", 'deny'],
    ["for f in $(find . -name '*.sql'); do rm $f; done", 'deny'],
    ["find . -name '*.sql' -o -name '*.ts' -delete", 'pass'],
    ["find . -maxdepth 2 -name '*.sql' -delete", 'pass'],
    ["find . -type d -name '*.sql' -exec rm -r {} +", 'pass'],
    ["find . -name migrations -prune -o -name '*.sql' -print | xargs rm", 'pass'],
    ["find . -name '*.sql' -not -path './db/*' -delete", 'pass'],
    ['find . -name migrations -empty -delete', 'pass'],
    ["find . -name '*.sql'", 'pass'],
    ["find . -name '*.sql' | xargs grep x", 'pass'],
    ["pwsh -c 'gci -Recurse -Filter *.sql | Remove-Item'", 'deny'],
    ["pwsh -c 'gci -Recurse *.ts | Remove-Item'", 'pass'],
    ['tar xf a.tar -C gen', 'deny'],
    ['unzip a -d gen', 'deny'],
    ['tar xf a.tar; unzip a -d src', 'pass'],
  ])('%j is a %s', decider(repo));

  test.each(['.claude/worktrees/a', '../beside'])('globs also start at the worktree %s', (folder) => {
    const git = (...args) => execFileSync('git', args, { cwd: repo.root, env: repo.env, stdio: 'pipe' });
    git('-c', 'user.name=a', '-c', 'user.email=a@example.com', 'commit', '--allow-empty', '-m', 'a');
    git('worktree', 'add', '--detach', folder);
    const agent = quickAgentIn(repo, 'claude');
    expect(agent.write(repo.path(`${folder}/db/migrations/2.sql`)).decision).toBe('deny');
    expect(agent.shell(`touch ${folder}/db/migrations/2.sql`).decision).toBe('deny');
    expect(agent.shell(`touch ${folder}/src/db/migrations/2.sql; rm -r ${folder}`).decision).toBe('pass');
  });
});

test('a deleted folder that is too large to search is denied, with the reason', { timeout: 60_000 }, () => {
  const repo = denying([{ write: '*.key' }], { a: '', b: '' });
  mkdirSync(repo.path('data/more'), { recursive: true });
  for (let index = 0; index <= 100_000; index++) linkSync(repo.path('ab'[index % 2]), repo.path(`data/${index}`));
  expect(quickAgentIn(repo, 'claude').shell('rm -r data').reason).toContain('more than 100000 entries');
});

test('excusing one file in a deleted folder does not excuse the rest', () => {
  const rules = [{ when: { write: ['*.a', '*.b'] }, unless: { write: '*.a' }, deny: 'x' }];
  decider(repoWith({ own: { rules } }, { 'x/1.a': '', 'x/y/2.b': '' }))('rm -r x', 'deny');
});
