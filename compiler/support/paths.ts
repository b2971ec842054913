import { dirname, posix, relative } from 'node:path';

/** Every folder on the way to these files. */
export function foldersAbove(paths: string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths) for (let at = dirname(path); at !== '.'; at = dirname(at)) folders.add(at);
  return [...folders];
}

/** With forward slashes on every system. */
export const relativePath = (from: string, to: string): string => relative(from, to).replaceAll('\\', '/');

/** A path as messages show it. */
export const shownPath = (path: string): string => relativePath(process.cwd(), path) || '.';

/** `folder` and each one above it, as far as `top` or else the root. */
export const foldersUpTo = (folder: string, top?: string): string[] =>
  folder === top || folder === dirname(folder) ? [folder] : [folder, ...foldersUpTo(dirname(folder), top)];

const DRIVE = /^\/?([A-Za-z]):(?:[\\/]|$)/;

export const isWindowsPath = (path: string): boolean => DRIVE.test(path) || path.startsWith('\\\\');

/**
 * The one spelling of a path that rules see: absolute, normalised, forward slashes, upper-case drive letter.
 * A backslash separates only where one of the two paths is a Windows path.
 */
export function resolvePath(base: string, path: string): string {
  if (!isWindowsPath(path) && !isWindowsPath(base)) return posix.resolve(base, path);
  const drive = DRIVE.exec(path) ?? DRIVE.exec(base);
  const rooted = (text: string): string => text.replace(DRIVE, '/').replaceAll('\\', '/');
  const resolved = posix.resolve('/', rooted(base), rooted(path));
  return drive && !path.startsWith('\\\\') ? `${drive[1]?.toUpperCase()}:${resolved}` : resolved;
}

/** `path` relative to `folder`: empty for the folder itself, undefined when it lies outside. */
export function relativeTo(folder: string, path: string): string | undefined {
  if (path === folder) return '';
  const prefix = folder.endsWith('/') ? folder : `${folder}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : undefined;
}

/** Downloaded and built code carries copies of lockfiles and keys, and deleting it is everyday work. */
export const isDerived = (path: string): boolean =>
  /(?:^|\/)(?:node_modules|\.?venv|site-packages|vendor|dist|build|out|target|\.?te?mp|\.(?:git|tox|terraform|next|nuxt|output|cache))(?:\/|$)/i.test(
    path,
  );

/** With a leading `~` replaced. */
export const withHome = (path: string, home: string): string => path.replace(/^~(?=[/\\]|$)/, () => home);
