import { basename, resolve } from 'node:path';
import type { Command } from 'commander';
import type { ProjectFile } from '../install/project-file.ts';
import { Refusal } from '../model/diagnostic.ts';
import { didYouMean } from '../support/suggest.ts';
import { install } from './install/index.ts';
import { type ReportOptions, withScopeOptions } from './install/report.ts';

/** One of the repo's own hooks keeps its folder. */
function switchOff(file: ProjectFile, wanted: string): void {
  const name = basename(resolve(wanted));
  if (file.ownHooks.includes(name)) file.set(['hooks', name, 'enabled'], false);
  else if (file.has(['hooks', name])) file.set(['hooks', name], undefined);
  else {
    const { hooks, diagnostics } = file.load();
    const names = hooks.map((hook) => hook.name);
    throw new Refusal(
      `no hook "${name}" is on here${names.length > 0 ? `; ${didYouMean(name, names)}` : ''}`,
      diagnostics,
    );
  }
}

async function remove(names: string[], options: ReportOptions): Promise<void> {
  await install(options, (file) => {
    for (const name of new Set(names)) switchOff(file, name);
    file.dropIfUnused();
    return [];
  });
}

export function define(command: Command): void {
  withScopeOptions(command.argument('<name...>', 'hooks that are on')).action(remove);
}
