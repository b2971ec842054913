import { spawnSync } from 'node:child_process';
import { createHash, type Hash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { checkoutsOf, foldersUpTo } from 'hookc';
import { MANIFEST } from './command.ts';

const MAX_FILES = 200_000;
const GIT_TIMEOUT_MS = 5000;
/** What git would probably ignore, for a folder without git. */
const DERIVED = new Set(['.git', '.hg', '.jj', 'node_modules', '.venv', 'venv', '__pycache__', 'target']);
/** A manifest in such a folder is test data or someone else's code. */
const NOT_A_PACKAGE = /(?:^|[\\/])(?:_*fixtures?_*|test-?data|templates?|vendor|third[_-]party|node_modules)[\\/]/;

/** The state of one checkout's files. */
export interface Survey {
  /** For the root, each package and each inner repo: a value that changes whenever a file in it does. */
  fingerprints: Record<string, string>;
  /** Submodules and nested repos. */
  innerRepos: string[];
}

/** Tracked and untracked files, without the ignored ones. A submodule is one entry. */
function listedByGit(folder: string): string[] | undefined {
  const safely = ['-c', 'core.fsmonitor=false', '-c', 'safe.bareRepository=explicit'];
  const { status, stdout } = spawnSync(
    'git',
    [...safely, '-C', folder, 'ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    // Windows would look for git in the working directory first.
    { cwd: import.meta.dirname, encoding: 'utf8', maxBuffer: Infinity, timeout: GIT_TIMEOUT_MS, windowsHide: true },
  );
  // No files at all means that an enclosing repo ignores the folder.
  return status === 0 && stdout ? stdout.split('\0').filter(Boolean) : undefined;
}

/** By path, each file's size and times. Worktrees inside the checkout are left out. */
function stampsIn(checkout: string, innerRepos: string[]): Map<string, string> {
  const checkouts = checkoutsOf(checkout);
  const stamps = new Map<string, string>();
  const folders = [checkout];
  for (const folder of folders) {
    const isInner = folder !== checkout && existsSync(join(folder, '.git'));
    if (isInner) innerRepos.push(folder);
    const listed = isInner || folder === checkout ? listedByGit(folder) : undefined;
    for (const name of new Set(listed ?? readdirSync(folder).filter((one) => !DERIVED.has(one)))) {
      const path = join(folder, name.replace(/\/$/, ''));
      const stats = lstatSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory() && !checkouts.includes(path)) folders.push(path);
      if (stats && !stats.isDirectory()) stamps.set(path, `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`);
      if (stamps.size > MAX_FILES) throw new Error('too many files');
    }
  }
  return stamps;
}

/** Undefined when the files cannot be listed, and then the root's tests run. */
export function survey(checkout: string): Survey | undefined {
  const innerRepos: string[] = [];
  let stamps: Map<string, string>;
  try {
    stamps = stampsIn(checkout, innerRepos);
  } catch {
    return undefined;
  }
  const paths = [...stamps.keys()].sort();
  const manifests = paths.filter(
    (path) => MANIFEST.test(basename(path)) && !NOT_A_PACKAGE.test(relative(checkout, path)),
  );
  const hashes = new Map<string, Hash>(
    [checkout, ...innerRepos, ...manifests.map(dirname)].map((folder) => [folder, createHash('sha256')]),
  );
  for (const path of paths) {
    for (const folder of foldersUpTo(dirname(path), checkout))
      hashes.get(folder)?.update(`${path}\0${stamps.get(path)}\0`);
  }
  const fingerprints = [...hashes].map(([folder, hash]) => [folder, hash.digest('base64url')]);
  return { fingerprints: Object.fromEntries(fingerprints), innerRepos };
}
