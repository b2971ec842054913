import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const MAX_FILES = 200_000;
const GIT_TIMEOUT_MS = 5000;
/** What git would probably ignore, for a folder without git. */
const DERIVED = new Set(['.git', '.hg', '.jj', 'node_modules', '.venv', 'venv', '__pycache__', 'target']);

/** Tracked and untracked files, without the ignored ones. A submodule is one entry. */
function listedByGit(folder: string): string[] | undefined {
  const safely = ['-c', 'core.fsmonitor=false', '-c', 'safe.bareRepository=explicit'];
  const { status, stdout } = spawnSync(
    'git',
    [...safely, '-C', folder, 'ls-files', '-z', '--cached', '--others', '--exclude-standard'],
    // Windows would look for git in the working directory first.
    { cwd: import.meta.dirname, encoding: 'utf8', maxBuffer: Infinity, timeout: GIT_TIMEOUT_MS, windowsHide: true },
  );
  // No files at all means that an enclosing repo ignores the folder.
  return status === 0 && stdout ? stdout.split('\0').filter(Boolean) : undefined;
}

function entriesOf(folder: string, isTop: boolean): string[] {
  const listed = isTop || existsSync(join(folder, '.git')) ? listedByGit(folder) : undefined;
  return [...new Set(listed ?? readdirSync(folder).filter((name) => !DERIVED.has(name)))].sort();
}

/** Changes whenever the command or any file does. Undefined when that cannot be told, and then the tests run. */
export function fingerprint(root: string, command: string[]): string | undefined {
  const hash = createHash('sha256').update(JSON.stringify(command));
  const folders = [root];
  let count = 0;
  try {
    for (const folder of folders) {
      for (const name of entriesOf(folder, folder === root)) {
        if (++count > MAX_FILES) return undefined;
        const path = join(folder, name);
        const stats = lstatSync(path, { throwIfNoEntry: false });
        if (stats?.isDirectory()) folders.push(path);
        else if (stats) hash.update(`${path}\0${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}\0`);
      }
    }
  } catch {
    return undefined;
  }
  return hash.digest('hex');
}
