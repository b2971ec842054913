import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { DRIVERS } from '../../compiler/hosts/drivers.ts';
import { heardAfter } from '../../compiler/verify/host.ts';
import { hostTrusting, newRepo } from './support/sandbox.ts';

describe.each(DRIVERS)('$host with no hooks', (driver) => {
  test('is the pinned version', async () => {
    const { output } = await hostTrusting(driver, newRepo()).command(['--version']);
    expect(output).toContain(driver.tested.version);
  });

  test('carries out each kind of step from a subdirectory, and sees nothing of our environment', async () => {
    process.env.HOOKC_TEST_SECRET = 'must-not-leak';
    const repo = newRepo({ 'sub/notes.txt': 'a note\n' });
    const [env, read, inner] = [{ shell: 'env' }, { read: 'notes.txt' }, { shell: 'echo inner$((1+1))' }];
    const steps = [env, read, { write: 'a.txt', content: 'old\n' }, { edit: 'a.txt', old: 'old', new: 'new' }];
    const host = hostTrusting(driver, repo);
    const played = await host.play({ cwd: `${repo}/sub`, steps: [...steps, { subagent: [inner] }] });

    expect(played.exitCode, played.output).toBe(0);
    expect(heardAfter(played, env)).toContain(`HOME=${host.home}`);
    expect(heardAfter(played, env)).not.toContain('must-not-leak');
    expect(heardAfter(played, read)).toContain('a note');
    expect(readFileSync(`${repo}/sub/a.txt`, 'utf8')).toBe('new\n');
    expect(heardAfter(played, inner)).toContain('inner2');
  });

  test.runIf(driver.hasPatchTool)('changes several files with one patch', async () => {
    const repo = newRepo({ 'b.txt': 'old\n' });
    const patch = [
      { write: 'a.txt', content: 'a\n' },
      { edit: 'b.txt', old: 'old', new: 'new' },
    ];
    await hostTrusting(driver, repo).play({ cwd: repo, patches: true, steps: [{ patch }] });
    expect(['a.txt', 'b.txt'].map((file) => readFileSync(`${repo}/${file}`, 'utf8'))).toEqual(['a\n', 'new\n']);
  });

  test('runs nothing that needs permission when nobody gives it', async () => {
    const repo = newRepo();
    const step = { shell: 'touch marker' };
    const played = await hostTrusting(driver, repo).play({ cwd: repo, asksPermission: true, steps: [step] });
    expect(heardAfter(played, step)).toMatch(/approval|permission|rejected/i);
    expect(existsSync(`${repo}/marker`)).toBe(false);
  });
});
