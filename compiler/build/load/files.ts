import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import fastGlob from 'fast-glob';
import { HOSTS } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import type { OutputFile } from '../../model/output.ts';
import type { Hook } from './hook.ts';

/** Never part of a hook: dependencies, litter, and secrets that would end up committed. */
const IGNORED = [
  'node_modules',
  '.git',
  '__pycache__',
  '.*_cache',
  '.venv',
  '.DS_Store',
  '*~',
  '.*.swp',
  '.env',
  '.env.*',
];

/** A hook's files as one host sees them: absolute paths, by their path in the hook's folder. */
export type HookFiles = ReadonlyMap<string, string>;

/** Every file in a hook's folder. A symlink must lead to a file inside it, or building could publish any file. */
export function listHookFiles({ folder, file }: Hook): { paths: string[]; diagnostics: Diagnostic[] } {
  const ignore = IGNORED.flatMap((name) => [`**/${name}`, `**/${name}/**`]);
  const entries = fastGlob.sync('**', {
    cwd: folder,
    dot: true,
    ignore,
    onlyFiles: false,
    followSymbolicLinks: false,
    objectMode: true,
  });
  const leadsInside = (path: string): boolean =>
    existsSync(path) && statSync(path).isFile() && realpathSync(path).startsWith(realpathSync(folder) + sep);
  const paths: string[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const { path, dirent } of entries.filter(({ dirent }) => !dirent.isDirectory())) {
    if (/[\\\p{Cc}]/u.test(path)) {
      const message = `the file name ${JSON.stringify(path)} is not portable`;
      diagnostics.push(
        file.at(['name'], { code: 'unsafe-file', message, fix: 'rename it without backslashes or control characters' }),
      );
    } else if (dirent.isFile() || leadsInside(join(folder, path))) paths.push(path);
    else {
      const message = `${path} is neither a file nor a symlink to one in the hook's folder`;
      diagnostics.push(
        file.at(['name'], { code: 'unsafe-file', message, fix: "copy what it points to into the hook's folder" }),
      );
    }
  }
  return { paths: paths.sort(), diagnostics };
}

/** The shared files, with those of the host's own folder laid over them. */
export function filesFor({ folder }: Hook, paths: string[], host: Host): HookFiles {
  const shared = paths.filter((path) => !HOSTS.some(({ name }) => path.startsWith(`${name}/`)));
  const own = paths.filter((path) => path.startsWith(`${host.name}/`));
  return new Map([
    ...shared.map((path): [string, string] => [path, join(folder, path)]),
    ...own.map((path): [string, string] => [path.slice(host.name.length + 1), join(folder, path)]),
  ]);
}

/** Text gets LF line ends, so that a checkout's settings neither change the output nor break a shell script. */
export function copyOf(path: string, source: string): OutputFile {
  const bytes = readFileSync(source);
  const isText = isUtf8(bytes) && !bytes.includes(0) && !/\.(?:cmd|bat)$/i.test(path);
  const content = isText
    ? bytes
        .toString()
        .replaceAll('\r\n', '\n')
        .replace(/^\ufeff#!/, '#!')
    : bytes;
  return {
    path,
    content,
    executable:
      typeof content === 'string'
        ? content.startsWith('#!') || path.endsWith('.sh')
        : (statSync(source).mode & 0o100) !== 0,
  };
}
