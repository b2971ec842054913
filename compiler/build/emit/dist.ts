import { COMMAND_HOSTS, HOSTS } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { OutputFile } from '../../model/output.ts';
import { groupBy } from '../../support/groups.ts';
import { jsonFile } from '../../support/json-layout.ts';
import { type Target, targetsOn } from '../bundle/targets.ts';
import { catalogue } from './catalogue.ts';
import { copiedAlone, copiedTogether, type Destination, readsEveryConfig } from './destination.ts';
import { configFile, emitHostFiles, under } from './host-files.ts';
import { emitPlugin } from './plugin.ts';

/** What to copy into a repo: one config for all hooks where the host reads only one, otherwise one for each. */
function emitCopy(host: Host, targets: Target[]): OutputFile[] {
  const copy = (group: Target[], destination: Destination): OutputFile[] => {
    const { files, entries } = emitHostFiles(host, group, destination);
    if (host.delivery === 'in-process' || !host.sharedConfig || entries.length === 0) return files;
    return [...files, configFile(`${host.folder}/${host.sharedConfig}`, host, entries)];
  };
  if (readsEveryConfig(host)) return targets.flatMap((target) => copy([target], copiedAlone(target)));
  return copy(targets, copiedTogether(host));
}

/** The whole of dist/, which is also a marketplace of that name. */
export function emitDist(targets: Target[], marketplace: string): OutputFile[] {
  const byHook = groupBy(targets, ({ hook }) => hook);
  const plugins = [...byHook].map(([hook, own]) => emitPlugin(hook, own, marketplace));
  const infos = plugins.map(({ info }) => info);
  const listings = COMMAND_HOSTS.flatMap(({ plugin }) =>
    Object.entries(plugin?.marketplace?.(marketplace, infos) ?? {}),
  );
  return [
    ...HOSTS.flatMap((host) => under(host.name, emitCopy(host, targetsOn(host, targets)))),
    ...plugins.flatMap(({ info, files }) => under(`plugins/${info.name}`, files)),
    ...listings.map(([path, value]) => jsonFile(path, value)),
    { path: 'README.md', content: catalogue(marketplace, [...byHook]) },
  ];
}
