/* global console, process */
// @ts-check
import { chmodSync, copyFileSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { backupsIn, holds, indexOf, originalOf, save, VERSION } from './store.mjs';

/** @typedef {import('./store.mjs').Backup & import('./store.mjs').Index} Found */

const USAGE = `Run inside the repo:
  node restore.mjs list [PATH]         the backups, newest first
  node restore.mjs restore ID [PATH]   put back a backup's files, or only those at PATH
With --all, both see the backups of every repo, also of one that was moved or removed.`;

const everywhere = process.argv.includes('--all');

/** @type {(path: string) => string} */
const shown = (path) =>
  (everywhere ? path : relative('.', path)).replace(
    /[\p{Cc}\p{Cf}]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );

/**
 * The backups of the repo around the working directory, or of every repo.
 * @returns {Found[]}
 */
function findBackups() {
  const { XDG_STATE_HOME, HOME } = process.env;
  const repos = join(XDG_STATE_HOME || join(HOME || homedir(), '.local/state'), 'hookc/repos');
  return (existsSync(repos) ? readdirSync(repos) : [])
    .map((repo) => join(repos, repo, 'hooks/backup-before-write'))
    .filter(existsSync)
    .flatMap(backupsIn)
    .flatMap((backup) => {
      const index = indexOf(backup);
      return index && (everywhere || holds(index.root, process.cwd())) ? { ...backup, ...index } : [];
    })
    .sort((a, b) => b.time - a.time);
}

/** @type {(backup: Found, place?: string) => (import('./store.mjs').Original & { copy: string })[]} */
function filesAt({ id, version, folder, files }, place) {
  if (version !== VERSION) throw new Error(`Backup ${id} has format ${version}. Use the restore.mjs of a newer hookc.`);
  return files
    .map((file, position) => ({ ...file, copy: join(folder, String(position)) }))
    .filter(({ path }) => place === undefined || holds(resolve(place), path));
}

/** @param {string} [place] */
function list(place) {
  const lines = findBackups().flatMap((backup) =>
    filesAt(backup, place).map(
      ({ path }) => `${backup.id}  ${new Date(backup.time).toLocaleString('sv')}  ${shown(path)}`,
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
  const files = filesAt(backup, place);
  if (files.length === 0) throw new Error(`Backup ${id} has nothing at ${place}.`);
  const present = files.flatMap(({ path }) => {
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Error(`${shown(path)} is no longer a plain file. Move it away first.`);
    return stats ? originalOf(path, stats) : [];
  });
  if (present.length > 0) {
    const undo = save(dirname(backup.folder), backup.root, present);
    if (undo.failed.length > 0) throw new Error(`Could not back up ${undo.failed.map(shown).join(', ')} first.`);
    console.log(`The present contents are now backup ${undo.id}.`);
  }
  for (const { path, copy, mode } of files) {
    const partial = `${path}.${process.pid}.tmp`;
    mkdirSync(dirname(path), { recursive: true });
    copyFileSync(copy, partial);
    chmodSync(partial, mode);
    renameSync(partial, path);
    console.log(`Restored ${shown(path)}`);
  }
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
