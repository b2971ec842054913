import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { findProjectRoot } from '../../build/load/project.ts';
import type { Site } from '../../hosts/kit/doctor.ts';
import { MANIFEST_FILE } from '../../install/manifest.ts';
import { checkoutAround, gitFolderOf } from '../../support/checkouts.ts';
import { isFile } from '../../support/probe.ts';

export function siteAt(folder: string): Site {
  const cwd = realpathSync(folder);
  const root = findProjectRoot(cwd);
  const top = checkoutAround(root) ?? root;
  const gitFolders = dirname(gitFolderOf(top) ?? top);
  const isWorktree = basename(gitFolders) === 'worktrees' && basename(dirname(gitFolders)) === '.git';
  const isInstalledClone = root === top && [MANIFEST_FILE, '.git/HEAD'].every((path) => isFile(join(root, path)));
  return { cwd, root, top, mainTop: isWorktree ? dirname(dirname(gitFolders)) : top, isInstalledClone };
}
