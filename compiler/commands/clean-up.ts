import { constants } from 'node:os';
import { endChildren } from '../engine/actions/children.ts';
import { removeScratch } from '../support/scratch.ts';

/** Hosts and handlers run in process groups of their own, which the terminal's signals do not reach. */
export function cleanUpOnExit(): void {
  process.once('exit', () => {
    endChildren();
    removeScratch();
  });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}
