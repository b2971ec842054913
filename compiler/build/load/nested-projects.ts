import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { HOSTS } from '../../hosts/index.ts';
import { type Diagnostic, diagnosticAt } from '../../model/diagnostic.ts';
import { checkoutAround } from '../../support/checkouts.ts';
import { filesNamed } from '../../support/git.ts';
import { foldersAbove, foldersUpTo, relativePath, shownPath } from '../../support/paths.ts';
import { sourceOf } from '../../support/source.ts';
import { isHookFolder, yamlFilesAt } from './hook.ts';

/** Test data, and the folders that hold copies of the hooks' own files. */
const SKIPPED = ['fixtures', '__fixtures__', 'testdata', 'dist', ...HOSTS.map(({ folder }) => folder)];

function nested(path: string, outer: string): Diagnostic {
  const folder = relativePath(outer, dirname(path));
  return diagnosticAt(sourceOf(path, ''), 0, 1, {
    severity: 'warning',
    code: 'nested-project',
    message: `the hooks of ${folder} are a project of their own, and do not run in a session that starts above that folder`,
    fix: `move them into ${shownPath(join(outer, 'hookc.yaml'))}, limit their rules with globs such as ${folder}/**, run \`hookc uninstall\` in ${folder}, and delete this file`,
  });
}

/** Reports each hookc.yaml below the project's own, and the project's own if it lies below another in its checkout. */
export function nestedProjects(root: string): Diagnostic[] {
  const top = checkoutAround(root);
  if (!top) return [];
  const isProject = (path: string, outer: string): boolean =>
    !foldersAbove([relativePath(outer, path)]).some(
      (folder) => SKIPPED.includes(basename(folder)) || isHookFolder(join(outer, folder)),
    );
  const below = filesNamed(root, ['hookc.yaml', 'hookc.yml'])
    .map((path) => join(root, path))
    .filter((path) => dirname(path) !== root && existsSync(path) && isProject(path, root))
    .map((path) => nested(path, root));
  const [own] = yamlFilesAt(root, 'hookc');
  const above = foldersUpTo(root, top).slice(1);
  const outer = above.findLast((folder) => yamlFilesAt(folder, 'hookc').length > 0);
  return own && outer && isProject(own, outer) ? [nested(own, outer), ...below] : below;
}
