import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { compile } from '../build/compile.ts';
import { MANIFEST_FILE } from '../install/manifest.ts';
import type { Place } from '../install/places.ts';
import { planInstall } from '../install/plan.ts';
import { perform, placesFor, projectFileFor, type Run, type RunOptions } from '../install/run.ts';
import { readRecord } from '../support/record.ts';
import { type ReportOptions, reportRun, withScopeOptions } from './install/report.ts';

/** Needs no working hooks. They are compiled only to recognise their files when a manifest is lost. */
function uninstall(options: RunOptions): Promise<Run> {
  return perform(options, async () => {
    const file = projectFileFor(options);
    const isLost = ({ target: { root, hosts } }: Place): boolean =>
      readRecord(join(root, MANIFEST_FILE)).sides.length === 0 &&
      hosts.some(({ folder }) => existsSync(join(root, folder)));
    const known = placesFor(options, file.root, []);
    const places = known.some(isLost) ? placesFor(options, file.root, (await compile(file.load())).targets) : known;
    const plans = places.map((place) => ({
      ...place,
      plan: planInstall(place.target, { ...place.goal, uninstall: true }),
    }));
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
