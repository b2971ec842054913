import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HOST_NAMES } from '../../hosts/index.ts';
import { type Diagnostic, diagnosticAt } from '../../model/diagnostic.ts';
import { shownPath } from '../../support/paths.ts';
import { isFolder } from '../../support/probe.ts';
import { sourceOf } from '../../support/source.ts';
import { isHookFolder } from './hook.ts';

/** Throws for a folder that cannot be read, since passing over it would drop its hooks in silence. */
function foldersIn(parent: string): string[] {
  const isDirectory = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const names = isDirectory(parent) ? readdirSync(parent) : [];
  return names.filter((name) => !name.startsWith('.') && isDirectory(join(parent, name))).sort();
}

export const hookNamesIn = (parent: string): string[] =>
  foldersIn(parent).filter((name) => isHookFolder(join(parent, name)));

const misplaced = (path: string, proper: string): Diagnostic =>
  diagnosticAt(sourceOf(path, ''), 0, 1, {
    code: 'missing-hook-yaml',
    message: `this is not read as a hook: each hook is a folder with a hook.yaml, directly under the source folder`,
    fix: `put the policy in ${shownPath(join(proper, 'hook.yaml'))}`,
  });

/** The hooks in a folder that is not the source, leaving out those that hookc.yaml names by path. */
export const hooksUnder = (folder: string, named: string[]): string[] =>
  hookNamesIn(folder).filter((name) => !named.includes(join(folder, name)));

/** Reports what looks like a hook but would not be read as one. */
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
