import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';

/** The path that one of git's small pointer files holds. */
function pointer(file: string): string | undefined {
  try {
    const target = readFileSync(file, 'utf8').replace(/^gitdir:/, '');
    return realpathSync(resolve(dirname(file), target.trim()));
  } catch {
    return undefined;
  }
}

function gitFolderOf(checkout: string): string | undefined {
  const entry = join(checkout, '.git');
  return statSync(entry, { throwIfNoEntry: false })?.isDirectory() ? realpathSync(entry) : pointer(entry);
}

/** The real paths of the repo's checkouts: the main one first, then its linked worktrees. Always includes `root`. */
export function checkoutsOf(root: string): string[] {
  const own = realpathSync(root);
  const gitFolder = gitFolderOf(own);
  if (!gitFolder) return [own];
  const shared = pointer(join(gitFolder, 'commondir')) ?? gitFolder;
  const main = shared === gitFolder ? [own] : basename(shared) === '.git' ? [dirname(shared)] : [];
  const list = join(shared, 'worktrees');
  const linked = (existsSync(list) ? readdirSync(list) : []).flatMap((name) => {
    const entry = pointer(join(list, name, 'gitdir'));
    // The repo and the worktree must name each other, so that another repo cannot pass for one.
    return entry && gitFolderOf(dirname(entry)) === join(list, name) ? dirname(entry) : [];
  });
  return [...new Set([...main, ...linked, own])];
}

/** The innermost of `folders` that is the path or holds it. */
export const folderAround = (path: string, folders: string[]): string | undefined =>
  folders.filter((folder) => (path + sep).startsWith(join(folder, sep))).sort((a, b) => b.length - a.length)[0];

/** `folder` and each one above it, as far as `top`. */
export const foldersUpTo = (folder: string, top: string): string[] =>
  folder === top || folder === dirname(folder) ? [folder] : [folder, ...foldersUpTo(dirname(folder), top)];
