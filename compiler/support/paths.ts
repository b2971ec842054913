import { dirname, relative } from 'node:path';

/** Every folder on the way to these files. */
export function foldersAbove(paths: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths) for (let at = dirname(path); at !== '.'; at = dirname(at)) folders.add(at);
  return [...folders];
}

/** With forward slashes on every system. */
export const relativePath = (from: string, to: string): string => relative(from, to).replaceAll('\\', '/');

/** A path as messages show it. */
export const shownPath = (path: string): string => relativePath(process.cwd(), path) || '.';

/** A folder and each one above it. */
export const upFrom = (folder: string): string[] =>
  dirname(folder) === folder ? [folder] : [folder, ...upFrom(dirname(folder))];
