/* global process */
// @ts-check
// Plain JavaScript, because restore.mjs runs from the installed folder with Node alone.
import {
  chmodSync,
  constants,
  copyFileSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { join, sep } from 'node:path';

/**
 * @typedef {{ path: string, size: number, mode: number, changed: number }} Original
 * @typedef {{ version: number, root: string, files: Original[] }} Index The copy of `files[n]` is the file `n`.
 * @typedef {{ id: string, folder: string, time: number, bytes: number }} Backup
 */

export const VERSION = 1;
const INDEX = 'index.json';
/** `<time>-<process>-<bytes>`, so that pruning opens no file. */
const FOLDER_NAME = /^(([0-9a-z]+)-[0-9a-z]+)-(\d+)$/;

/** @type {(folder: string, path: string) => boolean} */
export const holds = (folder, path) => (path + sep).startsWith(join(folder, sep));

/** @type {(path: string, stats: import('node:fs').Stats) => Original} */
export const originalOf = (path, { size, mode, ctimeMs }) => ({ path, size, mode: mode & 0o777, changed: ctimeMs });

/**
 * The newest first.
 * @param {string} store
 * @returns {Backup[]}
 */
export function backupsIn(store) {
  return readdirSync(store)
    .flatMap((name) => {
      const [, id, time = '', bytes] = FOLDER_NAME.exec(name) ?? [];
      return id ? { id, folder: join(store, name), time: Number.parseInt(time, 36), bytes: Number(bytes) } : [];
    })
    .sort((a, b) => b.time - a.time);
}

/**
 * Undefined for a backup that was never finished.
 * @param {Backup} backup
 * @returns {Index | undefined}
 */
export function indexOf({ folder }) {
  try {
    return JSON.parse(readFileSync(join(folder, INDEX), 'utf8'));
  } catch {
    return undefined;
  }
}

/**
 * Makes one backup. A file that cannot be read does not cost the others their copies.
 * @param {string} store
 * @param {string} root
 * @param {Original[]} originals
 * @returns {{ id: string, failed: string[] }}
 */
export function save(store, root, originals) {
  const id = `${Date.now().toString(36)}-${process.pid.toString(36)}`;
  const folder = join(store, `${id}-${originals.reduce((sum, { size }) => sum + size, 0)}`);
  mkdirSync(folder, { mode: 0o700 });
  const files = [];
  const failed = [];
  for (const original of originals) {
    const copy = join(folder, String(files.length));
    try {
      copyFileSync(original.path, copy, constants.COPYFILE_FICLONE);
      chmodSync(copy, 0o600);
      files.push(original);
    } catch {
      failed.push(original.path);
    }
  }
  writeFileSync(join(folder, INDEX), JSON.stringify({ version: VERSION, root, files }), { mode: 0o600 });
  return { id, failed };
}

/**
 * @param {string} store
 * @param {{ count: number, bytes: number, ageMs: number }} limits
 */
export function prune(store, limits) {
  let total = 0;
  for (const [position, { folder, time, bytes }] of backupsIn(store).entries()) {
    total += bytes;
    if (position >= limits.count || total > limits.bytes || Date.now() - time > limits.ageMs) {
      rmSync(folder, { recursive: true, force: true });
    }
  }
}
