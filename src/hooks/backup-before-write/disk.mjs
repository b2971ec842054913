// @ts-check
// Plain JavaScript, because restore.mjs runs from the installed folder with Node alone.
import { Buffer, isUtf8 } from 'node:buffer';
import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';

/** In a name that is not UTF-8, each byte above 127 is kept as a lone surrogate, which JSON can store. */
const RAW_BYTE = /([\udc80-\udcff])/u;
const RAW_BYTE_OFFSET = 0xdc00;

/** @type {(bytes: Buffer) => string} */
export const fromBytes = (bytes) =>
  isUtf8(bytes)
    ? bytes.toString()
    : String.fromCharCode(...Array.from(bytes, (byte) => (byte < 128 ? byte : RAW_BYTE_OFFSET + byte)));

/** @type {(path: string) => Buffer} */
export const toBytes = (path) =>
  Buffer.concat(
    path
      .split(RAW_BYTE)
      .map((part) => (RAW_BYTE.test(part) ? Buffer.of(part.charCodeAt(0) - RAW_BYTE_OFFSET) : Buffer.from(part))),
  );

/** @type {(folder: string, path: string) => boolean} */
export const holds = (folder, path) => (path + sep).startsWith(join(folder, sep));

/** @type {(path: string) => string[]} */
export const upFrom = (path) => (dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))]);

/**
 * Does not follow a symlink. Undefined when nothing can be seen there.
 * @param {string} path
 */
export function statsOf(path) {
  try {
    return lstatSync(toBytes(path));
  } catch {
    return undefined;
  }
}

/** @param {string} path */
export function realPath(path) {
  try {
    return realpathSync
      .native(toBytes(path), 'buffer')
      .toString('latin1')
      .split(sep)
      .map((name) => fromBytes(Buffer.from(name, 'latin1')))
      .join(sep);
  } catch {
    return undefined;
  }
}

/** @type {(path: string) => string | undefined} */
export const checkoutAround = (path) => upFrom(path).find((folder) => statsOf(join(folder, '.git')));

/**
 * The git folder that all worktrees of the repo around `path` share.
 * @param {string} path
 */
export function repoAround(path) {
  const checkout = checkoutAround(path);
  if (!checkout) return undefined;
  const dotGit = join(checkout, '.git');
  const link = statsOf(dotGit)?.isFile() ? readFileSync(toBytes(dotGit), 'utf8').replace('gitdir:', '').trim() : '.git';
  const own = resolve(checkout, link);
  const pointer = join(own, 'commondir');
  return realPath(existsSync(pointer) ? resolve(own, readFileSync(pointer, 'utf8').trim()) : own);
}
