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
import { basename, dirname, join } from 'node:path';
import { diskRefusal, realLocation } from '../support/disk.ts';
import type { Change, ChangeSet } from './change.ts';

/** A change whose new content is complete on disk, under another name. */
interface Staged {
  path: string;
  temporary?: string;
}

/** A name that no host reads as a config, and that the next run finds again after a kill. */
const temporaryFor = (path: string): string => join(dirname(path), `.${basename(path)}.hookc-new`);

const holdsUsersWork = ({ kind }: Change): boolean => kind === 'shared' || kind === 'personal';

function makeFolder(folder: string, made: string[]): void {
  if (existsSync(folder)) return;
  makeFolder(dirname(folder), made);
  mkdirSync(folder);
  made.push(folder);
}

function writeTemporary(change: Change, { path, temporary }: Required<Staged>): void {
  const content = change.after ?? '';
  rmSync(temporary, { force: true });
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

function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) {
    try {
      rmdirSync(folder);
    } catch {
      // It holds something, or is gone already.
    }
  }
}

/** Writes all new content before any file is replaced, so that a full or read-only disk changes nothing. */
function stage(changes: Change[]): Staged[] {
  const staged: Staged[] = [];
  const made: string[] = [];
  for (const change of changes) {
    const path = holdsUsersWork(change) ? realLocation(change.path) : change.path;
    try {
      if (change.after === undefined) {
        accessSync(dirname(path), constants.W_OK);
        staged.push({ path });
        continue;
      }
      const file = { path, temporary: temporaryFor(path) };
      makeFolder(dirname(path), made);
      staged.push(file);
      writeTemporary(change, file);
    } catch (error) {
      for (const { temporary } of staged) if (temporary && existsSync(temporary)) rmSync(temporary, { force: true });
      removeEmpty(made);
      throw diskRefusal(`write ${change.path}, so nothing was changed`, error);
    }
  }
  return staged;
}

/** Each file is replaced in one step. */
function commit(staged: Staged[]): void {
  for (const { path, temporary } of staged) {
    try {
      if (temporary) renameSync(temporary, path);
      else rmSync(path, { force: true });
    } catch (error) {
      throw diskRefusal(`change ${path}; once that is fixed, the same command completes the work`, error);
    }
  }
}

export function applyChanges({ interim, changes, leftovers, folders, caches = [] }: ChangeSet): void {
  for (const temporary of leftovers.map(temporaryFor).filter(existsSync)) rmSync(temporary, { force: true });
  commit(stage(interim));
  let staged: Staged[];
  try {
    staged = stage(changes);
  } catch (error) {
    commit(stage(interim.map((change) => ({ ...change, after: change.before }))));
    throw error;
  }
  // Until all else is done, the records have to cover the old state too.
  const records = changes.filter(({ kind }) => kind === 'record').map(({ path }) => path);
  const isRecord = ({ path }: Staged): boolean => records.includes(path);
  commit(staged.filter((file) => !isRecord(file)));
  for (const cache of caches) rmSync(cache, { recursive: true, force: true });
  removeEmpty(folders);
  commit(staged.filter(isRecord));
  removeEmpty(folders.filter((folder) => records.some((path) => dirname(path) === folder)));
}
