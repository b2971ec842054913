import { createRequire } from 'node:module';
import { expect, test, vi } from 'vitest';
import { analyse } from '../shell/support.ts';
import { guardedRepo } from './support.ts';

const place = { cwd: 'D:/dev/app', root: 'D:/dev/app', home: 'C:/Users/Ann' };
const repo = guardedRepo('block-dangerous-commands');
const script = { exports: {} };
const scripts = createRequire(import.meta.url)(repo.path('.claude/hooks/hookc/claude.scripts.cjs'));
scripts['block-dangerous-commands/deletes.ts'](script, script.exports, createRequire(import.meta.url));

test.each([
  ['powershell', 'rm -r c:\\users\\ANN', 'deny'],
  ['powershell', 'rm -r ~\\Documents', 'deny'],
  ['powershell', 'rm -r ..', 'deny'],
  ['powershell', 'rm -r .GIT', 'deny'],
  ['powershell', 'rm -r \\', 'deny'],
  ['powershell', 'rm -r E:\\*', 'deny'],
  ['bash', 'rm -rf /c/Users/Ann/Desktop', 'deny'],
  ['bash', 'rm -rf /d/dev/app', 'deny'],
  ['bash', 'rm -rf /usr', 'deny'],
  ['powershell', 'rm -r ..\\other, C:\\dev\\app, bin, ~\\AppData\\Local\\pip', undefined],
  ['bash', 'rm -rf /d/dev/app/dist /tmp/x', undefined],
])('with Windows paths, %s %j gives %s', (dialect, line, decision) => {
  vi.stubEnv('HOME', 'C:\\Users\\Ann');
  vi.stubEnv('USERPROFILE', 'C:\\Users\\Ann');
  const subjects = analyse(line, dialect, place).commands.map((command) => ({ command }));
  expect(script.exports.default(place, { subjects, options: { keep: [], disposable: [] } })?.kind).toBe(decision);
});
