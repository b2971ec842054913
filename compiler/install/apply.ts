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
import type { Change, ChangeSet } from './change.ts';
import { diskRefusal, realLocation } from './disk.ts';

/** A change whose new content is complete on disk, under another name. */
interface Staged {
  path: string;
  temporary?: string;
}

/** A name that no host reads as a config, and that the next run finds again after a kill. */
const temporaryFor = (path: string, suffix = 'new'): string =>
  join(dirname(path), `.${basename(path)}.hookc-${suffix}`);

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
function stage({ interim, changes }: ChangeSet): Staged[] {
  const staged: Staged[] = [];
  const made: string[] = [];
  for (const change of [...interim, ...changes]) {
    const path = holdsUsersWork(change) ? realLocation(change.path) : change.path;
    try {
      if (change.after === undefined) {
        accessSync(dirname(path), constants.W_OK);
        staged.push({ path });
        continue;
      }
      const file = { path, temporary: temporaryFor(path, interim.includes(change) ? 'interim' : undefined) };
      makeFolder(dirname(path), made);
      staged.push(file);
      writeTemporary(change, file);
    } catch (error) {
      for (const { temporary } of staged) if (temporary && existsSync(temporary)) rmSync(temporary);
      removeEmpty(made);
      throw diskRefusal(`write ${change.path}, so nothing was changed`, error);
    }
  }
  return staged;
}

/** Each file is replaced in one step. */
export function applyChanges(set: ChangeSet): void {
  for (const path of set.leftovers) {
    for (const temporary of [temporaryFor(path), temporaryFor(path, 'interim')].filter(existsSync)) rmSync(temporary);
  }
  for (const { path, temporary } of stage(set)) {
    try {
      if (temporary) renameSync(temporary, path);
      else rmSync(path, { force: true });
    } catch (error) {
      throw diskRefusal(`change ${path}; once that is fixed, the same command completes the work`, error);
    }
  }
  removeEmpty(set.folders);
}
