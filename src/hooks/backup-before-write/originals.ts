import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Subject } from 'hookc';
import { type Original, originalOf } from './store.mjs';

const MAX_FOLDER_ENTRIES = 20_000;
const SYSTEM_FILE = /^\/(?:dev|proc|sys)\//;

/** Finds the existing files that a call puts at risk. */
export class Originals {
  readonly files = new Map<string, Original>();
  /** Folders that were not searched to the end. */
  readonly unsearched: string[] = [];
  private readonly root: string;
  private readonly skipFolders: string[];
  private entries = 0;

  constructor(root: string, skipFolders: string[]) {
    this.root = root;
    this.skipFolders = skipFolders;
  }

  add({ file, command }: Subject): void {
    if (!file || SYSTEM_FILE.test(file.path)) return;
    let path: string;
    let stats: Stats;
    try {
      // Writing goes through a symlink. Deleting one loses no contents.
      if (file.removed && lstatSync(file.path).isSymbolicLink()) return;
      path = realpathSync(file.path);
      stats = lstatSync(path);
    } catch {
      return;
    }
    if (stats.isFile()) this.files.set(path, originalOf(path, stats));
    // git restores a folder's files without being told to recurse.
    else if (stats.isDirectory() && (file.recursive || command?.program === 'git')) this.addFolder(path);
  }

  private addFolder(top: string): void {
    const isSkipped = (name: string): boolean => this.skipFolders.includes(name);
    if (!(top + sep).startsWith(this.root + sep) || relative(this.root, top).split(sep).some(isSkipped)) return;
    const folders = [top];
    for (const folder of folders) {
      try {
        for (const name of readdirSync(folder)) {
          if (++this.entries > MAX_FOLDER_ENTRIES) return void this.unsearched.push(top);
          const path = join(folder, name);
          const stats = lstatSync(path);
          if (stats.isFile()) this.files.set(path, originalOf(path, stats));
          else if (stats.isDirectory() && !isSkipped(name)) folders.push(path);
        }
      } catch {
        this.unsearched.push(folder);
      }
    }
  }
}
