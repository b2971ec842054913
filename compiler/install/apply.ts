import { accessSync, chmodSync, chownSync, constants, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { diskRefusal, realLocation } from '../support/disk.ts';
import type { Change, ChangeSet } from './change.ts';
import { clearStaging, makeStagingFolder, removeEmpty, temporaryFor, writeJournal } from './staging.ts';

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
