import { cpSync, existsSync, lstatSync, mkdtempSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { folderAround, Git, type ScriptContext } from 'hookc';
import { ifPossible, Memory } from './memory.ts';
import { type Survey, survey } from './survey.ts';

type Context = Pick<ScriptContext, 'run' | 'hook' | 'sessionState'>;

const MAX_SAVED_FILES = 2000;
const MAX_SAVED_BYTES = 50 * 1024 * 1024;

/** What it takes to make the checkout's files again. */
export interface Contents {
  time: number;
  commit: string;
  /** The paths, from the checkout's root, that differed from the commit. */
  uncommitted: string[];
  /** The folder with copies of those that were there. */
  saved?: string;
}

/** A checkout as it was before the session worked in it. */
export interface Start {
  /** Only of the folders that the session cannot have changed by then. */
  fingerprints: Survey['fingerprints'];
  contents?: Contents;
}

/** How a session came to a checkout: `untouched` when it cannot have changed anything there yet. */
export type Arrival = 'untouched' | 'unknown';

export const startOf = (checkout: string, context: Context): Memory<Start> =>
  new Memory(() => context.sessionState, 'start', checkout);

/** When the session began. */
export const beginning = (context: Context): Memory<number> => new Memory(() => context.sessionState, 'began');

/** Folders that the session went to before they existed. */
export const foldersAhead = (context: Context): Memory<string[]> => new Memory(() => context.sessionState, 'ahead');

function saveCopies(checkout: string, names: string[], context: Context): string | undefined {
  const files = names.flatMap((name) => {
    const stats = lstatSync(join(checkout, name), { throwIfNoEntry: false });
    return stats && !stats.isDirectory() ? { name, size: stats.size } : [];
  });
  if (names.length > MAX_SAVED_FILES || files.reduce((sum, { size }) => sum + size, 0) > MAX_SAVED_BYTES)
    throw new Error('too much to save');
  if (files.length === 0) return undefined;
  const saved = mkdtempSync(join(context.sessionState, 'uncommitted-'));
  for (const { name } of files) cpSync(join(checkout, name), join(saved, name), { verbatimSymlinks: true });
  return saved;
}

async function untouchedStart(checkout: string, files: Survey | undefined, git: Git, context: Context): Promise<Start> {
  const time = Date.now();
  const fingerprints = files?.fingerprints ?? {};
  const [commit, changes] = await Promise.all([
    git.read('rev-parse', '--verify', 'HEAD'),
    git.changes({ eachFile: true }),
  ]);
  if (!commit || !changes || !existsSync(join(checkout, '.git'))) return { fingerprints };
  const uncommitted = changes.map((path) => relative(checkout, path));
  const contents = ifPossible(() => ({ time, commit, uncommitted, saved: saveCopies(checkout, uncommitted, context) }));
  return { fingerprints, contents };
}

/** The commit that a worktree began at, if it was added during the session. */
async function addedAs(checkout: string, git: Git, context: Context): Promise<Contents | undefined> {
  const began = beginning(context).get();
  const link = statSync(join(checkout, '.git'), { throwIfNoEntry: false });
  if (!began || !link?.isFile() || link.mtimeMs < began) return undefined;
  const commit = (await git.read('log', '--walk-reflogs', '--format=%H', 'HEAD'))?.split('\n').at(-1);
  return commit ? { time: link.mtimeMs, commit, uncommitted: [] } : undefined;
}

/** Any change that git shows may be the session's. Without a commit to compare with, the root counts as changed too. */
async function unknownStart(checkout: string, files: Survey | undefined, git: Git, context: Context): Promise<Start> {
  const contents = await addedAs(checkout, git, context);
  const changes = await git.changes();
  const committed = contents && (await git.read('diff-tree', '-r', '-z', '--name-only', contents.commit, 'HEAD'));
  if (!changes || !files) return { fingerprints: {} };
  const changed = [
    ...changes,
    ...(committed ?? '').split('\0').flatMap((name) => (name ? join(checkout, name) : [])),
    ...(contents ? [] : [join(checkout, '.git')]),
  ];
  const isUnchanged = (folder: string): boolean =>
    !folderAround(folder, [...changed, ...files.innerRepos]) && !changed.some((path) => folderAround(path, [folder]));
  const unchanged = Object.entries(files.fingerprints).filter(([folder]) => isUnchanged(folder));
  return { fingerprints: Object.fromEntries(unchanged), contents };
}

/** The session's first look at a checkout is the one that counts. */
export async function noteStart(checkout: string, arrival: Arrival, context: Context, files?: Survey): Promise<Start> {
  const memory = startOf(checkout, context);
  const known = memory.get();
  if (known) return known;
  const git = await Git.open(checkout, context);
  const start = await (arrival === 'untouched' ? untouchedStart : unknownStart)(
    checkout,
    files ?? survey(checkout),
    git,
    context,
  );
  memory.setOnce(start);
  return start;
}

/** Whether the session was on its way into this checkout before it existed. */
export const wasExpected = (checkout: string, checkouts: string[], context: Context): boolean =>
  (foldersAhead(context).get() ?? []).some((folder) => folderAround(folder, checkouts) === checkout);
