import { accessSync, constants, existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Host } from '../hosts/host.ts';
import { checkoutAt } from '../install/git.ts';
import { userTarget } from '../install/places.ts';
import { findProjectRoot } from '../load/project.ts';

export const ON_WINDOWS = process.platform === 'win32';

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

/** A folder and each one above it. */
export const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];

export function siteAt(folder: string): Site {
  const cwd = realpathSync(folder);
  const root = findProjectRoot(cwd);
  const top = upFrom(root).find((above) => existsSync(join(above, '.git'))) ?? root;
  const gitFolders = dirname(checkoutAt(top)?.gitFolder ?? top);
  const isWorktree = basename(gitFolders) === 'worktrees' && basename(dirname(gitFolders)) === '.git';
  return { cwd, root, top, mainTop: isWorktree ? dirname(dirname(gitFolders)) : top };
}

export const homeOf = (host: Host): string => userTarget(host).root;

function succeeds(probe: () => unknown): boolean {
  try {
    return probe() !== false;
  } catch {
    return false;
  }
}

export const isFile = (path: string): boolean => succeeds(() => statSync(path).isFile());
export const isFolder = (path: string): boolean => succeeds(() => statSync(path).isDirectory());
export const isExecutable = (path: string): boolean => isFile(path) && succeeds(() => accessSync(path, constants.X_OK));

export const namesIn = (folder: string): string[] => (isFolder(folder) ? readdirSync(folder).sort() : []);

/** Follows links, enters each folder once, and leaves dot-folders out. */
export function filesUnder(folder: string, seen = new Set<string>()): string[] {
  if (!isFolder(folder) || seen.size === seen.add(realpathSync(folder)).size) return [];
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    return isFile(path) ? [path] : name.startsWith('.') ? [] : filesUnder(path, seen);
  });
}

/** Relative entries of PATH are passed over: they would find the repo's own files. */
export function findProgram(name: string): string | undefined {
  const endings = ON_WINDOWS ? ['', ...(process.env.PATHEXT ?? '.EXE;.CMD').split(';')] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isExecutable);
}
