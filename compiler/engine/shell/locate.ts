import { posix } from 'node:path';
import { isWindowsPath, resolvePath } from '../../support/paths.ts';
import { endOfUnknown, hasUnknown } from './unknowns.ts';

/** Anything that keeps a word from being simply appended to a folder. */
const NEEDS_RESOLVING = /^$|^\/|\/$|\/\/|(?:^|\/)\.\.?(?:\/|$)|[\\:]/;
/** How Git Bash and Cygwin spell a drive. */
const MOUNTED_DRIVE = /^(?:\/cygdrive)?\/([a-z])(?:\/|$)/i;

/** The absolute path that a word names. `..` never climbs out of a folder whose name is unknown. */
export function locate(cwd: string, word: string): string {
  if (!NEEDS_RESOLVING.test(word)) return cwd.endsWith('/') ? cwd + word : `${cwd}/${word}`;
  const path = isWindowsPath(cwd) ? word.replace(MOUNTED_DRIVE, '$1:/') : word;
  const whole = path.startsWith('/') || isWindowsPath(path) ? path : `${cwd}/${path}`;
  const split = hasUnknown(whole) ? whole.indexOf('/', endOfUnknown(whole)) : -1;
  if (split < 0) return resolvePath(cwd, path);
  const rest = posix.resolve(whole.slice(split));
  return resolvePath(cwd, whole.slice(0, split)) + (rest === '/' ? '' : rest);
}

export const baseName = (word: string): string => posix.basename(word.replaceAll('\\', '/'));
