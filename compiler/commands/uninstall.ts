import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { compile } from '../build/compile.ts';
import type { Goal } from '../install/goal.ts';
import { MANIFEST_FILE } from '../install/manifest.ts';
import { planInstall } from '../install/plan.ts';
import { goalsFor, type InstallOptions, type InstallRun, perform, projectFileFor } from '../install/run.ts';
import { readRecord } from '../support/record.ts';
import { type ReportOptions, reportRun, withScopeOptions } from './install/report.ts';

/** Needs no working hooks. They are compiled only to recognise their files when a manifest is lost. */
function uninstall(options: InstallOptions): Promise<InstallRun> {
  return perform(options, async () => {
    const file = projectFileFor(options);
    const isLost = ({ scope: { root, hosts } }: Goal): boolean =>
      readRecord(join(root, MANIFEST_FILE)).sides.length === 0 &&
      hosts.some(({ folder }) => existsSync(join(root, folder)));
    const known = goalsFor(options, file.root, []);
    const goals = known.some(isLost) ? goalsFor(options, file.root, (await compile(file.load())).targets) : known;
    const plans = goals.map((goal) => planInstall({ ...goal, uninstall: true }));
    return { file, compiled: [], diagnostics: [], edits: [], plans };
  });
}

export function define(command: Command): void {
  withScopeOptions(command).action(async (options: ReportOptions) => {
    const run = await uninstall(options);
    const kept = run.file.saved === undefined ? '' : ' hookc.yaml stays, so `hookc install` brings the hooks back.';
    await reportRun(run, options, `No hooks of hookc's are installed.${kept}`);
  });
}
