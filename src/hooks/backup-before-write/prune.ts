import { existsSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { allStores, type Backup, backupsIn, indexOf, pathsIn } from './store.mjs';

const DAY_MS = 24 * 60 * 60 * 1000;
const DEFAULT_DAYS = 14;

const remove = ({ folder }: Backup): void => rmSync(folder, { recursive: true, force: true });
const isOlderThan = ({ time }: Backup, days: number): boolean => Date.now() - time > days * DAY_MS;

/** Another repo's backup keeps that repo's limit. One that does not record it is left to its repo, if that exists. */
function daysFor(backup: Backup, ownDays: number): number {
  const index = indexOf(backup);
  return index?.maxDays ?? (index && existsSync(index.root) ? Infinity : Math.max(ownDays, DEFAULT_DAYS));
}

/** Covers every repo, since no hook runs in one that is gone. */
export function removeExpired(ownStore: string, maxDays: number): void {
  for (const backup of backupsIn(ownStore)) if (isOlderThan(backup, maxDays)) remove(backup);
  for (const store of allStores().filter((one) => resolve(one) !== resolve(ownStore))) {
    try {
      for (const backup of backupsIn(store).reverse()) {
        if (!isOlderThan(backup, daysFor(backup, maxDays))) break;
        remove(backup);
      }
    } catch {
      // Another repo's trouble must not cost this one its backup.
    }
  }
}

/** For each backup, how many newer copies its least copied entry has. Zero means that it holds the last copy of something. */
function countNewerCopies(newestFirst: Backup[]): (Backup & { newer: number })[] {
  const copies = new Map<string, number>();
  return newestFirst.map((backup) => {
    const index = indexOf(backup);
    const paths = index ? pathsIn(index) : [];
    const newer = paths.reduce((least, path) => Math.min(least, copies.get(path) ?? 0), paths.length && Infinity);
    for (const path of paths) copies.set(path, (copies.get(path) ?? 0) + 1);
    return { ...backup, newer };
  });
}

/** Repeated copies go first, the large ones first when space is short. Among the rest, the oldest go. */
export function evict(store: string, limits: { count: number; bytes: number }): void {
  const backups = backupsIn(store);
  let count = backups.length;
  let bytes = backups.reduce((sum, backup) => sum + backup.bytes, 0);
  const fits = (): boolean => count <= limits.count && bytes <= limits.bytes;
  if (fits()) return;
  const waste = (backup: Backup & { newer: number }): number =>
    backup.newer * (bytes > limits.bytes ? backup.bytes + 1 : 1);
  for (const backup of countNewerCopies(backups).sort((a, b) => waste(b) - waste(a) || a.time - b.time)) {
    if (fits()) return;
    remove(backup);
    count--;
    bytes -= backup.bytes;
  }
}
