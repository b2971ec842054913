import { posix, resolve } from 'node:path';
import type { Command } from 'commander';
import { stringify } from 'yaml';
import { type Change, creations } from '../../install/change.ts';
import type { ProjectFile } from '../../install/project-file.ts';
import { editProject } from '../../install/run.ts';
import { Refusal } from '../../model/diagnostic.ts';
import { printChanges, printSteps } from '../install/report.ts';
import { EDITOR_FOLDER, nameTaken, prepareSource, TYPES_FILE, toKebabCase } from './source-folder.ts';
import { DECLARATIVE, SCRIPT, SCRIPTED } from './templates.ts';

/** The files of a small hook that works and passes its tests. */
function scaffold(file: ProjectFile, name: string, withScript: boolean): Change[] {
  if (toKebabCase(name) !== name)
    throw new Refusal(`a hook's name is kebab-case, such as ${toKebabCase(name) || 'safe-deploys'}`);
  const { changes, header, isInstalled } = prepareSource(file, withScript);
  const taken = nameTaken(file, name);
  if (taken) throw new Refusal(`${taken}; choose another name`);
  const reference = isInstalled ? '' : `/// <reference path="../${EDITOR_FOLDER}/${TYPES_FILE}" />\n`;
  const script = withScript ? [{ path: 'check.ts', content: reference + SCRIPT }] : [];
  const yaml = { path: 'hook.yaml', content: header + stringify({ name }) + (withScript ? SCRIPTED : DECLARATIVE) };
  return [...changes, ...creations(resolve(file.root, file.source, name), [...script, yaml])];
}

async function create(name: string, { script = false }: { script?: boolean }): Promise<void> {
  const { file, changes } = await editProject({}, (project) => ({ changes: scaffold(project, name, script) }));
  printChanges(changes, file.root);
  printSteps([
    `edit ${posix.join(file.source, name, 'hook.yaml')}`,
    `run its tests: hookc test ${name}`,
    'put it to work: hookc install',
  ]);
}

export function define(command: Command): void {
  command.argument('<name>', 'in kebab-case').option('--script', 'decide in a TypeScript script').action(create);
}
