// Running sessions hold on to the rules that they last had, until `install` or `uninstall` says otherwise.
import { rmSync } from 'node:fs';
import { copyFolderOf, updateCopy } from '../entries/last-good.ts';
import { listResidents, removeResident } from '../entries/resident/folder.ts';
import { LAST_GOOD_FOLDER } from '../model/runtime.ts';
import { gitFolderOf } from '../support/checkouts.ts';
import { realLocation } from '../support/disk.ts';
import { relativeTo, resolvePath } from '../support/paths.ts';
import { namesIn } from '../support/probe.ts';
import { stateFolderIn } from '../support/state.ts';
import { readPolicy } from './policies.ts';
import type { InstallScope } from './scope.ts';

/** Makes the last good copy match what is installed now, and ends the residents of folders that are gone. */
export function updateSessions({ root, isRepo, hosts }: InstallScope): void {
  const top = resolvePath('/', root);
  const gitFolder = isRepo ? gitFolderOf(top) : undefined;
  const residents = listResidents(stateFolderIn(process.env));
  for (const { name, folder: relative } of hosts) {
    const folder = `${top}/${relative}`;
    const policy = readPolicy(folder, name);
    const copy = policy && copyFolderOf({ policy, folder });
    if (policy && copy) updateCopy({ policy, folder }, name, copy);
    if (policy) continue;
    const [hostFolder] = relative.split('/');
    if (gitFolder) rmSync(`${gitFolder}/${LAST_GOOD_FOLDER}/${hostFolder}`, { recursive: true, force: true });
    const isHere = (served: string): boolean =>
      served.endsWith(`/${relative}`) &&
      [top, gitFolder ?? top].some((one) => relativeTo(realLocation(one), realLocation(served)) !== undefined);
    for (const resident of residents) if (resident.served.some(isHere)) removeResident(resident.folder);
  }
  if (gitFolder && namesIn(`${gitFolder}/${LAST_GOOD_FOLDER}`).length === 0)
    rmSync(`${gitFolder}/${LAST_GOOD_FOLDER}`, { recursive: true, force: true });
}
