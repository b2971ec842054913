import { join, sep } from 'node:path';
import { repoRuntimeFolder } from '../../build/emit/destination.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { scriptText } from '../../install/start-problem.ts';
import { type Diagnostic, errorsAmong } from '../../model/diagnostic.ts';
import type { ConfigFile } from './config-file.ts';
import { doctorOf } from './host-doctor.ts';
import type { Site } from './site.ts';

/** Why a host would ignore one of the repo's files that hookc's hooks depend on. */
export async function droppedConfig(host: Host, site: Site): Promise<Diagnostic | undefined> {
  const { folder, sharedConfig } = host.layout;
  // Where every file is a config of its own, the loss of another does not matter.
  const matters = ({ path }: ConfigFile): boolean =>
    [site.root, site.mainTop].some((root) => path.startsWith(join(root, folder) + sep)) &&
    (sharedConfig !== undefined || scriptText(path).includes(repoRuntimeFolder(host)));
  const { configs } = (await doctorOf(host)).examine(site, false);
  const dropped = configs.filter((config) => config.isDropped && matters(config));
  // The limit on size is doctor's, not the host's.
  return errorsAmong(dropped.flatMap(({ findings }) => findings)).find(({ code }) => code !== 'file-too-large');
}
