import { relative } from 'node:path';
import { type ScriptContext, tell } from 'hookc';
import type { Omission, Originals } from './originals.ts';
import { backupsIn, indexOf, type Original, prune, save } from './store.mjs';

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
const DAY_MS = 24 * 60 * 60 * 1000;

/** The most recently changed go first, since git is the least likely to have those. Build output goes last. */
function choose(originals: Originals, maxBytes: number): { chosen: Original[]; left: string[] } {
  const chosen: Original[] = [];
  const left: string[] = [];
  let room = maxBytes;
  const newestFirst = (files: Map<string, Original>): Original[] =>
    [...files.values()].sort((a, b) => b.changed - a.changed);
  for (const original of [originals.files, originals.derivedFiles].flatMap(newestFirst)) {
    if (chosen.length < MAX_FILES && original.size <= room) {
      chosen.push(original);
      room -= original.size;
    } else left.push(original.path);
  }
  return { chosen, left };
}

/** True for a call that is retried, or that the host announces twice. */
function repeatsLastBackup(store: string, originals: Original[]): boolean {
  return backupsIn(store)
    .slice(0, BACKUPS_PER_CALL)
    .some((backup) => JSON.stringify(indexOf(backup)?.files) === JSON.stringify(originals));
}

function noticeAbout(why: Omission, paths: string[], root: string): string {
  const names = paths.slice(0, NAMED_IN_NOTICE).map((path) => JSON.stringify(relative(root, path) || '.'));
  const rest = paths.length > names.length ? ` and ${paths.length - names.length} more` : '';
  return `Not backed up, being ${why}: ${names.join(', ')}${rest}.`;
}

/** Makes the backup, and gives a notice of what is not in it. */
export function keep(originals: Originals, context: ScriptContext<Options>): ReturnType<typeof tell> | undefined {
  const { options } = context;
  const { root, omitted } = originals;
  const bytes = options.maxMegabytes * 1024 * 1024;
  const { chosen, left } = choose(originals, bytes * SHARE_OF_ONE_BACKUP);
  if (chosen.length > 0) {
    const store = context.state;
    const limits = { count: options.maxBackups, bytes, ageMs: options.maxDays * DAY_MS };
    // An expired backup must not pass for the last one.
    prune(store, limits);
    if (!repeatsLastBackup(store, chosen)) left.push(...save(store, root, chosen).failed);
    prune(store, limits);
  }
  for (const path of left) originals.omit(path, 'too large or unreadable');
  const notices = [...omitted].map(([why, paths]) => noticeAbout(why, [...paths], root));
  return notices.length > 0 ? tell(notices.join(' ')) : undefined;
}
