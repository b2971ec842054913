import type { Command } from 'commander';
import { install } from '../install/run.ts';
import { switchOff } from '../install/selection.ts';
import { installedSummary, type ReportOptions, reportRun, withScopeOptions } from './changes.ts';

async function remove(names: string[], options: ReportOptions): Promise<void> {
  const run = await install(options, (file) => {
    for (const name of new Set(names)) switchOff(file, name);
    file.dropIfUnused();
    return [];
  });
  await reportRun(run, options, installedSummary(run, options));
}

export function define(command: Command): void {
  withScopeOptions(command.argument('<name...>', 'hooks that are on')).action(remove);
}
