import type { Command } from 'commander';
import { compile } from '../build/compile.ts';
import { nestedProjects } from '../build/load/nested-projects.ts';
import { errorsAmong } from '../model/diagnostic.ts';
import { paint, printDiagnostics, printJson } from '../support/terminal.ts';
import { counted } from '../support/text.ts';
import { openProject } from './project.ts';

async function validate(names: string[], { json }: { json?: boolean }): Promise<void> {
  const project = openProject(names);
  const { diagnostics } = await compile({
    ...project,
    diagnostics: [...project.diagnostics, ...nestedProjects(project.root)],
  });
  const errors = errorsAmong(diagnostics).length;
  if (errors > 0) process.exitCode = 1;
  if (json) return printJson({ ok: errors === 0, hooks: project.hooks.map(({ name }) => name), diagnostics });
  printDiagnostics(diagnostics);
  const hooks = counted(project.hooks.length, 'hook');
  console.log(errors > 0 ? paint('red', `${counted(errors, 'error')} in ${hooks}`) : paint('green', `${hooks} valid`));
}

export function define(command: Command): void {
  command
    .argument('[name...]', 'hooks by name or folder (default: all that are on)')
    .option('--json', 'print the result as JSON')
    .action(validate);
}
