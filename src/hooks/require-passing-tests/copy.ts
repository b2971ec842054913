import { constants, cpSync, existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path';
import { checkoutsOf, folderAround, Git, type ScriptContext } from 'hookc';
import type { Contents } from './start.ts';

type Runner = Pick<ScriptContext, 'run' | 'hook'>;

const MAX_BYTES = 2 * 1024 ** 3;
/** These mark a virtualenv and a build cache, which hold absolute paths into the checkout. */
const UNMOVABLE = ['pyvenv.cfg', 'CACHEDIR.TAG', 'CMakeCache.txt'];
const INSTALLED = /^(?:node_modules|\.pnp\..*|\.yarn|vendor|deps)$/;
const LOCKFILE = /(?:^|\/)(?:package-lock\.json|pnpm-lock\.yaml|[^/]+\.lockb?)(?:\0|$)/;

/** The checkout, and what is made of it. */
export interface Copy {
  checkout: string;
  folder: string;
  contents: Contents;
  innerRepos: string[];
  deadline: number;
}

/** Git gets an index of its own, so the user's stays as it is. */
async function exportCommit({ checkout, folder, contents, deadline }: Copy, { run, hook }: Runner): Promise<void> {
  const git = ['git', '-C', checkout, '-c', 'core.splitIndex=false', '-c', 'core.sparseCheckout=false'];
  const env = { GIT_INDEX_FILE: `${folder}.index`, GIT_ALLOW_PROTOCOL: '' };
  for (const args of [
    ['read-tree', '--no-recurse-submodules', contents.commit],
    ['checkout-index', '--all', `--prefix=${folder}/`],
  ]) {
    const { code, output } = await run([...git, ...args], { cwd: hook, env, timeoutMs: deadline - Date.now() });
    if (code !== 0) throw new Error(output);
  }
}

function restoreUncommitted({ folder, contents: { uncommitted, saved } }: Copy): void {
  // In order, so that a link goes before any path that would lead through it.
  for (const name of [...uncommitted].sort()) rmSync(join(folder, name), { recursive: true, force: true });
  if (saved) cpSync(saved, folder, { recursive: true, verbatimSymlinks: true });
}

/** Dependencies, generated files and inner repos. They are copied, not linked, since tests may write to them. */
async function copyWhatGitLacks(copy: Copy, runner: Runner): Promise<void> {
  const { checkout, folder, contents, innerRepos, deadline } = copy;
  const git = await Git.open(checkout, runner);
  const ignored = await git.read('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  const changed = await git.read('diff', '--name-only', '-z', contents.commit, '--');
  // With the same lockfiles, an install during the session gave what it would have given before.
  const keepsInstalled = changed !== undefined && !LOCKFILE.test(changed);
  const checkouts = checkoutsOf(checkout);
  let bytes = 0;

  const filter = (from: string, to: string): boolean => {
    if (bytes > MAX_BYTES || Date.now() > deadline) throw new Error('too much to copy');
    const stats = lstatSync(from);
    if (basename(from) === '.git' || checkouts.includes(from)) return false;
    if (stats.isDirectory()) return !UNMOVABLE.some((name) => existsSync(join(from, name)));
    const isInstalled = (): boolean =>
      relative(checkout, from)
        .split(sep)
        .some((name) => INSTALLED.test(name));
    // Anything newer may have been built from the agent's changes.
    if (stats.ctimeMs > contents.time && !(keepsInstalled && isInstalled())) return false;
    if (lstatSync(to, { throwIfNoEntry: false })) return false;
    bytes += stats.size;
    if (!stats.isSymbolicLink()) return stats.isFile();
    // A workspace's link must lead to the package in the copy.
    const target = readlinkSync(from);
    const leadsInside = isAbsolute(target) && folderAround(target, [checkout]);
    mkdirSync(dirname(to), { recursive: true });
    symlinkSync(leadsInside ? join(folder, relative(checkout, target)) : target, to, 'junction');
    return false;
  };
  const names = (ignored ?? '').split('\0').flatMap((name) => name.replace(/\/$/, '') || []);
  for (const name of [...names, ...innerRepos.map((repo) => relative(checkout, repo))])
    cpSync(join(checkout, name), join(folder, name), { recursive: true, filter, mode: constants.COPYFILE_FICLONE });
}

/** A worktree inside the main checkout finds that one's packages in a folder above it. */
function linkOuterPackages({ checkout, folder }: Copy): void {
  const outer = checkoutsOf(checkout).find((other) => other !== checkout && folderAround(checkout, [other]));
  const packages = outer && join(outer, 'node_modules');
  if (packages && existsSync(packages)) symlinkSync(packages, join(dirname(folder), 'node_modules'), 'junction');
}

/** Makes the checkout's files as they were, in a new folder. Throws when it cannot. */
export async function makeCopy(copy: Copy, runner: Runner): Promise<void> {
  mkdirSync(copy.folder);
  await exportCommit(copy, runner);
  restoreUncommitted(copy);
  await copyWhatGitLacks(copy, runner);
  linkOuterPackages(copy);
}
