import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix } from 'node:path';
import type { ShellCommand } from 'hookc';

/** Spelled so that places compare equal: lower case, with WSL's `/mnt/c` as `c:` and without macOS's `/private`. */
export const comparable = (path: string): string =>
  posix
    .normalize(`${path.toLowerCase().replaceAll('\\', '/')}/`)
    .replace(/^\/mnt\/([a-z])\//, '$1:/')
    .replace(/^\/private\//, '/')
    .replace(/(?<=[^:])\/$/, '');

export const isDriveRoot = (path: string): boolean => /^(?:\w:)?\/$/.test(path);

export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

const realFolders = new Map<string, string>();

export function realFolder(folder: string): string {
  let real = realFolders.get(folder);
  try {
    real ??= realpathSync.native(folder);
  } catch {
    real = folder;
  }
  realFolders.set(folder, real);
  return real;
}

/** A folder under the name it is given and under the one that symlinks lead to. */
export const spellings = (folder: string): string[] => [folder, realFolder(folder)].map(comparable);

export const homes = (): string[] => spellings(homedir());

/** A working directory that is not on this disk is taken for a repo as a container shows it. */
function checkoutAround(cwd: string): string | undefined {
  if (!existsSync(cwd)) return cwd;
  let folder = cwd;
  while (!existsSync(`${folder}/.git`)) {
    if (posix.dirname(folder) === folder || !folder.includes('/')) return undefined;
    folder = posix.dirname(folder);
  }
  return folder;
}

/** The repo that has the hook, and the one that the agent works in if it has left that. */
export function repositories(root: string, cwd: string): string[] {
  const own = spellings(root);
  const other = own.some((folder) => isWithin(folder, comparable(cwd))) ? undefined : checkoutAround(cwd);
  return other ? [...own, ...spellings(other)] : own;
}

/** The folders that a `folder/*` among the command's words takes everything from. */
export function emptiedFolders({ globs }: ShellCommand, targets: string[]): string[] {
  const parents = new Set(globs.length > 0 ? targets.map((target) => posix.dirname(target)) : []);
  return globs
    .filter((glob) => /\/\*+$/.test(glob))
    .map((glob) => posix.dirname(glob))
    .filter((folder) => parents.has(folder));
}
