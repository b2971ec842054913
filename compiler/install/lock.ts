import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal } from '../model/diagnostic.ts';
import { diskRefusal } from '../support/disk.ts';
import { clearStaging } from './apply.ts';

/** The lock of a killed run is taken over after this long. */
const STALE_MS = 5000;
const RETRY_MS = 50;
const PATIENCE_MS = 30_000;

/**
 * Runs `work` while no other hookc changes `root`. A killed run's leftovers go first, so that its folders are not
 * taken for the user's.
 */
export async function withLock<T>(root: string, work: () => Promise<T> | T): Promise<T> {
  const { lock } = await import('proper-lockfile');
  const lockfilePath = join(root, '.hookc-lock');
  for (const giveUpAt = Date.now() + PATIENCE_MS; Date.now() < giveUpAt; ) {
    // Its own retries would also wait out a read-only disk.
    const release = await lock(root, { lockfilePath, stale: STALE_MS }).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ELOCKED') throw diskRefusal(`write in ${root}`, error);
    });
    if (release) return Promise.resolve(root).then(clearStaging).then(work).finally(release);
    await sleep(RETRY_MS);
  }
  throw new Refusal(`another hookc is still changing ${root}; try again when it has finished`);
}
