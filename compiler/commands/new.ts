import { posix } from 'node:path';
import type { Command } from 'commander';
import { editProject } from '../install/run.ts';
import { scaffold } from '../install/scaffold.ts';
import { printChanges, printSteps } from './changes.ts';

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
