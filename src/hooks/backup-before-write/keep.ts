import { relative } from 'node:path';
import { type ScriptContext, tell } from 'hookc';
import type { Omission, Originals } from './originals.ts';
import { evict, removeExpired } from './prune.ts';
import { backupsIn, type Contents, type File, indexOf, pathsIn, save } from './store.mjs';

export interface Options {
  skipFolders: string[];
  maxBackups: number;
  maxDays: number;
  maxMegabytes: number;
}

const MAX_FILES = 2000;
/** One large deletion must not push out every other backup. */
const SHARE_OF_ONE_BACKUP = 1 / 4;
/** One for each rule. */
const BACKUPS_PER_CALL = 2;
const NAMED_IN_NOTICE = 3;

/** The most recently changed go first, since git is the least likely to have those. Build output goes last. */
function chooseFiles(originals: Originals, maxBytes: number): File[] {
  const rank = ({ path }: File): number => Number(originals.derived.has(path));
  const chosen: File[] = [];
  let room = maxBytes;
  for (const file of originals.contents.files.toSorted((a, b) => rank(a) - rank(b) || b.changed - a.changed)) {
    if (chosen.length < MAX_FILES && file.size <= room) {
      chosen.push(file);
      room -= file.size;
    } else originals.omit(file.path, 'too large or unreadable');
  }
  return chosen;
}

/** True for a call that is retried, or that the host announces twice. */
function repeatsLastBackup(store: string, contents: Contents): boolean {
  const describe = (one?: Contents): string => JSON.stringify([one?.files, one?.links, one?.folders]);
  return backupsIn(store)
    .slice(0, BACKUPS_PER_CALL)
    .some((backup) => describe(indexOf(backup)) === describe(contents));
}

function noticeAbout(why: Omission, paths: string[], root: string): string {
  const names = paths.slice(0, NAMED_IN_NOTICE).map((path) => JSON.stringify(relative(root, path) || '.'));
  const rest = paths.length > names.length ? ` and ${paths.length - names.length} more` : '';
  return `Not backed up, being ${why}: ${names.join(', ')}${rest}.`;
}

/** Makes the backup, and gives a notice of what is not in it. */
export function keep(originals: Originals, context: ScriptContext<Options>): ReturnType<typeof tell> | undefined {
  const { maxBackups, maxDays, maxMegabytes } = context.options;
  const { root, repo, omitted } = originals;
  const bytes = maxMegabytes * 1024 * 1024;
  const files = chooseFiles(originals, bytes * SHARE_OF_ONE_BACKUP);
  const leftOut = [...originals.contents.omitted, ...[...omitted.values()].flatMap((paths) => [...paths])];
  const contents = { ...originals.contents, files, omitted: leftOut };
  if (pathsIn(contents).length > 0) {
    const store = context.state;
    // An expired backup must not pass for the last one.
    removeExpired(store, maxDays);
    const failed = repeatsLastBackup(store, contents) ? [] : save(store, { root, repo, maxDays }, contents).failed;
    for (const path of failed) originals.omit(path, 'too large or unreadable');
    evict(store, { count: maxBackups, bytes });
  }
  const notices = [...omitted].map(([why, paths]) => noticeAbout(why, [...paths], root));
  return notices.length > 0 ? tell(notices.join(' ')) : undefined;
}
