import type { Command } from 'commander';
import { editProject } from '../../install/run.ts';
import { errorsAmong, hasErrors } from '../../model/diagnostic.ts';
import { inert, printDiagnostics, printJson } from '../../support/terminal.ts';
import { counted, listed } from '../../support/text.ts';
import { changesAsJson, printChanges, printDiffs, printSteps } from '../install/report.ts';
import { type Imported, planImport } from './plan.ts';

interface Options {
  port?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

function stepsAfter({ hooks }: Imported, plugin: string | undefined): string[] {
  const portable = hooks.filter(({ portableTo }) => portableTo.length > 0);
  const hosts = listed([...new Set(portable.flatMap(({ portableTo }) => portableTo))]);
  const command = `hookc import ${plugin ? `${plugin} ` : ''}--port`;
  const offer =
    portable.length > 0
      ? [`to run ${listed(portable.map(({ name }) => name))} on ${hosts} too, unchanged: ${command}`]
      : [];
  if (hooks.length === 0) return [];
  if (plugin) return [...offer, 'run `hookc install`, and disable the plugin, or its hooks will fire twice'];
  return [
    ...offer,
    'run `hookc install`, which swaps the original handlers for these hooks',
    'from then on, where a script was copied, edit the copy',
  ];
}

async function run(plugin: string | undefined, options: Options): Promise<void> {
  const { file, ...imported } = await editProject(options, (project) =>
    planImport(project, { plugin, port: options.port }),
  );
  const { changes, hooks, diagnostics } = imported;
  const isEmptyHanded = plugin !== undefined && hooks.length === 0 && diagnostics.length > 0;
  const ok = !hasErrors(diagnostics) && !isEmptyHanded;
  const nextSteps = stepsAfter(imported, plugin);
  if (!ok) process.exitCode = 1;
  if (options.json) return printJson({ ok, hooks, changes: changesAsJson(changes, file.root), nextSteps, diagnostics });
  printDiagnostics(diagnostics);
  if (options.dryRun) await printDiffs(changes, file.root);
  else printChanges(changes, file.root);
  for (const { name, hosts, objections } of hooks) {
    console.log(
      inert(`${name}: for ${listed(hosts)}${objections.length > 0 ? `. Not ported: ${objections.join('; ')}` : ''}`),
    );
  }
  const refused = new Set(errorsAmong(diagnostics).map((one) => one.file)).size;
  const done =
    hooks.length === 0
      ? 'Nothing to import'
      : `${options.dryRun ? 'Would import' : 'Imported'} ${counted(hooks.length, 'hook')}`;
  console.log(`${done}${refused > 0 ? `; refused ${counted(refused, 'file')}` : ''}.`);
  if (!options.dryRun) printSteps(nextSteps);
}

export function define(command: Command): void {
  command
    .argument('[plugin]', "a Claude Code plugin's folder (default: this repo's own hook configs)")
    .option('--port', 'also run Claude Code commands on the other hosts, where that is sound')
    .option('--dry-run', 'show the changes as a diff, and write nothing')
    .option('--json', 'print the result as JSON')
    .action(run);
}
