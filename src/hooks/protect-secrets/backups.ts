import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join, sep } from 'node:path';
import { defineScript, deny } from 'hookc';

interface Options {
  files: string[];
  extra: string[];
}

/** What matters here of a backup's index.json. The copy of `files[n]` is the file `n` beside it. */
interface Index {
  root: string;
  files: { path: string }[];
}

const holds = (folder: string, path: string): boolean => (path + sep).startsWith(join(folder, sep));
const pathsIn = (folder: string): string[] => {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
};

/** True when the path has all of the glob's literal parts, which is so for every path that the glob matches. */
function mayMatch(glob: string, path: string, root: string): boolean {
  const [braces, choices] = /\{([^{}]*,[^{}]*)\}/.exec(glob) ?? [];
  if (braces && choices)
    return choices.split(',').some((one) =>
      mayMatch(
        glob.replace(braces, () => one),
        path,
        root,
      ),
    );
  const literals = glob.replace(/^~|[@+!?*]\(.*\)|\[.*\]|\{.*\}/g, '*').split(/[*?/\\]/);
  const isFromRoot = !/^(?:[~/]|\w:)/.test(glob) && holds(root, path);
  const searched = (isFromRoot ? path.slice(root.length) : path).toLowerCase();
  return literals.every((literal) => literal === '.' || searched.includes(literal.toLowerCase()));
}

/** The copies of secret files in one backup. Without an index, any copy may be one. */
function secretCopies(backup: string, globs: string[]): string[] {
  try {
    const { root, files }: Index = JSON.parse(readFileSync(join(backup, 'index.json'), 'utf8'));
    return files.flatMap(({ path }, position) =>
      globs.some((glob) => mayMatch(glob, path, root)) ? join(backup, String(position)) : [],
    );
  } catch {
    return pathsIn(backup);
  }
}

export default defineScript<'before-tool', Options>('before-tool', (_event, { subjects, options, state }) => {
  const globs = [...options.files, ...options.extra].filter((glob) => !glob.startsWith('!'));
  const backups = pathsIn(realpathSync(join(state, '../../..'))).flatMap((repo) =>
    pathsIn(join(repo, 'hooks/backup-before-write')),
  );
  for (const { file } of subjects) {
    if (!file) continue;
    // A glob that the disk did not answer stands for all of its folder.
    const [given = ''] = file.path.split(/\/[^/]*\*/);
    const path = existsSync(given) ? realpathSync(given) : given;
    const reached = backups.filter((backup) => holds(path, backup) || holds(backup, path));
    const copies = reached.flatMap((backup) => secretCopies(backup, globs));
    // A changed index would have a copy restored under another name.
    if (copies.some((copy) => file.access === 'write' || holds(path, copy)))
      return deny(
        `${file.path} holds the backup of a secret file. To put a file back, run backup-before-write's restore.mjs; for anything else, ask the user.`,
      );
  }
  return undefined;
});
