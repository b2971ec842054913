import { constants } from 'node:os';
import '../support/exit.ts';
import { removeScratch } from '../support/scratch.ts';

/** Hosts and handlers run in process groups of their own, which the terminal's signals do not reach. */
export function cleanUpOnExit(): void {
  // After the listeners of `exitSignal`, which end the programs that still write there.
  process.once('exit', removeScratch);
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
}
