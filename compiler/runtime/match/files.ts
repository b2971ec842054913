import { posix } from 'node:path';
import type { FileAccess } from '../../sdk/subjects.ts';
import { isWindowsPath, relativeTo, resolvePath } from '../paths.ts';
import type { PathGlob, PathSet } from '../plan.ts';
import { homeFolder } from '../state.ts';
import { Disk } from './disk.ts';
import { regexFor } from './regex.ts';

/** Decides whether a file access falls under a set of globs, under every spelling of its path. */
export class FileMatcher {
  /** The file system ignores case. */
  readonly caseBlind: boolean;
  private readonly disk = new Disk();
  private readonly anchors = new Map<string, string[]>();
  private readonly roots: string[];

  constructor(roots: string[]) {
    this.roots = roots;
    this.caseBlind = process.platform === 'darwin' || process.platform === 'win32' || roots.some(isWindowsPath);
  }

  /** The path that makes the access match: its own, a symlink's target, or a file inside the folder. */
  find(set: PathSet, file: FileAccess): string | undefined {
    const real = file.removed ? this.disk.inRealFolder(file.path) : this.disk.realPath(file.path);
    const spellings = real === file.path ? [real] : [file.path, real];
    const direct = spellings.find((path) => this.includes(set, path)) ?? this.completion(set, file);
    if (direct || !file.recursive) return direct;
    const reading = file.access === 'read';
    // Searching the whole repo is everyday work, whatever lies in it.
    if (reading && this.foldersFor('root').some((root) => this.relative(real, root) !== undefined)) return undefined;
    return this.baseInside(set, spellings) ?? this.fileInside(set, real, reading);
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
    const regex = regexFor(glob.regex, this.caseBlind || isWindowsPath(path) ? 'is' : 's');
    const below = this.below(glob.anchor, path);
    if (below.length > 0) return below.some((relative) => regex.test(relative));
    return (glob.anchor === 'anywhere' || glob.anchor === 'absolute') && regex.test(path.replace(/^\//, ''));
  }

  /** An anchored glob's own folder, when it lies in the affected one. */
  private baseInside({ include, exclude }: PathSet, folders: string[]): string | undefined {
    return include
      .filter(({ anchor, base }) => anchor !== 'anywhere' && base)
      .flatMap(({ anchor, base }) => this.foldersFor(anchor).map((folder) => resolvePath(folder, base)))
      .filter((base) => folders.some((folder) => this.relative(folder, base) !== undefined))
      .find((base) => !exclude.some((glob) => this.matches(glob, base)));
  }

  /** A read reaches only the files directly in a folder outside the repo, such as `~/.ssh`. */
  private fileInside(set: PathSet, folder: string, reading: boolean): string | undefined {
    const [inRepo] = this.below('root', folder);
    if ((reading && inRepo !== undefined) || !set.include.some((glob) => this.reaches(glob, folder))) return undefined;
    const shown = inRepo ?? this.below('home', folder)[0] ?? folder;
    return this.disk.filesIn(folder, shown, !reading).find((path) => this.includes(set, path));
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
      const given = anchor === 'absolute' ? ['/'] : anchor === 'home' ? [homeFolder()] : this.roots;
      folders = [...new Set([...given, ...given.map((folder) => this.disk.realPath(folder))])];
      this.anchors.set(anchor, folders);
    }
    return folders;
  }

  private relative(folder: string, path: string): string | undefined {
    return this.caseBlind ? relativeTo(folder.toLowerCase(), path.toLowerCase()) : relativeTo(folder, path);
  }
}
