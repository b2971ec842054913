import { isUtf8 } from 'node:buffer';
import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import { Refusal } from '../model/diagnostic.ts';

const BOM = '\uFEFF';

const isAbsent = (error: unknown): boolean => (error as NodeJS.ErrnoException).code === 'ENOENT';

const CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is too large for this disk',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a file is in the place of one of its folders',
  EEXIST: 'a file is in the place of one of its folders',
  ELOOP: 'its symbolic links form a loop',
};

/** Turns a failure of the file system into a message for the user. Any other error is a bug and stays as it is. */
export function diskRefusal(action: string, error: unknown): unknown {
  const { code, syscall } = error as NodeJS.ErrnoException;
  return code && syscall ? new Refusal(`cannot ${action}: ${CAUSES[code] ?? code}`) : error;
}

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw diskRefusal(`read ${path}`, error);
  }
}

/** Keeps a BOM. Refuses other encodings, since writing the text back would damage them. */
export function readTextIfPresent(path: string): string | undefined {
  const bytes = readIfPresent(path);
  if (bytes && !isUtf8(bytes)) throw new Refusal(`${path} is not UTF-8 text; save it as UTF-8`);
  return bytes?.toString();
}

/** Where a path leads, though its last parts may not exist yet. */
export function realLocation(path: string): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (!isAbsent(error)) throw diskRefusal(`reach ${path}`, error);
    return join(realLocation(dirname(path)), basename(path));
  }
}

/** Whether a path in `root` ends up elsewhere, through a link or `..`. */
export const leadsOutside = (root: string, path: string): boolean =>
  relative(realLocation(root), realLocation(join(root, path))).split(sep)[0] === '..';

export function splitBom(raw: string): { bom: string; text: string } {
  const bom = raw.startsWith(BOM) ? BOM : '';
  return { bom, text: raw.slice(bom.length) };
}
