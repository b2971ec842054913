import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { compileOrRefuse } from '../build/compile.ts';
import { emitDist } from '../build/emit/dist.ts';
import { writeOutput } from '../build/emit/write.ts';
import { shownPath } from '../support/paths.ts';
import { inert, paint, printDiagnostics, printJson } from '../support/terminal.ts';
import { counted } from '../support/text.ts';
import { openProject } from './project.ts';

const DEFAULT_MARKETPLACE = 'hookc';

async function build(names: string[], options: { out?: string; json?: boolean }): Promise<void> {
  const project = openProject(names);
  const { targets, diagnostics } = await compileOrRefuse(project);
  const out = options.out ? resolve(options.out) : join(project.root, 'dist');
  const files = emitDist(targets, project.spec.marketplace ?? DEFAULT_MARKETPLACE);
  await writeOutput(out, files);
  if (options.json)
    return printJson({ ok: true, out: shownPath(out), files: files.map(({ path }) => path), diagnostics });
  printDiagnostics(diagnostics);
  console.log(paint('green', `Built ${counted(project.hooks.length, 'hook')} into ${inert(shownPath(out))}`));
}

export function define(command: Command): void {
  command
    .argument('[name...]', 'hooks by name or folder (default: all that are on)')
    .option('--out <folder>', 'where to write (default: dist)')
    .option('--json', 'print the result as JSON')
    .action(build);
}
