import { lstatSync, readdirSync, realpathSync, type Stats } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { FileAccess } from 'hookc';
import { holds, type Original, originalOf } from './store.mjs';

export type Omission = 'too large or unreadable' | "git's own data" | 'a folder outside the repo';

const MAX_FOLDER_ENTRIES = 20_000;
const SYSTEM_FILE = /^\/(?:dev|proc|sys)\//;

/** What a path leads to, if anything. */
export function realEntry(path: string): { path: string; stats: Stats } | undefined {
  try {
    const real = realpathSync(path);
    return { path: real, stats: lstatSync(real) };
  } catch {
    return undefined;
  }
}

/** Finds the existing files that a call puts at risk. */
export class Originals {
  readonly root: string;
  readonly files = new Map<string, Original>();
  /** Files in one of `skipFolders` that git does not ignore. */
  readonly derivedFiles = new Map<string, Original>();
  readonly omitted = new Map<Omission, Set<string>>();
  private readonly skipFolders: string[];
  private readonly ignored: Set<string>;
  private entries = 0;

  /** `ignored` lists what git ignores, from the root. */
  constructor(root: string, skipFolders: string[], ignored: string[] = []) {
    this.root = realpathSync(root);
    this.skipFolders = skipFolders;
    this.ignored = new Set(ignored.map((path) => resolve(this.root, path)));
  }

  add(file: FileAccess): void {
    const entry = SYSTEM_FILE.test(file.path) ? undefined : realEntry(file.path);
    // Writing goes through a symlink. Deleting one loses no contents.
    if (!entry || (file.removed && lstatSync(file.path).isSymbolicLink())) return;
    const { path, stats } = entry;
    if (stats.isFile()) this.addFile(path, stats);
    if (!stats.isDirectory() || !file.recursive) return;
    if (holds(this.root, path)) this.addFolder(path);
    else this.omit(path, 'a folder outside the repo');
  }

  omit(path: string, why: Omission): void {
    this.omitted.set(why, (this.omitted.get(why) ?? new Set<string>()).add(path));
  }

  private addFile(path: string, stats: Stats): void {
    (this.isDerived(dirname(path)) ? this.derivedFiles : this.files).set(path, originalOf(path, stats));
  }

  private isDerived(folder: string): boolean {
    return relative(this.root, folder)
      .split(sep)
      .some((name) => this.skipFolders.includes(name));
  }

  private isIgnored(path: string): boolean {
    return path !== this.root && (this.ignored.has(path) || this.isIgnored(dirname(path)));
  }

  private addFolder(top: string): void {
    const folders = [top];
    // These wait, so that they cannot use up the limit before the user's own files are found.
    const derived: string[] = [];
    for (let folder = folders.pop(); folder; folder = folders.pop() ?? derived.pop()) {
      if (basename(folder) === '.git') this.omit(folder, "git's own data");
      else if (!(this.isDerived(folder) && this.isIgnored(folder))) {
        for (const inner of this.search(folder)) (this.isDerived(inner) ? derived : folders).push(inner);
      }
      if (this.entries > MAX_FOLDER_ENTRIES) {
        this.omit(top, 'too large or unreadable');
        return;
      }
    }
  }

  /** Adds a folder's files, and gives its subfolders. */
  private search(folder: string): string[] {
    const subfolders: string[] = [];
    try {
      for (const name of readdirSync(folder)) {
        if (++this.entries > MAX_FOLDER_ENTRIES) break;
        const path = join(folder, name);
        const stats = lstatSync(path);
        if (stats.isFile()) this.addFile(path, stats);
        else if (stats.isDirectory()) subfolders.push(path);
      }
    } catch {
      this.omit(folder, 'too large or unreadable');
    }
    return subfolders;
  }
}
