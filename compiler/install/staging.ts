import { existsSync, mkdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { readIfPresent } from '../support/disk.ts';
import { upFrom } from '../support/paths.ts';
import { attempt } from '../support/probe.ts';

/** Lists what a run is about to create, so that the next run can remove it after a kill. */
const JOURNAL = '.hookc-staged';
const SUFFIX = '.hookc-new';

const stagingFolder = (path: string): string => join(dirname(path), `.${basename(path)}${SUFFIX}`);

/** Where a file's new content waits: on the same disk, under a name that no host reads as a config. */
export const temporaryFor = (path: string): string => join(stagingFolder(path), 'content');

/** Passes over a folder that holds something or is gone already. */
export function removeEmpty(folders: string[]): void {
  for (const folder of folders.toSorted((a, b) => b.length - a.length)) attempt(() => rmdirSync(folder));
}

export function writeJournal(root: string, paths: string[]): void {
  const missing = paths.flatMap((path) => upFrom(dirname(path))).filter((folder) => !existsSync(folder));
  const lines = [...new Set([...paths.map(stagingFolder), ...missing])].map((path) => `${relative(root, path)}\n`);
  if (lines.length > 0) writeFileSync(join(root, JOURNAL), lines.join(''), { flag: 'wx' });
}

/** Git ignores the folder before it has any content, which may be a copy of personal settings. */
export function makeStagingFolder(path: string): void {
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
