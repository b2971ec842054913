import { realpathSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { findProjectRoot } from '../../build/load/project.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { userTarget } from '../../install/places.ts';
import { checkoutAround, gitFolderOf } from '../../support/checkouts.ts';

/** Where a host would be started. */
export interface Site {
  cwd: string;
  /** The folder whose hooks are examined. */
  root: string;
  /** The top of the git checkout; `root` when there is none. */
  top: string;
  /** In a linked worktree, the top of the main checkout; otherwise `top`. */
  mainTop: string;
}

export function siteAt(folder: string): Site {
  const cwd = realpathSync(folder);
  const root = findProjectRoot(cwd);
  const top = checkoutAround(root) ?? root;
  const gitFolders = dirname(gitFolderOf(top) ?? top);
  const isWorktree = basename(gitFolders) === 'worktrees' && basename(dirname(gitFolders)) === '.git';
  return { cwd, root, top, mainTop: isWorktree ? dirname(dirname(gitFolders)) : top };
}

export const homeOf = (host: Host): string => userTarget(host).root;
