import type { Command } from 'commander';
import { install } from '../install/run.ts';
import { installedSummary, type ReportOptions, reportRun, withScopeOptions } from './changes.ts';

export function define(command: Command): void {
  withScopeOptions(command)
    .option('--check', 'write nothing, and exit 1 if a committed file is out of date')
    .action(async (options: ReportOptions) => {
      const run = await install(options);
      await reportRun(run, options, installedSummary(run, options));
    });
}
