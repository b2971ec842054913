import { existsSync, realpathSync } from 'node:fs';
import { posix } from 'node:path';
import { defineScript, deny, type FileAccess } from 'hookc';

const LOCKFILE = /(?:[.-]lock(?:b|file|\.json|\.yaml|\.hcl)?|\/go\.sum|-shrinkwrap\.json|\/package\.resolved)$/i;
/** How the shell analysis shows a temporary folder whose name it does not know. */
const TEMPORARY = /\/\$(?:(?:env:)?(?:TMPDIR|TE?MP)|\(mktemp\))\//i;

function isInCheckout(path: string): boolean {
  const folder = posix.dirname(path);
  if (folder === path || folder === '.') return false;
  const real = existsSync(folder) ? realpathSync(folder).replaceAll('\\', '/') : folder;
  return existsSync(`${real}/.git`) || isInCheckout(real);
}

const nameOf = ({ path }: FileAccess): string => posix.basename(path).toLowerCase();

export default defineScript('before-tool', ({ root, cwd, tool }, { subjects }) => {
  // A working directory that is not on this disk is the repo as a container shows it.
  const projects = existsSync(cwd) ? [root] : [root, cwd];
  const isCopy = (path: string): boolean =>
    TEMPORARY.test(path) || !(projects.some((folder) => path.startsWith(`${folder}/`)) || isInCheckout(path));
  for (const { command, file } of subjects) {
    if (!file) continue;
    const shown = file.path.startsWith(`${root}/`) ? file.path.slice(root.length + 1) : file.path;
    if (!LOCKFILE.test(file.path))
      return deny(`${shown} is protected. Let the tool that owns it make the change, or ask the user.`);
    const goesWithFolder = file.removed && !(command ?? tool).files.some((named) => nameOf(named) === nameOf(file));
    if (goesWithFolder || isCopy(file.path)) continue;
    return deny(
      file.removed
        ? `${shown} is protected: without it, every dependency's version can change. Have the package manager update it in place, restore it with \`git restore\`, or ask the user to delete or move it.`
        : `${shown} is protected. Edit the manifest and run the package manager, or ask the user.`,
    );
  }
});
