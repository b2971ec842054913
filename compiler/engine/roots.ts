import { existsSync, realpathSync } from 'node:fs';
import { checkoutAround, commonFolderOf } from '../support/checkouts.ts';
import { relativeTo } from '../support/paths.ts';

/** The folders that repo-relative globs start at, the agent's own first. */
export type Roots = [string, ...string[]];

function isSameRepo(one: string, other: string): boolean {
  const [first, second] = [one, other].map(commonFolderOf);
  return first !== undefined && second !== undefined && realpathSync(first) === realpathSync(second);
}

/** The other checkout of the repo at one of `roots` that `folder` lies in. */
export function worktreeAround(roots: string[], folder: string): string | undefined {
  const checkout = checkoutAround(folder);
  return checkout && !roots.includes(checkout) && roots.some((root) => isSameRepo(root, checkout))
    ? checkout
    : undefined;
}

export const hasWorktrees = (root: string): boolean => existsSync(`${commonFolderOf(root)}/worktrees`);

/**
 * There are two roots when the agent has entered a worktree of the repo that the session started in, or works in a folder that is not on this disk,
 * which is taken for the repo as a container shows it.
 */
export function findRoots(installedIn: string | undefined, launchFolder: string, cwd: string): Roots {
  const root = installedIn ?? checkoutAround(launchFolder) ?? launchFolder;
  if (cwd === root) return [root];
  if (relativeTo(root, cwd) === undefined && !existsSync(cwd)) return [root, cwd];
  const current = checkoutAround(cwd);
  return current && current !== root && isSameRepo(root, current) ? [current, root] : [root];
}
