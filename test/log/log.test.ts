import { appendFileSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { at, git } from '../install/tree.ts';
import { shellCall } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';

const HOOK = `name: demo
description: A demo.
rules:
  - { id: apply, event: before-tool, when: { command: terraform }, deny: CI applies plans. }
  - { id: trial, event: before-tool, when: { command: helm }, deny: Not by hand., mode: observe }
  - { id: broken, event: before-tool, when: { command: make }, require: [no-such-program] }
`;

const makeRepo = () => new Repo({ 'src/hooks/demo/hook.yaml': HOOK }).buildAndCopy();
const call = (repo, host, command) => repo.fire(host, 'PreToolUse', shellCall(host, repo.root, command));
const logOf = (repo, ...args) => JSON.parse(repo.hookc('log', '--json', ...args).stdout);

describe('hookc log', { timeout: 60_000 }, () => {
  let repo = null;
  beforeAll(() => {
    repo = makeRepo();
    for (const command of ['terraform apply', 'ls', 'helm upgrade a', 'make']) call(repo, 'claude', command);
    call(repo, 'codex', 'helm upgrade b');
  }, 60_000);

  test('shows what the hooks did and would have done, with counts by rule', () => {
    const { status, stdout } = repo.hookc('log');
    expect(status).toBe(0);
    expect(stdout).toMatch(/deny {2}demo\/apply on claude\n {2}terraform apply\n {2}CI applies plans\./);
    expect(stdout).toContain('would deny  demo/trial on codex (mode: observe)');
    expect(stdout).toMatch(/By rule\n +demo\/trial +2 would deny\n +demo\/apply +1 deny\n +demo\/broken +1 error/);
  });

  test.each([
    [['--would-block'], ['helm upgrade a', 'helm upgrade b']],
    [['--decision', 'error'], ['make']],
    [['--host', 'codex'], ['helm upgrade b']],
    [['demo/apply', 'other'], ['terraform apply']],
    [
      ['demo', '--since', '1h', '-n', '2'],
      ['make', 'helm upgrade b'],
    ],
    [['--since', '2999-01-01'], []],
    [['--session', 'none'], []],
    [['-n', '0'], []],
  ])('filters by %j', (args, subjects) => {
    expect(logOf(repo, ...args).records.map(({ subject }) => subject)).toEqual(subjects);
  });

  test.each([['--since=soon'], ['--limit=-1'], ['--host=other']])('%s is wrong usage', (option) => {
    expect(repo.hookc('log', option).status).toBe(2);
  });

  test('says so when there is no log', () => {
    expect(new Repo().hookc('log')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('No matching records'),
    });
  });

  test('reads the rotated file, skips damage, hides secrets and disarms escapes', () => {
    const own = makeRepo();
    call(own, 'claude', 'terraform first');
    const { file } = logOf(own);
    const record = JSON.parse(readFileSync(file, 'utf8'));
    renameSync(file, `${file}.1`);
    const hostile = {
      ...record,
      rule: 'a\x1b[2J',
      subject: 'x --token hunter22\n2020-01-01 forged',
      text: '\u202e\x07',
    };
    writeFileSync(file, `{"cut\n[]\n${JSON.stringify({ ...record, time: 'never' })}\n${JSON.stringify(hostile)}\r\n`);
    appendFileSync(file, Buffer.from([0, 255]));
    const { stdout } = own.hookc('log');
    expect(stdout).toMatch(/terraform first.*x --token \[redacted\]\\n2020-01-01 forged.*4 damaged lines skipped/s);
    expect(stdout).not.toMatch(/[^\n\P{Cc}]|\u202e/u);
    expect(own.hookc('log', '--json').stdout).not.toMatch(/hunter22|\u202e/);
  });

  test('finds what was logged under a linked path', () => {
    const own = makeRepo();
    const link = own.path('../link');
    symlinkSync(own.root, link);
    own.fire('claude', 'PreToolUse', shellCall('claude', link, 'terraform'), { cwd: link });
    own.env.PWD = link;
    expect(logOf(own).total).toBe(1);
  });

  test("reports a hook that could not start, but not another repo's", () => {
    const [own, other] = [makeRepo(), new Repo()];
    other.env = own.env;
    rmSync(own.path('.codex/hooks/hookc/runtime.cjs'));
    call(own, 'codex', 'terraform apply');
    expect(own.hookc('log').stdout).toMatch(/could not start {2}PreToolUse on codex.*hookc doctor/);
    expect(logOf(other).startFailures).toEqual([]);
  });
});

test("the log covers the repo's worktrees", () => {
  const repo = makeRepo();
  git(repo, 'add', '.');
  git(repo, 'commit', '-m', 'Hooks');
  git(repo, 'worktree', 'add', '../linked');
  const linked = at(repo, '../linked');
  call(repo, 'codex', 'terraform plan');
  for (const command of ['terraform apply', 'make']) call(linked, 'codex', command);
  for (const checkout of [repo, linked])
    expect(logOf(checkout).records.map(({ subject }) => subject)).toEqual([
      'terraform plan',
      'terraform apply',
      'make',
    ]);
  expect(repo.hookc('doctor').stdout).toContain('recent-error');
});
