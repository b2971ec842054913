import { runInThisContext } from 'node:vm';
import { isObject } from './values.ts';

export class Timeout extends Error {
  constructor(ms: number) {
    super(`timed out after ${Math.round(ms / 100) / 10} s`);
  }
}

/** Runs synchronous work, and interrupts even an endless loop or a runaway regular expression. */
export function withinTime<T>(ms: number, work: () => T): T {
  Object.assign(globalThis, { hookcWork: work });
  try {
    return runInThisContext('hookcWork()', { timeout: Math.max(1, Math.ceil(ms)), displayErrors: false });
  } catch (error) {
    throw isObject(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Timeout(ms) : error;
  }
}

/**
 * Maps each item under its own time limit, giving an error in place of a result. A watchdog costs a thread, so the
 * items share one, and an item that is interrupted starts again with the whole allowance before it counts as failed.
 */
export function mapWithinTime<T, R>(ms: number, items: readonly T[], work: (item: T) => R): (R | Error)[] {
  const results: (R | Error)[] = [];
  while (results.length < items.length) {
    const first = results.length;
    try {
      withinTime(ms, () => {
        for (const item of items.slice(first)) results.push(work(item));
      });
    } catch (error) {
      if (!(error instanceof Timeout) || results.length === first) results.push(error as Error);
    }
  }
  return results;
}
