import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';

const folders = [];

/** An empty folder, removed after the test file. */
export function scratchFolder() {
  folders.push(realpathSync(mkdtempSync(join(tmpdir(), 'hookc-'))));
  return folders.at(-1);
}

export async function removeScratchFolders() {
  // A background hook may still be writing, and rmSync's own retries do not look for new files.
  for (const folder of folders.splice(0)) {
    await vi.waitFor(() => rmSync(folder, { recursive: true, force: true }), 10_000);
  }
}
