import { homedir } from 'node:os';
import { posix } from 'node:path';
import { defineScript, deny } from 'hookc';
import {
  comparable,
  emptiedFolders,
  homes,
  isDriveRoot,
  isWithin,
  realFolder,
  repositories,
  spellings,
} from './places.ts';

interface Options {
  keep: string[];
  disposable: string[];
}

const SYSTEM_FOLDERS = [
  // With everything in them.
  /^\/(?:bin|boot|etc|lib(?:x?32|64)?|proc|sbin|sys|system|usr(?!\/(?:local|src)\/))(?:\/|$)/,
  /^(?:\w:)?\/windows(?:$|\/(?!temp\/))/,
  // With the folders directly in them.
  /^\/(?:dev|home|library|var|var\/lib|volumes)(?:\/[^/]+)?$/,
  /^(?:\w:)?\/(?:program files(?: \(x86\))?|users)(?:\/[^/]+)?$/,
  // Only themselves. Git Bash puts its own on the current drive.
  /^\/(?:applications|media|mnt|nix|opt|root|run|snap|srv|tmp|usr\/local\/(?:s?bin|etc|include|lib|share))$/,
  /^\w:\/(?:bin|etc|programdata|usr)$/,
  // `find /` with any test.
  /^(?:\w:)?\/[^/]*[*?{]/,
];
/** Folders that exist to be emptied. */
const SCRATCH = /\/(?:te?mp|\.?cache|\.npm|\.trash)$/;

/** Says what a path is, if deleting it is a disaster. */
function describer(root: string, cwd: string, { keep, disposable }: Options): (path: string) => string | undefined {
  const [roots, ownHomes] = [repositories(root, cwd), homes()];
  const listed = (folders: string[]): string[] =>
    folders
      .map((folder) => folder.replace(/^~(?=\/|$)/, homedir))
      .flatMap((folder) => spellings(/^(?:\/|\w:)/.test(folder) ? folder : `${root}/${folder}`));
  const [kept, spare] = [listed(keep), listed(disposable)];
  const projects = roots.filter((folder) => !ownHomes.some((home) => isWithin(folder, home)));
  return (path) => {
    if (isDriveRoot(path)) return 'the root of the file system';
    if (ownHomes.includes(path)) return 'the home folder';
    if (roots.some((folder) => isWithin(path, folder))) return 'the whole repository';
    if (roots.some((folder) => ['', '/objects', '/refs'].some((part) => path === `${folder}/.git${part}`)))
      return "the repository's history";
    if (kept.some((folder) => isWithin(path, folder))) return 'a folder that this project keeps';
    if (spare.some((folder) => isWithin(folder, path))) return undefined;
    if (projects.some((folder) => isWithin(folder, path))) return undefined;
    if (ownHomes.includes(posix.dirname(path))) return 'a top-level part of the home folder';
    if (ownHomes.some((home) => !isDriveRoot(home) && isWithin(home, path))) return undefined;
    const isSystem =
      SYSTEM_FOLDERS.some((pattern) => pattern.test(path)) || ownHomes.some((home) => isWithin(path, home));
    return isSystem ? 'part of the system' : undefined;
  };
}

export default defineScript<'before-tool', Options>('before-tool', ({ root, cwd }, { subjects, options }) => {
  const describe = describer(root, cwd, options);
  for (const { command } of subjects) {
    if (!command) continue;
    const targets = command.files.filter(({ removed, recursive }) => removed && recursive).map(({ path }) => path);
    const emptied = emptiedFolders(command, targets).filter((folder) => !SCRATCH.test(comparable(folder)));
    for (const path of [...emptied, ...targets]) {
      // A symlink itself is only unlinked, but the folders that lead to it are followed.
      const real = `${realFolder(posix.dirname(path))}/${posix.basename(path)}`;
      const what = describe(comparable(path)) ?? describe(comparable(real));
      if (!what) continue;
      return deny(
        `This would delete ${emptied.includes(path) ? 'everything in ' : ''}${path}, which is ${what}. Delete only the files or subfolders that you mean, by name, or ask the user to run it.`,
      );
    }
  }
});
