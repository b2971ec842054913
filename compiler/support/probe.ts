// Questions about this machine. What cannot be read counts as absent.
import { accessSync, constants, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';

export const ON_WINDOWS = process.platform === 'win32';

/** Undefined when `work` throws. */
export function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export const statsOf = (path: string): Stats | undefined => attempt(() => statSync(path, { throwIfNoEntry: false }));

export const isFile = (path: string): boolean => statsOf(path)?.isFile() ?? false;

export const isFolder = (path: string): boolean => statsOf(path)?.isDirectory() ?? false;

export const isExecutable = (path: string): boolean =>
  isFile(path) && attempt(() => accessSync(path, constants.X_OK) ?? true) === true;

export const namesIn = (folder: string): string[] => (isFolder(folder) ? readdirSync(folder).sort() : []);

/** Follows links, enters each folder once, and leaves dot-folders out. */
export function filesUnder(folder: string, seen = new Set<string>()): string[] {
  if (!isFolder(folder) || seen.has(realpathSync(folder))) return [];
  seen.add(realpathSync(folder));
  return namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    if (isFile(path)) return [path];
    return name.startsWith('.') ? [] : filesUnder(path, seen);
  });
}

/** Relative entries of PATH are passed over: they would find the repo's own files. */
export function findProgram(name: string): string | undefined {
  const endings = ON_WINDOWS ? ['', ...(process.env.PATHEXT ?? '.EXE;.CMD').split(';')] : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).find(isExecutable);
}
