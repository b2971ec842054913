import {
  accessSync,
  chmodSync,
  chownSync,
  constants,
  existsSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { diskRefusal, readIfPresent, realLocation } from '../support/disk.ts';
import { foldersUpTo } from '../support/paths.ts';
import { attempt } from '../support/probe.ts';
import type { Change, ChangeSet } from './change.ts';

/** Lists what a run is about to create, so that the next run can remove it after a kill. */
const JOURNAL = '.hookc-staged';
const SUFFIX = '.hookc-new';

const stagingFolder = (path: string): string => join(dirname(path), `.${basename(path)}${SUFFIX}`);

/** Where a file's new content waits: on the same disk, under a name that no host reads as a config. */
const temporaryFor = (path: string): string => join(stagingFolder(path), 'content');

/** Passes over a folder that holds something or is gone already. */
function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) attempt(() => rmdirSync(folder));
}

function writeJournal(root: string, paths: string[]): void {
  const missing = paths.flatMap((path) => foldersUpTo(dirname(path))).filter((folder) => !existsSync(folder));
  const lines = [...new Set([...paths.map(stagingFolder), ...missing])].map((path) => `${relative(root, path)}\n`);
  if (lines.length > 0) writeFileSync(join(root, JOURNAL), lines.join(''), { flag: 'wx' });
}

/** Git ignores the folder before it has any content, which may be a copy of personal settings. */
function makeStagingFolder(path: string): void {
  removeStagingFolder(stagingFolder(path));
  mkdirSync(stagingFolder(path), { recursive: true });
  writeFileSync(join(stagingFolder(path), '.gitignore'), '*\n');
}

function removeStagingFolder(folder: string): void {
  if (!existsSync(folder)) return;
  if (existsSync(join(folder, 'content'))) rmSync(join(folder, 'content'));
  rmSync(folder, { recursive: true });
}

/** Removes what the journal lists: staging folders, and new folders that stayed empty. */
export function clearStaging(root: string): void {
  const journal = readIfPresent(join(root, JOURNAL));
  if (!journal) return;
  const listed = (String(journal).match(/.+(?=\n)/g) ?? []).map((line) => resolve(root, line));
  for (const folder of listed) if (folder.endsWith(SUFFIX)) removeStagingFolder(folder);
  removeEmpty(listed);
  rmSync(join(root, JOURNAL));
}

const holdsUsersWork = ({ kind }: Change): boolean => kind === 'shared' || kind === 'personal';

function writeTemporary(change: Change): void {
  const { path, after: content = '' } = change;
  const temporary = temporaryFor(path);
  makeStagingFolder(path);
  if (!holdsUsersWork(change) || change.before === undefined) {
    writeFileSync(temporary, content, { flag: 'wx', mode: change.executable ? 0o777 : 0o666 });
    return;
  }
  // A rename would get round the file's own write protection.
  accessSync(path, constants.W_OK);
  const { mode, uid, gid } = statSync(path);
  writeFileSync(temporary, content, { flag: 'wx', mode, flush: true });
  if (process.getuid?.() === 0) chownSync(temporary, uid, gid);
  chmodSync(temporary, mode);
}

/** Writes all new content before any file is replaced, so that a full or read-only disk changes nothing. */
function stage(root: string, changes: Change[]): Change[] {
  const staged = changes.map((change) =>
    holdsUsersWork(change) ? { ...change, path: realLocation(change.path) } : change,
  );
  let current = root;
  try {
    clearStaging(root);
    writeJournal(
      root,
      staged.flatMap(({ path, after }) => (after === undefined ? [] : path)),
    );
    for (const change of staged) {
      current = change.path;
      if (change.after === undefined) accessSync(dirname(change.path), constants.W_OK);
      else writeTemporary(change);
    }
  } catch (error) {
    clearStaging(root);
    throw diskRefusal(`write ${current}, so nothing was changed`, error);
  }
  return staged;
}

/** Each file is replaced in one step. */
function commit(staged: Change[]): void {
  for (const { path, after } of staged) {
    try {
      if (after === undefined) rmSync(path, { force: true });
      else renameSync(temporaryFor(path), path);
    } catch (error) {
      throw diskRefusal(`change ${path}; once that is fixed, the same command completes the work`, error);
    }
  }
}

/** `root` is the folder whose lock the caller holds. */
export function applyChanges(root: string, { interim, changes, folders, caches = [] }: ChangeSet): void {
  commit(stage(root, interim));
  let staged: Change[];
  try {
    staged = stage(root, changes);
  } catch (error) {
    commit(
      stage(
        root,
        interim.map((change) => ({ ...change, after: change.before })),
      ),
    );
    clearStaging(root);
    throw error;
  }
  // Until all else is done, the records have to cover the old state too.
  const records = staged.filter(({ kind }) => kind === 'record');
  commit(staged.filter((change) => !records.includes(change)));
  for (const cache of caches) rmSync(cache, { recursive: true, force: true });
  removeEmpty(folders);
  commit(records);
  clearStaging(root);
  removeEmpty(folders);
}
