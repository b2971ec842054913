import { realpathSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { commonFolderOf, gitFolderOf, linkedWorktrees } from '../support/checkouts.ts';
import { attempt } from '../support/probe.ts';

const real = (path: string | undefined): string | undefined => path && attempt(() => realpathSync(path));

/** The real paths of the repo's checkouts: the main one first, then its linked worktrees. Always includes `root`. */
export function checkoutsOf(root: string): string[] {
  const own = realpathSync(root);
  const common = real(commonFolderOf(own));
  if (!common) return [own];
  const main = common === real(gitFolderOf(own)) ? [own] : basename(common) === '.git' ? [dirname(common)] : [];
  // The repo and the worktree must name each other, so that another repo cannot pass for one.
  const linked = linkedWorktrees(common).filter(({ top, gitFolder }) => real(gitFolderOf(top)) === real(gitFolder));
  return [...new Set([...main, ...linked.flatMap(({ top }) => real(top) ?? []), own])];
}

/** The innermost of `folders` that is the path or holds it. */
export const folderAround = (path: string, folders: string[]): string | undefined =>
  folders.filter((folder) => (path + sep).startsWith(join(folder, sep))).sort((a, b) => b.length - a.length)[0];
