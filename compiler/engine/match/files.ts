import { posix } from 'node:path';
import type { FileAccess } from '../../model/subjects.ts';
import { isWindowsPath, relativeTo, resolvePath } from '../../support/paths.ts';
import { MAX_FOLDER_ENTRIES, PastLimit } from '../limits.ts';
import { hasWorktrees, worktreeAround } from '../roots.ts';
import { Disk } from './disk.ts';
import { type PathGlob, type PathSet, pathSet } from './globs.ts';

/** Decides whether a file access falls under a set of globs, under every spelling of its path. */
export class FileMatcher {
  /** The file system ignores case. */
  readonly caseBlind: boolean;
  private readonly disk: Disk;
  private readonly anchors = new Map<string, string[]>();
  private readonly links = new Map<PathSet, { named: string; real: string }[]>();
  private readonly roots: string[];
  private readonly home: string;
  /** By folder, the matcher that knows its worktree. False in a repo that has none. */
  private byFolder: Map<string, FileMatcher> | false | undefined;

  constructor(roots: string[], home: string, disk = new Disk()) {
    this.home = home;
    this.roots = roots;
    this.disk = disk;
    this.caseBlind = process.platform === 'darwin' || process.platform === 'win32' || roots.some(isWindowsPath);
  }

  /** The paths that make the access match: its own, a symlink's target, or for each glob a file inside the folder. */
  find(globs: string[], file: FileAccess): string[] {
    const real = file.removed ? this.disk.inRealFolder(file.path) : this.disk.realPath(file.path);
    return this.matcherFor(real).findHere(pathSet(globs), file, real);
  }

  /** In another worktree of the repo, globs start at that worktree too. */
  private matcherFor(path: string): FileMatcher {
    this.byFolder ??= this.roots.some(hasWorktrees) && new Map();
    if (!this.byFolder) return this;
    const folder = posix.dirname(path);
    let matcher = this.byFolder.get(folder);
    if (!matcher) {
      const worktree = worktreeAround(this.foldersFor('root'), folder);
      matcher = worktree ? new FileMatcher([worktree, ...this.roots], this.home, this.disk) : this;
      this.byFolder.set(folder, matcher);
    }
    return matcher;
  }

  private findHere(set: PathSet, file: FileAccess, real: string): string[] {
    const throughLinks = this.linksIn(set).flatMap((link) => {
      const below = this.relative(link.real, real);
      return below === undefined ? [] : resolvePath(link.named, real.slice(real.length - below.length));
    });
    const spellings = real === file.path ? [real, ...throughLinks] : [file.path, real, ...throughLinks];
    const direct = spellings.find((path) => this.includes(set, path)) ?? this.completion(set, file);
    if (direct) return [direct];
    if (!file.recursive) return [];
    // Searching the whole repo is everyday work, whatever lies in it.
    if (file.access === 'read' && this.foldersFor('root').some((root) => this.relative(real, root) !== undefined))
      return [];
    const bases = this.basesInside(set, spellings);
    return bases.length > 0 ? bases : [real, ...throughLinks].flatMap((one) => this.filesInside(set, one, file));
  }

  /** For a read of a glob such as `id_*` that the disk did not answer: a path in the set that it asks for. */
  private completion(set: PathSet, { access, path }: FileAccess): string | undefined {
    if (access !== 'read' || !path.endsWith('*')) return undefined;
    const start = path.slice(path.lastIndexOf('/') + 1, -1);
    return set.include
      .flatMap((glob) => {
        // A bare star says too little to stand for a name that could lie anywhere, and skips hidden names.
        const name = posix.basename(glob.base) || (start.length > 1 ? glob.needle : '');
        const completed = path.slice(0, -1) + name.slice(start.length);
        const fits = start ? name.startsWith(start) : /^[^.]/.test(name);
        return fits && this.matches(glob, completed) ? completed : [];
      })
      .find((completed) => this.includes(set, completed));
  }

