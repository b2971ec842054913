// Read from the files, because starting git costs more.

import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { currentText } from './edits.ts';
import { resolvePath } from './paths.ts';
import { namesIn } from './probe.ts';

/** The nearest folder at or above `start` that has `.git`. */
export function checkoutAround(start: string): string | undefined {
  if (existsSync(`${start}/.git`)) return start;
  return dirname(start) === start || dirname(start) === '.' ? undefined : checkoutAround(dirname(start));
}

/** A checkout's own part of the git folder. Undefined unless `root` is the top of a checkout. */
export function gitFolderOf(root: string): string | undefined {
  const folder = resolvePath(root, currentText(`${root}/.git`)?.replace('gitdir:', '').trim() ?? '.git');
  return existsSync(`${folder}/HEAD`) ? folder : undefined;
}

/** The part of the git folder that all of a repo's worktrees share. */
export function commonFolderOf(root: string): string | undefined {
  const own = gitFolderOf(root);
  return own && resolvePath(own, currentText(`${own}/commondir`)?.trim() ?? '.');
}

/** The tops of the linked worktrees that a repo lists, each with its part of the git folder. */
export const linkedWorktrees = (commonFolder: string): { top: string; gitFolder: string }[] =>
  namesIn(`${commonFolder}/worktrees`).flatMap((name) => {
    const gitFolder = `${commonFolder}/worktrees/${name}`;
    const link = currentText(`${gitFolder}/gitdir`)?.trim();
    return link ? { top: dirname(resolvePath(gitFolder, link)), gitFolder } : [];
  });
