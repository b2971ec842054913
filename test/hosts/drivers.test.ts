import { describe, expect, test } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { Repo } from '../support/repo.ts';
import { DRIVERS } from './support/drivers.ts';
import { hostTrusting } from './support/sandbox.ts';

describe.each(DRIVERS)('$host with no hooks', (driver) => {
  test('is the pinned version', async () => {
    const { output } = await hostTrusting(driver, new Repo().root).command(['--version']);
    expect(output).toContain(driver.tested.version);
  });

  test('carries out each kind of step from a subdirectory, and sees nothing of our environment', async () => {
    process.env.HOOKC_TEST_SECRET = 'must-not-leak';
    const repo = new Repo({ 'sub/notes.txt': 'a note\n' });
    const [env, read, inner] = [{ shell: 'env' }, { read: 'notes.txt' }, { shell: 'echo inner$((1+1))' }];
    const steps = [env, read, { write: 'a.txt', content: 'old\n' }, { edit: 'a.txt', old: 'old', new: 'new' }];
    const host = hostTrusting(driver, repo.root);
    const played = await host.play({ cwd: repo.path('sub'), steps: [...steps, { subagent: [inner] }] });

    expect(played.exitCode, played.output).toBe(0);
    expect(heardAfter(played, env)).toContain(`HOME=${host.home}`);
    expect(heardAfter(played, env)).not.toContain('must-not-leak');
    expect(heardAfter(played, read)).toContain('a note');
    expect(repo.read('sub/a.txt')).toBe('new\n');
    expect(heardAfter(played, inner)).toContain('inner2');
  });

  test.runIf(driver.hasPatchTool)('changes several files with one patch', async () => {
    const repo = new Repo({ 'b.txt': 'old\n' });
    const patch = [
      { write: 'a.txt', content: 'a\n' },
      { edit: 'b.txt', old: 'old', new: 'new' },
    ];
    await hostTrusting(driver, repo.root).play({ cwd: repo.root, patches: true, steps: [{ patch }] });
    expect(['a.txt', 'b.txt'].map((file) => repo.read(file))).toEqual(['a\n', 'new\n']);
  });

  test('runs nothing that needs permission when nobody gives it', async () => {
    const repo = new Repo();
    const step = { shell: 'touch marker' };
    const played = await hostTrusting(driver, repo.root).play({ cwd: repo.root, asksPermission: true, steps: [step] });
    expect(heardAfter(played, step)).toMatch(/approval|permission|rejected/i);
    expect(repo.has('marker')).toBe(false);
  });
});
