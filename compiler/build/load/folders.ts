import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isHookFolder } from './hook.ts';

/** Throws for a folder that cannot be read, since passing over it would drop its hooks in silence. */
export const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;

export const foldersIn = (parent: string): string[] =>
  isFolder(parent)
    ? readdirSync(parent)
        .filter((name) => !name.startsWith('.') && isFolder(join(parent, name)))
        .sort()
    : [];

export const hookNamesIn = (parent: string): string[] =>
  foldersIn(parent).filter((name) => isHookFolder(join(parent, name)));
