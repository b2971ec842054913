import { Script } from 'node:vm';
import { isObject } from '../model/values.ts';
import { Timeout } from '../support/programs.ts';

/** Only code that node:vm starts can be interrupted, and a global is the one way to hand it a function. */
const CALL_WORK = new Script('hookcWork()');

/** Runs synchronous work, and interrupts even an endless loop or a runaway regular expression. */
export function withinTime<T>(ms: number, work: () => T): T {
  Object.assign(globalThis, { hookcWork: work });
  try {
    return CALL_WORK.runInThisContext({ timeout: Math.max(1, Math.ceil(ms)), displayErrors: false });
  } catch (error) {
    throw isObject(error) && error.code === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new Timeout(ms) : error;
  } finally {
    Object.assign(globalThis, { hookcWork: undefined });
  }
}

/**
 * Maps each item under its own time limit, giving an error in place of a result. A watchdog costs a thread, so the
 * items share one, and an item that is interrupted starts again if others had used up much of its allowance.
 */
export function mapWithinTime<T, R>(ms: number, items: readonly T[], work: (item: T) => R): (R | Error)[] {
  const results: (R | Error)[] = [];
  while (results.length < items.length) {
    const first = results.length;
    let startedAt = Date.now();
    try {
      withinTime(ms, () => {
        for (const item of items.slice(first)) {
          startedAt = Date.now();
          results.push(work(item));
        }
      });
    } catch (error) {
      const hadItsTime = results.length === first || Date.now() - startedAt > ms * 0.9;
      if (!(error instanceof Timeout) || hadItsTime) results.push(error as Error);
    }
  }
  return results;
}
