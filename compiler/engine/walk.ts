import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { isDerived } from '../support/paths.ts';
import { MAX_FOLDER_ENTRIES } from './limits.ts';

export function entriesOf(folder: string): Dirent[] {
  try {
    return existsSync(folder) ? readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    return [];
  }
}

/** Is given an entry's path below the top, with a leading slash. Returns whether to enter it, if it is a folder. */
type Visit = (below: string, entry: Dirent, depth: number) => boolean;

/** Visits what lies in a folder, the shallowest first, and stays out of derived folders. False if it gave up. */
export function walk(top: string, visit: Visit): boolean {
  const folders = [{ below: '', depth: 1 }];
  let seen = 0;
  for (const { below, depth } of folders) {
    if (seen > MAX_FOLDER_ENTRIES) return false;
    for (const entry of entriesOf(top + below)) {
      seen++;
      const path = `${below}/${entry.name}`;
      if (visit(path, entry, depth) && entry.isDirectory() && !isDerived(entry.name))
        folders.push({ below: path, depth: depth + 1 });
    }
  }
  return true;
}
