import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Refusal } from '../diagnostics/diagnostic.ts';
import type { OutputFile } from '../output.ts';
import { resolvePath } from '../runtime/paths.ts';

const liveFolders = new Set<string>();

export function removeScratch(): void {
  for (const folder of liveFolders) remove(folder);
}

function remove(folder: string): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  liveFolders.delete(folder);
}

export function writeFiles(folder: string, files: OutputFile[]): void {
  for (const { path, content, executable } of files) {
    try {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content, { mode: executable ? 0o755 : 0o644 });
    } catch (error) {
      throw new Refusal(`cannot put ${path} in the scratch repo (${(error as NodeJS.ErrnoException).code})`);
    }
  }
}

/** An empty temporary folder, by its real path. It stays until `removeScratch`. */
export function makeScratch(): string {
  const folder = resolvePath('/', realpathSync(mkdtempSync(join(tmpdir(), 'hookc-'))));
  liveFolders.add(folder);
  return folder;
}

/** Lends `work` an empty temporary folder. */
export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = makeScratch();
  try {
    return await work(folder);
  } finally {
    remove(folder);
  }
}
