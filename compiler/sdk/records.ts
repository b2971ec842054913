import { appendFileSync, mkdirSync, renameSync, rmdirSync, statSync } from 'node:fs';
import { asciiJson } from '../model/values.ts';

const ABANDONED_LOCK_MS = 10_000;

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** Only one writer may rotate, or the second would replace the full file with a nearly empty one. */
function rotate(file: string, maxBytes: number): void {
  const lock = `${file}.lock`;
  try {
    if (Date.now() - (statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > ABANDONED_LOCK_MS) {
      rmdirSync(lock);
    }
    mkdirSync(lock);
  } catch {
    return;
  }
  try {
    if (sizeOf(file) >= maxBytes) renameSync(file, `${file}.1`);
  } finally {
    rmdirSync(lock);
  }
}

/**
 * Appends one JSON line to a file that only the user can read. Parallel writers do not interleave.
 * At `maxBytes` the file becomes `<file>.1`, replacing the one before.
 */
export function appendRecord(file: string, record: object, maxBytes: number): void {
  if (sizeOf(file) >= maxBytes) rotate(file, maxBytes);
  appendFileSync(file, `${asciiJson(record)}\n`, { mode: 0o600 });
}
