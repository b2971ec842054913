/* global console, process */
// @ts-check
import { dirname, relative, resolve } from 'node:path';
import { holds, repoAround, statsOf, upFrom } from './disk.mjs';
import { putBack } from './put-back.mjs';
import { allStores, backupsIn, indexOf, pathsIn, VERSION } from './store.mjs';

/** @typedef {import('./put-back.mjs').Found} Found */

const USAGE = `Run inside the repo:
  node restore.mjs list [PATH]         the backups, newest first
  node restore.mjs restore ID [PATH]   put back a backup's files, or only those at PATH
With --all, both see the backups of every repo, also of one that was moved or removed.`;

const everywhere = process.argv.includes('--all');

/** @type {(path: string) => string} */
const shown = (path) =>
  (everywhere ? path : relative('.', path) || '.').replace(
    /[\p{Cc}\p{Cf}\p{Cs}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );

/**
 * The backups of the repo around the working directory and of its worktrees, or of every repo.
 * @returns {Found[]}
 */
function findBackups() {
  const repo = repoAround(process.cwd());
  /** @type {(index: import('./store.mjs').Index) => boolean} */
  const isOwn = (index) =>
    holds(index.root, process.cwd()) || (!!repo && repo === (index.repo ?? repoAround(index.root)));
  return allStores()
    .flatMap(backupsIn)
    .flatMap((backup) => {
      const index = indexOf(backup);
      return index && (everywhere || isOwn(index)) ? { ...backup, ...index } : [];
    })
    .sort((a, b) => b.time - a.time);
}

/** @type {(place?: string) => (path: string) => boolean} */
const isAt = (place) => (path) => place === undefined || holds(resolve(place), path);

/**
 * A backup's files, symlinks and empty folders. The other folders go without saying.
 * @type {(backup: Found, place?: string) => string[]}
 */
function entriesAt(backup, place) {
  if (backup.version !== VERSION)
    throw new Error(`Backup ${backup.id} has format ${backup.version}. Use the restore.mjs of a newer hookc.`);
  const parents = new Set(pathsIn(backup).map(dirname));
  return pathsIn(backup).filter((path) => !parents.has(path) && isAt(place)(path));
}

/** @param {string} [place] */
function list(place) {
  const lines = findBackups().flatMap((backup) =>
    entriesAt(backup, place).map(
      (path) => `${backup.id}  ${new Date(backup.time).toLocaleString('sv')}  ${shown(path)}`,
    ),
  );
  const hint = everywhere ? '' : ' For those of other, moved or removed repos, add --all.';
  console.log(lines.join('\n') || `No backups.${hint}`);
}

/** @type {(id: string, place?: string) => void} */
function restore(id, place) {
  const backup = findBackups().find((one) => one.id === id);
  if (!backup)
    throw new Error(`Found no backup ${id}. If it is another repo's, add --all. See: node restore.mjs list --all`);
  const entries = entriesAt(backup, place);
  if (entries.length === 0) throw new Error(`Backup ${id} has nothing at ${place ?? 'all'}.`);
  // The missing folders above PATH get their modes back too.
  const missing = upFrom(resolve(place ?? '.')).filter((path) => !statsOf(path));
  const { undo, failures } = putBack(backup, (path) => isAt(place)(path) || missing.includes(path));
  if (undo) console.log(`The present contents are now backup ${undo}.`);
  for (const path of entries)
    if (!failures.has(path) && !backup.omitted.includes(path)) console.log(`Restored ${shown(path)}`);
  for (const path of backup.omitted.filter(isAt(place))) console.log(`Not in the backup: ${shown(path)}`);
  for (const [path, cause] of failures) console.error(`Could not restore ${shown(path)}: ${cause}.`);
  if (failures.size > 0) process.exitCode = 1;
}

const [action, first, second, ...extra] = process.argv.slice(2).filter((word) => word !== '--all');
try {
  if (action === 'list' && second === undefined) list(first);
  else if (action === 'restore' && first && extra.length === 0) restore(first, second);
  else {
    console.error(USAGE);
    process.exitCode = 2;
  }
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
