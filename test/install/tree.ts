import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export function put(root, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(
      join(root, path),
      typeof content === 'object' && !Buffer.isBuffer(content) ? `${JSON.stringify(content, null, 2)}\n` : content,
    );
  }
  return root;
}

/** A throwaway folder, with a space and an accent in its path. */
export function folderWith(files = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'hookc é ')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return put(root, files);
}

export const read = (root, path) => readFileSync(join(root, path), 'utf8');

/** Every file, folder and link under `root`, with modes and bytes. */
export function snapshot(root) {
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
    return stats.isFile() ? `${stats.mode.toString(8)} ${readFileSync(path, 'latin1')}` : 'folder';
  };
  return Object.fromEntries(readdirSync(root, { recursive: true }).map((path) => [path, describe(join(root, path))]));
}
