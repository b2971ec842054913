import { closeSync, existsSync, openSync, readSync, realpathSync, statSync } from 'node:fs';
import { resolve, sep } from 'node:path';
import type { Git } from 'hookc';

export interface ChosenFile {
  name: string;
  /** Absent when the file may not be shown. */
  text?: string;
}

function startOf(path: string, maxBytes: number): string {
  const bytes = Buffer.alloc(maxBytes);
  const descriptor = openSync(path, 'r');
  const length = readSync(descriptor, bytes);
  closeSync(descriptor);
  return new TextDecoder().decode(bytes.subarray(0, length)).replaceAll('\r\n', '\n').trim();
}

/** A repo chooses where its symlinks lead, so one is followed only to a file that the repo itself has committed. */
export async function readChosen(names: string[], root: string, git: Git, maxBytes: number): Promise<ChosenFile[]> {
  const top = realpathSync(root);
  const chosen: ChosenFile[] = [];
  for (const name of names) {
    const path = resolve(top, name);
    if (!existsSync(path)) continue;
    const real = realpathSync(path);
    const mayShow =
      real.startsWith(top + sep) &&
      statSync(real).isFile() &&
      (real === path || (await git.read('ls-files', '--', real)));
    chosen.push(mayShow ? { name, text: startOf(real, maxBytes) } : { name });
  }
  return chosen;
}
