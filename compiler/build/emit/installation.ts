import type { Host } from '../../hosts/kit/host.ts';
import type { Installation } from '../../model/output.ts';
import { jsonFile } from '../../support/json-layout.ts';
import { type Target, targetsOn } from '../bundle/targets.ts';
import { type Destination, installedForUser, installedInRepo } from './destination.ts';
import { configOf, emitHostFiles } from './host-files.ts';

function emitFor(
  host: Host,
  targets: Target[],
  destination: Destination,
  configs: (string | undefined)[],
): Installation {
  const { files, entries } = emitHostFiles(host, targetsOn(host, targets), destination);
  const [shared, personal] = configs;
  if (entries.length === 0) return { files: [], configs: [] };
  if (!shared)
    return { files: [...files, jsonFile(`${destination.runtime}.json`, configOf(host, entries))], configs: [] };
  const config = { path: shared, host: host.name, entries };
  return { files, configs: personal ? [config, { ...config, path: personal, personal: true }] : [config] };
}

/** Paths are relative to the repo's root. */
export function emitForRepo(targets: Target[]): Installation {
  const parts = [...new Set(targets.map(({ host }) => host))].map((host) => {
    const { folder, sharedConfig, personalConfig } = host.layout;
    return emitFor(
      host,
      targets,
      installedInRepo(host),
      [sharedConfig, personalConfig].map((name) => name && `${folder}/${name}`),
    );
  });
  return { files: parts.flatMap(({ files }) => files), configs: parts.flatMap(({ configs }) => configs) };
}

/** Paths are relative to the host's folder in a person's home. */
export const emitForUser = (host: Host, targets: Target[]): Installation =>
  emitFor(host, targets, installedForUser(host), [host.layout.sharedConfig]);
