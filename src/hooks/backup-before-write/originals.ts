import { readdirSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import type { FileAccess } from 'hookc';
import { checkoutAround, fromBytes, holds, realPath, repoAround, statsOf, toBytes, upFrom } from './disk.mjs';
import { addEntry, noContents } from './store.mjs';

export type Omission = 'too large or unreadable' | "git's own data" | 'a folder outside the repo' | 'a special file';

const MAX_FOLDER_ENTRIES = 20_000;
const SYSTEM_FILE = /^\/(?:dev|proc|sys)\//;

const namesIn = (folder: string): Buffer[] => readdirSync(toBytes(folder), 'buffer');

/** A name that is not UTF-8 arrives with U+FFFD for its odd bytes. These are the paths that it may stand for. */
function pathsReadAs(path: string): string[] {
  if (!path.includes('\ufffd')) return [path];
  return pathsReadAs(dirname(path)).flatMap((folder) => {
    try {
      return namesIn(folder).flatMap((name) => (String(name) === basename(path) ? join(folder, fromBytes(name)) : []));
    } catch {
      return [];
    }
  });
}

/** Finds the existing files, symlinks and folders that a call puts at risk. */
export class Originals {
  readonly root: string;
  readonly repo: string | undefined;
  /** Its `omitted` are the ignored `skipFolders`, which need no notice. */
  readonly contents = noContents();
  /** The paths in one of `skipFolders`. */
  readonly derived = new Set<string>();
  readonly omitted = new Map<Omission, Set<string>>();
  private readonly skipFolders: string[];
  private readonly isIgnored: (path: string) => Promise<boolean>;
  private readonly seen = new Set<string>();

  constructor(root: string, skipFolders: string[], isIgnored: (path: string) => Promise<boolean>) {
    this.root = realPath(root) ?? resolve(root);
    this.repo = repoAround(this.root);
    this.skipFolders = skipFolders;
    this.isIgnored = isIgnored;
  }

  async add({ path: given, removed, recursive }: FileAccess): Promise<void> {
    for (const named of SYSTEM_FILE.test(given) ? [] : pathsReadAs(given)) {
      const own = join(realPath(dirname(named)) ?? dirname(named), basename(named));
      // A write may go through a symlink or replace it. A deletion leaves its target alone.
      for (const path of new Set([own, removed ? own : (realPath(own) ?? own)])) {
        const stats = statsOf(path);
        if (stats?.isDirectory() && recursive) await this.addFolder(path);
        else if (stats && (removed || stats.isFile() || stats.isSymbolicLink()))
          this.addOne(path, this.isDerived(path));
      }
    }
  }

  omit(path: string, why: Omission): void {
    this.omitted.set(why, (this.omitted.get(why) ?? new Set<string>()).add(path));
  }

  private addOne(path: string, isDerived: boolean): void {
    if (this.seen.has(path)) return;
    this.seen.add(path);
    if (isDerived) this.derived.add(path);
    const stats = statsOf(path);
    if (!stats) this.omit(path, 'too large or unreadable');
    else if (!addEntry(this.contents, path, stats)) this.omit(path, 'a special file');
  }

  private isDerived(path: string): boolean {
    return relative(checkoutAround(path) ?? this.root, path)
      .split(sep)
      .some((name) => this.skipFolders.includes(name));
  }

  /** Every worktree counts, wherever it lies. */
  private isInRepo(path: string): boolean {
    return (
      holds(this.root, path) || (this.repo !== undefined && upFrom(path).some((one) => repoAround(one) === this.repo))
    );
  }

  private async addFolder(top: string): Promise<void> {
    if (!this.isInRepo(top)) return this.omit(top, 'a folder outside the repo');
    const own: string[] = [];
    // These wait, so that they cannot use up the limit before the user's own files are found.
    const derived: string[] = [];
    const enqueue = (folder: string): number => (this.isDerived(folder) ? derived : own).push(folder);
    enqueue(top);
    for (let folder = own.pop() ?? derived.pop(); folder; folder = own.pop() ?? derived.pop()) {
      const isDerived = this.isDerived(folder);
      if (basename(folder) === '.git') this.omit(folder, "git's own data");
      else if (isDerived && (await this.isIgnored(folder))) this.contents.omitted.push(folder);
      else this.search(folder, isDerived).forEach(enqueue);
    }
  }

  /** Adds a folder and what lies directly in it, and gives its subfolders. */
  private search(folder: string, isDerived: boolean): string[] {
    const subfolders: string[] = [];
    try {
      this.addOne(folder, isDerived);
      for (const name of namesIn(folder)) {
        if (this.seen.size + subfolders.length > MAX_FOLDER_ENTRIES) {
          this.omit(folder, 'too large or unreadable');
          break;
        }
        const path = join(folder, fromBytes(name));
        if (statsOf(path)?.isDirectory()) subfolders.push(path);
        else this.addOne(path, isDerived);
      }
    } catch {
      this.omit(folder, 'too large or unreadable');
    }
    return subfolders;
  }
}
