import type { Command } from 'commander';
import { uninstall } from '../install/run.ts';
import { type ReportOptions, reportRun, withScopeOptions } from './changes.ts';

export function define(command: Command): void {
  withScopeOptions(command).action(async (options: ReportOptions) => {
    const run = await uninstall(options);
    const kept = run.file.saved === undefined ? '' : ' hookc.yaml stays, so `hookc install` brings the hooks back.';
    await reportRun(run, options, `No hooks of hookc's are installed.${kept}`);
  });
}
