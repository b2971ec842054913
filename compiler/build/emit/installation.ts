import type { Host } from '../../hosts/kit/host.ts';
import type { ConfigEntry, Installation, SharedConfig } from '../../model/output.ts';
import { type Target, targetsOn } from '../bundle/targets.ts';
import { type Destination, installedForUser, installedInRepo } from './destination.ts';
import { emitHostFiles } from './host-files.ts';
/** The configs that a host shares with the user, in a repo or a home, each to hold `entries`. */
export function sharedConfigsOf(host: Host, inRepo: boolean, entries: ConfigEntry[]): SharedConfig[] {
  if (host.delivery === 'in-process' || !host.sharedConfig) return [];
  const { name, folder, sharedConfig, personalConfig } = host;
  if (!inRepo) return [{ path: sharedConfig, host: name, entries }];
  const shared = { path: `${folder}/${sharedConfig}`, host: name, entries };
  return personalConfig ? [shared, { ...shared, path: `${folder}/${personalConfig}`, personal: true }] : [shared];
}

function emitFor(host: Host, targets: Target[], destination: Destination): Installation {
  const { files, entries } = emitHostFiles(host, targetsOn(host, targets), destination);
  return { files, configs: entries.length > 0 ? sharedConfigsOf(host, destination.base.kind === 'repo', entries) : [] };
}

/** Paths are relative to the repo's root. */
export function emitForRepo(targets: Target[]): Installation {
  const parts = [...new Set(targets.map(({ host }) => host))].map((host) =>
    emitFor(host, targets, installedInRepo(host)),
  );
  return { files: parts.flatMap(({ files }) => files), configs: parts.flatMap(({ configs }) => configs) };
}

/** Paths are relative to the host's folder in a person's home. */
export const emitForUser = (host: Host, targets: Target[]): Installation =>
  emitFor(host, targets, installedForUser(host));
