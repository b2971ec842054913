import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { isDerived, resolvePath } from '../../support/paths.ts';
import { entriesOf, walk } from '../walk.ts';

const MAX_LINK_HOPS = 40;
const LOOKS_BEFORE_LISTING = 100;

interface Listing {
  files: string[];
  /** False when the folder has too many entries to list. */
  whole: boolean;
}

/** A symlink's target, or else whether the path is a folder. */
function lookAt(path: string): string | boolean {
  try {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    return stats?.isSymbolicLink() ? readlinkSync(path) : Boolean(stats?.isDirectory());
  } catch {
    return false;
  }
}

/** What one call finds on disk. It remembers, because many rules ask about the same paths. */
export class Disk {
  private readonly realPaths = new Map<string, string>();
  private readonly listings = new Map<string, Listing>();
  /** By folder: how often it was looked into, and after enough of that, its links and folders in lower case. */
  private readonly visits = new Map<string, number | Set<string>>();

  /** Follows symlinks, also dangling ones and those above a file that does not exist yet. */
  realPath(path: string, hops = 0): string {
    let real = this.realPaths.get(path);
    if (real === undefined) {
      real = this.resolveLinks(path, hops);
      this.realPaths.set(path, real);
    }
    return real;
  }

  /** The path itself in its real folder. Deleting a symlink leaves its target alone. */
  inRealFolder(path: string, hops = 0): string {
    const folder = path.slice(0, path.lastIndexOf('/'));
    const real = folder.includes('/') ? this.realPath(folder, hops) : folder;
    return real === folder ? path : posix.join(real, path.slice(folder.length));
  }

  /** With thousands of files in one command, one listing of their folder is much quicker than a look at each. */
  private mayLeadElsewhere(path: string): boolean {
    const cut = path.lastIndexOf('/');
    const folder = path.slice(0, cut);
    const seen = this.visits.get(folder) ?? 0;
    if (typeof seen !== 'number') return seen.has(path.slice(cut + 1).toLowerCase()) || /[^ -}]/.test(path.slice(cut));
    const others = seen < LOOKS_BEFORE_LISTING ? undefined : entriesOf(`${folder}/`).filter((entry) => !entry.isFile());
    this.visits.set(folder, others ? new Set(others.map(({ name }) => name.toLowerCase())) : seen + 1);
    return true;
  }

  private resolveLinks(path: string, hops: number): string {
    const found = this.mayLeadElsewhere(path) && lookAt(path);
    // The system also spells out a folder's short or differently cased name.
    if (found === true) return resolvePath('/', realpathSync.native(path));
    const placed = this.inRealFolder(path, hops);
    return found && hops < MAX_LINK_HOPS ? this.realPath(resolvePath(posix.dirname(placed), found), hops + 1) : placed;
  }

  /** The files in a folder, the shallowest first. `shown` is its path within the repo or home, if it lies there. */
  filesIn(folder: string, shown: string, deep: boolean): Listing {
    const key = `${deep}${folder}`;
    const listing = this.listings.get(key) ?? (isDerived(shown) ? { files: [], whole: true } : listFiles(folder, deep));
    this.listings.set(key, listing);
    return listing;
  }
}

function listFiles(top: string, deep: boolean): Listing {
  const files: string[] = [];
  const whole = walk(top, (below, entry) => {
    if (!entry.isDirectory()) files.push(top === '/' ? below : top + below);
    return deep;
  });
  return { files, whole };
}
