import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { posix } from 'node:path';
import type { ShellCommand } from 'hookc';

/** Spelled so that places compare equal on every system: lower case, with no drive, `/mnt/c` or macOS `/private`. */
export const comparable = (path: string): string =>
  posix.resolve(
    path
      .toLowerCase()
      .replaceAll('\\', '/')
      .replace(/^(?:[a-z]:|\/mnt\/[a-z]|\/private)(?:\/|$)/, '/'),
  );

export const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder === '/' ? folder : `${folder}/`);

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

/** The folders that a `folder/*` among the command's words takes everything from. */
export function emptiedFolders({ globs }: ShellCommand, targets: string[]): string[] {
  const parents = new Set(globs.length > 0 ? targets.map((target) => posix.dirname(target)) : []);
  return globs
    .filter((glob) => /\/\*+$/.test(glob))
    .map((glob) => posix.dirname(glob))
    .filter((folder) => parents.has(folder));
}