  private includes({ include, exclude }: PathSet, path: string): boolean {
    const lowerCase = path.toLowerCase();
    const matches = (glob: PathGlob): boolean => lowerCase.includes(glob.needle) && this.matches(glob, path);
    return include.some(matches) && !exclude.some(matches);
  }

  private matches(glob: PathGlob, path: string): boolean {
    const ignoreCase = this.caseBlind || isWindowsPath(path);
    const below = this.below(glob.anchor, path);
    if (below.length > 0) return below.some((relative) => glob.matches(relative, ignoreCase));
    return (
      (glob.anchor === 'anywhere' || glob.anchor === 'absolute') && glob.matches(path.replace(/^\//, ''), ignoreCase)
    );
  }

  /** What the anchored globs name before their first wildcard. */
  private basesOf({ include }: PathSet): string[] {
    return include
      .filter(({ anchor, base }) => anchor !== 'anywhere' && base)
      .flatMap(({ anchor, base }) => this.foldersFor(anchor).map((folder) => resolvePath(folder, base)));
  }

  /** The bases that lead elsewhere, as a `~/.aws` that is kept with the dotfiles does. */
  private linksIn(set: PathSet): { named: string; real: string }[] {
    const links =
      this.links.get(set) ??
      this.basesOf(set)
        .map((named) => ({ named, real: this.disk.realPath(named) }))
        .filter(({ named, real }) => named !== real);
    this.links.set(set, links);
    return links;
  }

  /** The bases that lie in the affected folder. */
  private basesInside(set: PathSet, folders: string[]): string[] {
    const isInside = (path: string): boolean => folders.some((folder) => this.relative(folder, path) !== undefined);
    return this.basesOf(set)
      .filter((base) => isInside(base) || isInside(this.disk.realPath(base)))
      .filter((base) => !set.exclude.some((glob) => this.matches(glob, base)));
  }

  /** A read reaches only the files directly in a folder outside the repo, such as `~/.ssh`. */
  private filesInside(set: PathSet, folder: string, { access, removed }: FileAccess): string[] {
    const reading = access === 'read';
    const [inRepo] = this.below('root', folder);
    if ((reading && inRepo !== undefined) || !set.include.some((glob) => this.reaches(glob, folder))) return [];
    const shown = inRepo ?? this.below('home', folder)[0] ?? folder;
    const { files, whole } = this.disk.filesIn(folder, shown, !reading);
    const matching = files.filter((path) => this.includes(set, path));
    if (removed && !whole && matching.length === 0)
      throw new PastLimit(
        `${folder} has more than ${MAX_FOLDER_ENTRIES} entries, too many to check for protected files. Move or delete its subfolders one at a time, or ask the user to run this.`,
      );
    return [...new Set(set.include.flatMap((glob) => matching.find((path) => this.matches(glob, path)) ?? []))];
  }

  /** Whether the glob could match something in the folder. */
  private reaches({ anchor, base }: PathGlob, folder: string): boolean {
    const overlaps = (start: string): boolean =>
      (this.relative(start, folder) ?? this.relative(folder, start)) !== undefined;
    return anchor === 'anywhere' || this.foldersFor(anchor).some((top) => overlaps(resolvePath(top, base)));
  }

  private below(anchor: PathGlob['anchor'], path: string): string[] {
    return this.foldersFor(anchor).flatMap((folder) => this.relative(folder, path) ?? []);
  }

  /** Inside the repo, `anywhere` starts at the root too, so that the names of the folders above it do not count. */
  private foldersFor(anchor: PathGlob['anchor']): string[] {
    let folders = this.anchors.get(anchor);
    if (!folders) {
      const given = anchor === 'absolute' ? ['/'] : anchor === 'home' ? [this.home] : this.roots;
      folders = [...new Set([...given, ...given.map((folder) => this.disk.realPath(folder))])];
      this.anchors.set(anchor, folders);
    }
    return folders;
  }

  private relative(folder: string, path: string): string | undefined {
    return this.caseBlind ? relativeTo(folder.toLowerCase(), path.toLowerCase()) : relativeTo(folder, path);
  }
}
