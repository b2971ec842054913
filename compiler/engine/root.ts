import { existsSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { relativeTo, resolvePath } from '../support/portable-paths.ts';

/** The nearest folder at or above `start` that has `.git`. */
function checkoutAround(start: string): string | undefined {
  for (let folder = start; ; folder = posix.dirname(folder)) {
    if (existsSync(`${folder}/.git`)) return folder;
    if (posix.dirname(folder) === folder || !folder.includes('/')) return undefined;
  }
}

function isWorktreeOf(main: string, checkout: string): boolean {
  try {
    const gitDir = readFileSync(`${checkout}/.git`, 'utf8').replace('gitdir:', '').trim();
    return relativeTo(`${main}/.git/worktrees`, resolvePath(checkout, gitDir)) !== undefined;
  } catch {
    return false;
  }
}

/** The worktree of the repo at one of `roots` that `folder` lies in. */
export function worktreeAround(roots: string[], folder: string): string | undefined {
  const checkout = checkoutAround(folder);
  return checkout && !roots.includes(checkout) && roots.some((root) => isWorktreeOf(root, checkout))
    ? checkout
    : undefined;
}

export const hasWorktrees = (root: string): boolean => existsSync(`${root}/.git/worktrees`);

/**
 * The folders that repo-relative globs start at, the agent's own first. There are two when the agent has
 * entered a worktree of the repo that the session started in, or works in a folder that is not on this disk,
 * which is taken for the repo as a container shows it.
 */
export function findRoots(installedIn: string | undefined, launchFolder: string, cwd: string): [string, ...string[]] {
  const root = installedIn ?? checkoutAround(launchFolder) ?? launchFolder;
  if (cwd === root) return [root];
  if (relativeTo(root, cwd) === undefined && !existsSync(cwd)) return [root, cwd];
  const current = checkoutAround(cwd);
  return current && current !== root && isWorktreeOf(root, current) ? [current, root] : [root];
}
