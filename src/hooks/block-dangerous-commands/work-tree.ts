import { defineScript, deny, type ShellCommand } from 'hookc';
import { comparable, repositories } from './places.ts';

const EVERYTHING = /^(?:\.[\\/]?|(?:\.\/)?\*|:\/[.*]?|:\(top\)[.*]?)$/;

function discardsEverything({ operands, flags, paths, globs }: ShellCommand, roots: string[]): boolean {
  const has = (...wanted: string[]): boolean => wanted.some((flag) => flags.includes(flag));
  const onlyUnstages = operands[0] === 'restore' && has('-S', '--staged') && !has('-W', '--worktree');
  if (onlyUnstages) return false;
  const folders = [...paths, ...globs.map((glob) => glob.replace(/\/\*$/, ''))];
  return (
    operands.some((operand) => EVERYTHING.test(operand)) || folders.some((folder) => roots.includes(comparable(folder)))
  );
}

export default defineScript('before-tool', ({ root, cwd }, { subjects }) => {
  const roots = repositories(root, cwd);
  if (!subjects.some(({ command }) => command && discardsEverything(command, roots))) return;
  return deny(
    'This discards every uncommitted change, including those that are not yours. Restore single files by name, or set the changes aside with `git stash`.',
  );
});
