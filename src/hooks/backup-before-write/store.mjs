/* global process */
// @ts-check
import {
  chmodSync,
  constants,
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fromBytes, toBytes } from './disk.mjs';

/**
 * @typedef {{ path: string, size: number, mode: number, changed: number }} File
 * @typedef {{ path: string, target: string }} Link
 * @typedef {{ path: string, mode: number }} Folder
 * @typedef {{ files: File[], links: Link[], folders: Folder[], omitted: string[] }} Contents The copy of `files[n]` is the file `n`.
 * @typedef {{ root: string, repo?: string, maxDays?: number }} Origin
 * @typedef {{ version: number } & Origin & Contents} Index
 * @typedef {{ id: string, folder: string, time: number, bytes: number }} Backup
 */

export const VERSION = 1;
const INDEX = 'index.json';
/** `<time>-<random>-<bytes>`, so that checking the limits opens no file. */
const FOLDER_NAME = /^(([0-9a-z]+)-[0-9a-z]+)-(\d+)$/;

/** @type {() => Contents} */
export const noContents = () => ({ files: [], links: [], folders: [], omitted: [] });

/** @type {(contents: Contents) => string[]} */
export const pathsIn = ({ files, links, folders }) => [...files, ...links, ...folders].map(({ path }) => path);

/**
 * Adds a file, a symlink or a folder. False for anything else, such as a socket.
 * @param {Contents} contents
 * @param {string} path
 * @param {import('node:fs').Stats} stats
 */
export function addEntry({ files, links, folders }, path, stats) {
  const mode = stats.mode & 0o7777;
  if (stats.isFile()) files.push({ path, size: stats.size, mode, changed: stats.ctimeMs });
  else if (stats.isDirectory()) folders.push({ path, mode });
  else if (stats.isSymbolicLink()) links.push({ path, target: fromBytes(readlinkSync(toBytes(path), 'buffer')) });
  else return false;
  return true;
}

/** The folders that hold backups, one for each checkout. */
export function allStores() {
  const { XDG_STATE_HOME, HOME } = process.env;
  const repos = join(XDG_STATE_HOME || join(HOME || homedir(), '.local/state'), 'hookc/repos');
  return (existsSync(repos) ? readdirSync(repos) : [])
    .map((repo) => join(repos, repo, 'hooks/backup-before-write'))
    .filter(existsSync);
}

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
 * Undefined for a backup that was never finished. Those of hookc 0.1.0 list only files.
 * @param {Backup} backup
 * @returns {Index | undefined}
 */
export function indexOf({ folder }) {
  try {
    return { ...noContents(), ...JSON.parse(readFileSync(join(folder, INDEX), 'utf8')) };
  } catch {
    return undefined;
  }
}

/**
 * Makes one backup. A file that cannot be read does not cost the others their copies.
 * @param {string} store
 * @param {Origin} origin
 * @param {Contents} contents
 * @returns {{ id: string, failed: string[] }}
 */
export function save(store, { root, repo, maxDays }, contents) {
  const id = `${Date.now().toString(36)}-${Math.floor(Math.random() * 36 ** 4).toString(36)}`;
  const folder = join(store, `${id}-${contents.files.reduce((sum, { size }) => sum + size, 0)}`);
  mkdirSync(folder, { mode: 0o700 });
  const files = [];
  const failed = [];
  for (const file of contents.files) {
    const copy = join(folder, String(files.length));
    try {
      copyFileSync(toBytes(file.path), copy, constants.COPYFILE_FICLONE);
      chmodSync(copy, 0o600);
      files.push(file);
    } catch {
      rmSync(copy, { force: true });
      failed.push(file.path);
    }
  }
  const index = {
    version: VERSION,
    root,
    repo,
    maxDays,
    ...contents,
    files,
    omitted: [...contents.omitted, ...failed],
  };
  writeFileSync(join(folder, INDEX), JSON.stringify(index), { mode: 0o600 });
  return { id, failed };
}
