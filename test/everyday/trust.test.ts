import { expect, test } from 'vitest';
import { stopCall, writeCall } from '../support/payloads.ts';
import { after, HookedRepo } from './support.ts';

test('as user hooks, the formatter and the tests wait until the repo is trusted', () => {
  const files = { '.prettierrc': '', 'a.ts': '', Makefile: 'test:\n' };
  const repo = new HookedRepo({}, files).standIn('node_modules/.bin/prettier').onPath('make');
  expect(repo.hookc('add', '--user', 'format-on-edit', 'require-passing-tests').status).toBe(0);
  const { hooks } = JSON.parse(repo.read(`${repo.home}/.claude/settings.json`));
  const payloads = {
    PostToolUse: after('claude', writeCall('claude', repo.root, 'a.ts')),
    Stop: stopCall('claude', repo.root),
  };
  const fireBoth = () =>
    Object.entries(payloads).map(([event, payload]) =>
      repo.fire('claude', event, payload, { handler: hooks[event][0].hooks[0] }),
    );

  for (const { notice } of fireBoth()) expect(notice).toContain('git config hookc.trusted true');
  expect(repo.takeCalls()).toEqual([]);
  repo.git('config', 'hookc.trusted', 'true');
  fireBoth();
  expect(repo.takeCalls().map(([program]) => program)).toEqual(['prettier', 'make']);
});
