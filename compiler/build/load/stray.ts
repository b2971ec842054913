import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOST_NAMES } from '../../hosts/index.ts';
import { type Diagnostic, diagnosticAt } from '../../model/diagnostic.ts';
import { shownPath } from '../../support/paths.ts';
import { foldersIn, hookNamesIn, isFolder } from './folders.ts';
import { isHookFolder } from './hook.ts';
import { sourceOf } from './source.ts';

const misplaced = (path: string, proper: string): Diagnostic =>
  diagnosticAt(sourceOf(path, ''), 0, 1, {
    code: 'missing-hook-yaml',
    message: `this is not read as a hook: each hook is a folder with a hook.yaml, directly under the source folder`,
    fix: `put the policy in ${shownPath(join(proper, 'hook.yaml'))}`,
  });

/** The hooks in a folder that is not the source, leaving out those that hookc.yaml names by path. */
export const hooksUnder = (folder: string, named: string[]): string[] =>
  hookNamesIn(folder).filter((name) => !named.includes(join(folder, name)));

/** What was meant as a hook must not be passed over in silence. Other files and folders may be anything. */
export function strayHooks(source: string, named: string[]): Diagnostic[] {
  if (!isFolder(source)) return [];
  const isPolicy = (path: string): boolean =>
    /\.ya?ml$/.test(path) && !isFolder(path) && /\brules"?:/.test(readFileSync(path, 'utf8'));
  const loose = readdirSync(source).filter((name) => isPolicy(join(source, name)));
  const inFolders = foldersIn(source)
    .filter((name) => !isHookFolder(join(source, name)))
    .flatMap((name) => {
      const folder = join(source, name);
      const sign = readdirSync(folder).find(
        (file) => /^hooks?\.(?:ya?ml|json)/i.test(file) || HOST_NAMES.includes(file) || isPolicy(join(folder, file)),
      );
      const nested = hooksUnder(folder, named).map((inner) => misplaced(join(folder, inner), join(source, inner)));
      return sign ? misplaced(join(folder, sign), folder) : nested;
    });
  return [...loose.map((name) => misplaced(join(source, name), join(source, '<name>'))), ...inFolders];
}
