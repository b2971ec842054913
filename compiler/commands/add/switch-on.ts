import { existsSync } from 'node:fs';
import { basename, isAbsolute, join, resolve } from 'node:path';
import { copyOf, listHookFiles } from '../../build/load/files.ts';
import { hookNamesIn } from '../../build/load/folders.ts';
import { isHookFolder, loadHook } from '../../build/load/hook.ts';
import { type Change, creations } from '../../install/change.ts';
import type { ProjectFile } from '../../install/project-file.ts';
import { Refusal } from '../../model/diagnostic.ts';
import { BUNDLED_HOOKS } from '../../package.ts';
import { readIfPresent } from '../../support/disk.ts';
import { relativePath } from '../../support/paths.ts';
import { didYouMean } from '../../support/suggest.ts';

/** The files that bring a hook from outside into the repo's own folder. */
function copiesOf(folder: string, destination: string): Change[] {
  const { paths, diagnostics } = listHookFiles(loadHook(folder));
  if (diagnostics.length > 0) throw new Refusal(`${folder} cannot be copied`, diagnostics);
  const files = paths.map((path) => copyOf(path, join(folder, path)));
  if (!existsSync(destination)) return creations(destination, files);
  if (files.every(({ path, content }) => readIfPresent(join(destination, path))?.equals(Buffer.from(content))))
    return [];
  throw new Refusal(`${destination} exists and differs; delete it to take a fresh copy`);
}

/** A repo must compile on every clone, so a folder outside it is copied in. A personal hookc.yaml just names its path. */
function addFolder(file: ProjectFile, folder: string, isPersonal: boolean): Change[] {
  const name = basename(folder);
  const path = relativePath(file.root, folder);
  if (!isHookFolder(folder)) throw new Refusal(`${folder} is not a hook: it has no hook.yaml`);
  if (folder === resolve(file.root, file.source, name)) return [];
  if (!isPersonal && (path.startsWith('../') || isAbsolute(path))) {
    file.ensureSource();
    const copies = copiesOf(folder, resolve(file.root, file.source, name));
    if (file.has(['hooks', name, 'path'])) file.set(['hooks', name, 'path'], undefined);
    file.pending.set(name, folder);
    return copies;
  }
  if (file.ownHooks.includes(name)) throw new Refusal(`there is already a hook called ${name} in ${file.source}`);
  file.set(['hooks', name, 'path'], isPersonal ? folder : path);
  return [];
}

/** Switches a hook on, by name or by folder, and gives its name and any files to write. */
export function switchOn(file: ProjectFile, wanted: string, isPersonal: boolean): { name: string; copies: Change[] } {
  const known = [...file.ownHooks, ...hookNamesIn(BUNDLED_HOOKS)];
  const isName = !/[/\\]|^\./.test(wanted) && (known.includes(wanted) || file.has(['hooks', wanted]));
  if (!isName && !/[/\\]/.test(wanted) && !isHookFolder(wanted)) {
    throw new Refusal(`there is no hook "${wanted}"; ${didYouMean(wanted, known)}`);
  }
  const name = isName ? wanted : basename(resolve(wanted));
  const copies = isName ? [] : addFolder(file, resolve(wanted), isPersonal);
  const isOwn = file.ownHooks.includes(name) || file.pending.has(name);
  if (file.has(['hooks', name, 'enabled'])) file.set(['hooks', name, 'enabled'], undefined);
  if (!isOwn && !file.has(['hooks', name])) file.set(['hooks', name], {});
  // One of the repo's own hooks is on without a key, so an empty one goes.
  const hasNoSettings = ['', '{}'].includes(String(file.get(['hooks', name]) ?? ''));
  if (isOwn && hasNoSettings && file.has(['hooks', name])) file.set(['hooks', name], undefined);
  return { name, copies };
}
