import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { defineScript, tell } from 'hookc';
import { Originals } from './originals.ts';
import { backupsIn, indexOf, type Original, prune, save } from './store.mjs';

interface Options {
  skipFolders: string[];
  maxBackups: number;
  maxDays: number;
  maxMegabytes: number;
}

const MAX_FILES = 2000;
/** One large deletion must not push out every other backup. */
const SHARE_OF_ONE_BACKUP = 1 / 4;
const NAMED_IN_NOTICE = 3;
const DAY_MS = 24 * 60 * 60 * 1000;

/** The most recently changed go first, since git is the least likely to have those. */
function choose(originals: Original[], maxBytes: number): { chosen: Original[]; left: string[] } {
  const chosen: Original[] = [];
  const left: string[] = [];
  let room = maxBytes;
  for (const original of originals.toSorted((a, b) => b.changed - a.changed)) {
    if (chosen.length < MAX_FILES && original.size <= room) {
      chosen.push(original);
      room -= original.size;
    } else left.push(original.path);
  }
  return { chosen, left };
}

/** True for a call that is retried, or that the host announces twice. */
function repeatsLastBackup(store: string, originals: Original[]): boolean {
  const [last] = backupsIn(store);
  return last !== undefined && JSON.stringify(indexOf(last)?.files) === JSON.stringify(originals);
}

function noticeAbout(paths: string[], root: string): string {
  const names = paths.slice(0, NAMED_IN_NOTICE).map((path) => JSON.stringify(relative(root, path) || '.'));
  const rest = paths.length > names.length ? ` and ${paths.length - names.length} more` : '';
  return `Not backed up, being too large or unreadable: ${names.join(', ')}${rest}.`;
}

export default defineScript<'before-tool', Options>('before-tool', (event, context) => {
  const { options } = context;
  const root = realpathSync(event.root);
  const bytes = options.maxMegabytes * 1024 * 1024;
  const originals = new Originals(root, options.skipFolders);
  for (const subject of context.subjects) originals.add(subject);
  const { chosen, left } = choose([...originals.files.values()], bytes * SHARE_OF_ONE_BACKUP);
  const missed = [...originals.unsearched, ...left];
  if (chosen.length > 0) {
    const store = context.state;
    const limits = { count: options.maxBackups, bytes, ageMs: options.maxDays * DAY_MS };
    // An expired backup must not pass for the last one.
    prune(store, limits);
    if (!repeatsLastBackup(store, chosen)) missed.push(...save(store, root, chosen).failed);
    prune(store, limits);
  }
  return missed.length > 0 ? tell(noticeAbout(missed, root)) : undefined;
});
