// An imported hook may call a script where it lies in the repo. Once that is deleted, the guard does nothing.

import { join } from 'node:path';
import type { Target } from '../build/bundle/targets.ts';
import { COMMAND_HOSTS } from '../hosts/index.ts';
import { pathOf, readCommandLine, scriptWord } from '../hosts/kit/command-line.ts';
import { HookConfig, isCommand } from '../hosts/kit/config/hook-config.ts';
import type { Mover } from '../hosts/kit/relocate.ts';
import type { Start } from '../hosts/kit/start.ts';
import { type Diagnostic, inOrder } from '../model/diagnostic.ts';
import { ignoredAmong } from '../support/git.ts';
import { relativePath } from '../support/paths.ts';
import { startProblem } from './start-problem.ts';

/** Stands for the hook's own files, which the compiler has checked. No host sets it outside a plugin. */
const OWN_FOLDER = '$PLUGIN_ROOT';

function handlerStarts(root: string, { hook, host, nativeEntries, shippedName }: Target): Start[] {
  if (host.delivery === 'in-process') return [];
  const mover: Mover = {
    hook: hook.name,
    folder: OWN_FOLDER,
    prepare: (line) => line,
    shippedName,
    reportMissing() {},
  };
  const origin = { root, top: root, config: join(root, host.folder, 'hooks', 'hookc.json') };
  const commands = HookConfig.of(nativeEntries).handlers.filter(({ fields }) => isCommand(fields));
  return commands.flatMap(({ fields }) => host.startsOf(host.relocate(fields, mover), origin));
}

/** A ported rule starts its command as the host that it was written for would. */
const ruleStarts = (root: string, { rules }: Target): Start[] =>
  rules.flatMap(({ action }) => {
    if (action.kind !== 'protocol' || action.argv.some((word) => word.includes('{hook}'))) return [];
    const [command, ...args] = action.argv.map((word) => word.replaceAll('{event.root}', root));
    const author = COMMAND_HOSTS.find(({ name }) => name === action.protocol);
    return author?.startsOf({ type: 'command', command, args }, { root, top: root, config: '' }) ?? [];
  });

function missingIn(root: string, target: Target, start: Start): Diagnostic[] {
  const commands = readCommandLine(start, root).commands.filter(({ isFirst }) => isFirst);
  return commands.flatMap((command) => {
    const problem = startProblem(start, [command]);
    if (problem?.code !== 'missing-script' && problem?.code !== 'missing-folder') return [];
    const script = scriptWord(command);
    const path = relativePath(root, (problem.code === 'missing-script' && script && pathOf(script)) || start.cwd);
    // What git does not carry, such as a build's output, is rightly absent from a fresh clone.
    const isLocal = path.startsWith('../') || ignoredAmong(root, [path]).length > 0;
    return target.hook.file.at(['name'], { ...problem, severity: isLocal ? 'warning' : 'error' });
  });
}

export const missingScripts = (root: string, targets: Target[]): Diagnostic[] =>
  inOrder(
    targets
      .filter(({ hook }) => hook.spec.replaces)
      .flatMap((target) =>
        [...handlerStarts(root, target), ...ruleStarts(root, target)].flatMap((start) =>
          missingIn(root, target, start),
        ),
      ),
  );
