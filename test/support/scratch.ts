import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';

const folders = [];

/** An empty folder, removed after the test file. */
export function scratchFolder() {
  folders.push(mkdtempSync(join(inject('runFolder'), 'r')));
  return folders.at(-1);
}

/** No test waits for the disk. What this misses goes with the run's folder. */
export function removeScratchFolders() {
  if (folders.length > 0) spawn('rm', ['-rf', ...folders.splice(0)], { stdio: 'ignore' }).unref();
}
