// @ts-check
import { accessSync, chmodSync, constants, copyFileSync, mkdirSync, symlinkSync, unlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { holds, statsOf, toBytes, upFrom } from './disk.mjs';
import { addEntry, noContents, pathsIn, save } from './store.mjs';

/** @typedef {import('./store.mjs').Backup & import('./store.mjs').Index} Found */

/**
 * Why an entry cannot go back, if it cannot.
 * @param {string} path
 * @param {boolean} isFolder
 * @param {string} root
 */
function obstacleAt(path, isFolder, root) {
  // Through a symlink, a secret file would come back under a path that no guard covers.
  if (upFrom(dirname(path)).some((folder) => !holds(folder, root) && statsOf(folder)?.isSymbolicLink()))
    return 'a folder above it is now a symlink. Move that away first';
  const stats = statsOf(path);
  const fits = !stats || (isFolder ? stats.isDirectory() : stats.isFile() || stats.isSymbolicLink());
  return fits ? undefined : 'something of another kind is in its place. Move that away first';
}

/**
 * Puts back the chosen entries, after a backup of what they replace. One that fails does not stop the others.
 * @param {Found} backup
 * @param {(path: string) => boolean} isChosen
 * @returns {{ undo?: string, failures: Map<string, string> }} Each failure's cause, by path.
 */
export function putBack(backup, isChosen) {
  /** @type {Map<string, string>} */
  const failures = new Map();
  /** @type {(path: string, step: (bytes: Buffer) => void) => void} */
  const attempt = (path, step) => {
    try {
      if (isChosen(path) && !failures.has(path)) step(toBytes(path));
    } catch (error) {
      const { code, message } = /** @type {NodeJS.ErrnoException} */ (error);
      failures.set(path, code ?? message);
    }
  };

  const folders = backup.folders.toSorted((a, b) => a.path.length - b.path.length);
  const folderPaths = new Set(folders.map(({ path }) => path));
  const present = noContents();
  for (const path of pathsIn(backup)) {
    attempt(path, () => {
      const obstacle = obstacleAt(path, folderPaths.has(path), backup.root);
      if (obstacle) throw new Error(obstacle);
      const stats = statsOf(path);
      if (stats) addEntry(present, path, stats);
    });
  }
  const undo = pathsIn(present).length > 0 ? save(dirname(backup.folder), backup, present) : undefined;
  for (const path of undo?.failed ?? []) failures.set(path, 'what is there now could not be backed up');

  /** @param {string} path */
  const makeRoom = (path) => {
    mkdirSync(toBytes(dirname(path)), { recursive: true });
    if (statsOf(path)) unlinkSync(toBytes(path));
  };
  // Folders stay writable until they are filled.
  for (const { path, mode } of folders) {
    attempt(path, (bytes) => {
      mkdirSync(bytes, { recursive: true });
      chmodSync(bytes, mode | 0o700);
    });
  }
  // There is no temporary file, which a kill would leave behind with a secret in it.
  for (const [position, { path, mode }] of backup.files.entries()) {
    attempt(path, (bytes) => {
      const copy = join(backup.folder, String(position));
      accessSync(copy, constants.R_OK);
      makeRoom(path);
      copyFileSync(copy, bytes);
      chmodSync(bytes, mode);
    });
  }
  for (const { path, target } of backup.links) {
    attempt(path, (bytes) => {
      makeRoom(path);
      symlinkSync(toBytes(target), bytes);
    });
  }
  for (const { path, mode } of folders.toReversed()) attempt(path, (bytes) => chmodSync(bytes, mode));
  return { undo: undo?.id, failures };
}
