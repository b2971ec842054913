import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { inPackage } from '../../package.ts';
import { findSecrets, isSecretFile } from '../../sdk/secrets.ts';
import { readIfPresent, realLocation } from '../../support/disk.ts';
import { ignoredAmong } from '../../support/git.ts';
import { groupBy } from '../../support/groups.ts';
import { parseObject } from '../../support/json.ts';
import { foldersUpTo, shownPath } from '../../support/paths.ts';
import { NODE_SCRIPT } from '../analyse/native.ts';
import { type Hook, yamlFilesAt } from '../load/hook.ts';
import { findProjectRoot } from '../load/project.ts';

/** The real paths of the files that end up in a hook's output. */
interface Shipped {
  hook: Hook;
  copied: string[];
  imported: string[];
}

const AT_RUN_TIME = 'read it when the hook runs, from an environment variable or a path outside the hook';

const isInside = (folder: string, path: string): boolean => path.startsWith(folder + sep);
const isIgnored = (path: string): boolean => ignoredAmong(dirname(path), [basename(path)]).length > 0;

/** The outermost repo around a hook. A home folder does not count, even if it is a repo. */
function repoOf(folder: string): string {
  const home = foldersUpTo(realLocation(homedir()));
  const roots = [
    ...foldersUpTo(folder).filter((one) => existsSync(join(one, '.git'))),
    findProjectRoot(folder),
    folder,
  ];
  return roots.filter((root) => !home.includes(root)).sort((a, b) => a.length - b.length)[0] ?? folder;
}

/** Whether the file is part of a workspace or linked package: one that a `node_modules` folder points to. */
function isInLinkedPackage(path: string, hookFolder: string, imported: string[]): boolean {
  const searched = [
    ...new Set([hookFolder, ...imported.map((file) => dirname(file))].flatMap((folder) => foldersUpTo(folder))),
  ];
  return foldersUpTo(dirname(path)).some((folder) => {
    const name = parseObject(String(readIfPresent(join(folder, 'package.json'))))?.name;
    if (typeof name !== 'string' || foldersUpTo(hookFolder).includes(folder)) return false;
    const links = searched.map((one) => join(one, 'node_modules', name));
    return links.some((link) => existsSync(link) && realpathSync(link) === folder);
  });
}

function problemsOf(hook: Hook, copied: string[], imported: string[]): Diagnostic[] {
  const folder = realpathSync(hook.folder);
  const repo = repoOf(folder);
  const isInstalled = (path: string): boolean =>
    path === inPackage('lib', 'sdk.js') ||
    isInside(inPackage('src', 'hooks'), path) ||
    path.replace(folder, '').split(sep).includes('node_modules');

  const flawOf = (path: string): [flaw: string, fix: string] | undefined => {
    const isLinked = (): boolean => isInLinkedPackage(path, folder, imported);
    if (!isInside(repo, path) && !isLinked())
      return ['lies outside the repo', `move it into the repo; if it is private, ${AT_RUN_TIME}`];
    if (isSecretFile(path)) return ['is a secret file', AT_RUN_TIME];
    // Ignored code is usually build output, and code in git may hold a made-up token.
    const isCode = NODE_SCRIPT.test(path) || /\.[jt]sx$/.test(path);
    const [credential] = existsSync(path) ? findSecrets(readFileSync(path, 'latin1')) : [];
    if (credential && (!isCode || isIgnored(path))) return [`holds a credential (${credential})`, AT_RUN_TIME];
    // If git ignores the whole hook, an ignored file is no sign of anything private.
    if (!isCode && isIgnored(path) && !yamlFilesAt(folder, 'hook').some(isIgnored) && !isLinked())
      return ['is ignored by git', `delete it or \`git add -f\` it; if it is private, ${AT_RUN_TIME}`];
    return undefined;
  };

  return [...new Set([...copied, ...imported])].flatMap((path) => {
    const [flaw, fix] = (!isInstalled(path) && flawOf(path)) || [];
    if (!fix) return [];
    const way = imported.includes(path) ? "a script's import would bundle it" : 'it would be copied';
    const message = `${shownPath(path)} ${flaw}, and ${way} into files that get committed`;
    return hook.file.at(['name'], { code: 'private-file', message, fix });
  });
}

/** Installed hooks get committed and published, so nothing private may go into them. */
export const checkPrivateFiles = (shipped: Shipped[]): Diagnostic[] =>
  [...groupBy(shipped, ({ hook }) => hook.folder).values()].flatMap((hosts) =>
    problemsOf(
      (hosts[0] as Shipped).hook,
      hosts.flatMap(({ copied }) => copied),
      hosts.flatMap(({ imported }) => imported),
    ),
  );
