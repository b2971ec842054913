import type { Command } from 'commander';
import { hasErrors, Refusal } from '../model/diagnostic.ts';
import { printJson } from '../support/terminal.ts';
import { asWritten } from '../testing/builds.ts';
import { printReports } from '../testing/print.ts';
import { runTests } from '../testing/run.ts';
import { cleanUpOnExit } from './clean-up.ts';
import { openProject } from './project.ts';

async function test(names: string[], { json, strict }: { json?: boolean; strict?: boolean }): Promise<void> {
  const { hooks, diagnostics } = openProject(names);
  if (hasErrors(diagnostics)) throw new Refusal('the project has errors, so nothing was tested', diagnostics);
  cleanUpOnExit();
  const reports = await runTests(hooks.map(asWritten));
  const ok = reports.every((report) => report.ok && !(strict && report.unreached.length > 0));
  if (!ok) process.exitCode = 1;
  if (json) printJson({ ok, hooks: reports });
  else printReports(reports);
}

export function define(command: Command): void {
  command
    .argument('[name...]', 'hooks by name or folder (default: all that are on)')
    .option('--strict', 'also fail when no test reaches a rule')
    .option('--json', 'print the result as JSON')
    .action(test);
}
