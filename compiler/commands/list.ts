import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { hookNamesIn } from '../build/load/folders.ts';
import { isHookFolder, loadHook } from '../build/load/hook.ts';
import { findProjectRoot, type Project } from '../build/load/project.ts';
import { ProjectFile } from '../install/project-file.ts';
import { projectFileFor } from '../install/run.ts';
import { hasErrors } from '../model/diagnostic.ts';
import { BUNDLED_HOOKS } from '../package.ts';
import { inert, paint, printDiagnostics, printJson } from '../support/terminal.ts';

interface Row {
  name: string;
  on: boolean;
  origin: 'bundled' | 'own';
  mode: string;
  hosts: string[];
  description: string;
}

/** A hook of the repo's own hides a bundled one of the same name. */
function foldersByName({ root, source }: ProjectFile, { spec }: Project): Map<string, string> {
  const within = (parent: string): [string, string][] => hookNamesIn(parent).map((name) => [name, join(parent, name)]);
  const elsewhere = Object.entries(spec.hooks ?? {}).flatMap(([name, settings]): [string, string][] =>
    settings?.path && isHookFolder(resolve(root, settings.path)) ? [[name, resolve(root, settings.path)]] : [],
  );
  return new Map([...within(BUNDLED_HOOKS), ...within(resolve(root, source)), ...elsewhere]);
}

function rowsOf(file: ProjectFile, project: Project): Row[] {
  const rows = [...foldersByName(file, project)].map(([name, folder]): Row => {
    const active = project.hooks.find((hook) => hook.name === name);
    const { spec, settings, hosts } = active ?? loadHook(folder);
    // In hookc's own repo, the source folder is that of the bundled hooks.
    const isOwn = folder === resolve(file.root, file.source, name) || folder !== join(BUNDLED_HOOKS, name);
    return {
      name,
      on: active !== undefined,
      origin: isOwn ? 'own' : 'bundled',
      mode: settings.mode ?? spec.mode ?? 'block',
      hosts: hosts.map((host) => host.name),
      description: spec.description?.replace(/\s+/g, ' ').trim() ?? '',
    };
  });
  return rows.sort((a, b) => Number(b.on) - Number(a.on) || (a.name < b.name ? -1 : 1));
}

function printRows(rows: Row[], project: Project): void {
  const width = Math.max(...rows.map(({ name }) => name.length));
  for (const { name, on, origin, mode, hosts, description } of rows) {
    const isLimited = on && hosts.length < project.hosts.length;
    const notes = [
      origin === 'own' && origin,
      mode !== 'block' && mode,
      isLimited && `${hosts.join(', ')} only`,
    ].filter(Boolean);
    const note = notes.length > 0 ? `(${notes.join('; ')}) ` : '';
    console.log(`${on ? paint('green', 'on ') : 'off'}  ${inert(name.padEnd(width))}  ${note}${inert(description)}`);
  }
}

function list({ json, user }: { json?: boolean; user?: boolean }): void {
  const file = user ? projectFileFor({ user }, true) : new ProjectFile(findProjectRoot(process.cwd()));
  const project = file.load();
  const diagnostics = [...project.diagnostics, ...project.hooks.flatMap((hook) => hook.diagnostics)];
  const rows = rowsOf(file, project);
  if (hasErrors(diagnostics)) process.exitCode = 1;
  if (json) printJson({ ok: !hasErrors(diagnostics), hooks: rows, diagnostics });
  else {
    printDiagnostics(diagnostics);
    printRows(rows, project);
  }
}

export function define(command: Command): void {
  command
    .option('--user', 'show what is on for all of your repos')
    .option('--json', 'print the result as JSON')
    .action(list);
}
