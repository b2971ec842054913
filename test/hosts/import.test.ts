import { expect, it } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { CLAUDE_ONLY } from '../import/guard.ts';
import { Repo } from '../support/repo.ts';
import { DRIVERS } from './support/drivers.ts';
import { hookc, hostTrusting, linesIn } from './support/sandbox.ts';

const CASES = DRIVERS.flatMap((driver) => [
  [driver.host, 'its edit tool', driver, false],
  ...(driver.host === 'copilot' ? [[driver.host, 'a patch', driver, true]] : []),
]);

it.each(CASES)('an imported Python guard judges each edit once on %s, by %s', async (_, __, driver, patches) => {
  const repo = new Repo({ ...CLAUDE_ONLY, 'frozen.txt': 'old\n', 'free.txt': 'old\n' }, 'my répo');
  hookc(hookc(repo, 'import', '--port'), 'install');
  const steps = ['frozen.txt', 'free.txt'].map((edit) => ({ edit, old: 'old', new: 'new' }));
  const transcript = await hostTrusting(driver, repo.root).play({ cwd: repo.root, steps, patches });

  expect(steps.map(({ edit }) => repo.read(edit))).toEqual(['old\n', 'new\n']);
  expect(heardAfter(transcript, steps[0])).toContain('That file is frozen');
  expect(linesIn(repo, 'calls')).toEqual(['frozen.txt', 'free.txt']);
});
