import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { DRIVERS } from '../../compiler/hosts/drivers.ts';
import { heardAfter } from '../../compiler/verify/host.ts';
import { CLAUDE_ONLY } from '../import/guard.ts';
import { hostTrusting, newFolder, newRepo, PROJECT, readLines } from './support/sandbox.ts';

const CASES = DRIVERS.flatMap((driver) => [
  [driver.host, 'its edit tool', driver, false],
  ...(driver.host === 'copilot' ? [[driver.host, 'a patch', driver, true]] : []),
]);

it.each(CASES)(
  'an imported Python guard for Claude Code judges each edit once on %s, by %s',
  async (_, __, driver, patches) => {
    const repo = newRepo({ ...CLAUDE_ONLY, 'frozen.txt': 'old\n', 'free.txt': 'old\n' }, 'my répo');
    const env = { PATH: process.env.PATH, HOME: newFolder() };
    for (const args of [['import', '--port'], ['install']]) {
      execFileSync(process.execPath, [join(PROJECT, 'lib/cli.js'), ...args], { cwd: repo, env });
    }
    const steps = ['frozen.txt', 'free.txt'].map((edit) => ({ edit, old: 'old', new: 'new' }));
    const transcript = await hostTrusting(driver, repo).play({ cwd: repo, steps, patches });

    expect(steps.map(({ edit }) => readFileSync(join(repo, edit), 'utf8'))).toEqual(['old\n', 'new\n']);
    expect(heardAfter(transcript, steps[0])).toContain('That file is frozen.');
    expect(readLines(join(repo, 'calls'))).toEqual(['frozen.txt', 'free.txt']);
  },
);
