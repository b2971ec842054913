import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { checkoutsOf, defineScript, folderAround, type ShellCommand, type Subject } from 'hookc';
import { foldersAhead, noteStart, wasExpected } from './start.ts';

/** Git commands that leave the files as they are, so that a look at someone else's worktree is no visit. */
const GIT_LOOKS = ['status', 'log', 'diff', 'show', 'branch', 'rev-parse', 'ls-files', 'grep', 'blame', 'fetch'];
const FOLDER_OPTIONS = ['-C', '--prefix', '--dir', '--directory', '--cwd'];

const addsWorktree = ({ program, operands }: ShellCommand): boolean =>
  program === 'git' && operands[0] === 'worktree' && operands[1] === 'add';

/** Of a path that may not exist yet. */
const realPath = (path: string): string =>
  existsSync(path) || path === dirname(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));

function placesOf({ file, command }: Subject): string[] {
  if (file || !command) return file ? [file.path] : [];
  const { program, operands, argv, paths, cwd = '' } = command;
  if (program === 'git' && (GIT_LOOKS.includes(operands[0] ?? '') || addsWorktree(command))) return [];
  const given = argv.flatMap((word, index) => {
    const [option = '', value = argv[index + 1]] = word.split('=');
    return FOLDER_OPTIONS.includes(option) && value ? resolve(cwd, value) : [];
  });
  return given.length > 0 ? given : paths;
}

/** Other sessions work in other worktrees, so only those that this one goes to are tested. */
export default defineScript('before-tool', async (event, context) => {
  const { subjects } = context;
  const isAdding = subjects.some(({ command }) => command && addsWorktree(command));
  const checkouts = checkoutsOf(event.root);
  if (checkouts.length === 1 && !isAdding) return;
  const places = subjects.flatMap(placesOf).map(realPath);
  const root = realpathSync(event.root);
  for (const checkout of new Set([root, ...places.flatMap((place) => folderAround(place, checkouts) ?? [])])) {
    // The agent may have been at work in its own root for a while.
    const isUntouched = checkout !== root && !wasExpected(checkout, checkouts, context);
    await noteStart(checkout, isUntouched ? 'untouched' : 'unknown', context);
  }
  const ahead = foldersAhead(context);
  if (isAdding) ahead.set([...(ahead.get() ?? []), ...places.filter((place) => !existsSync(place))]);
});
