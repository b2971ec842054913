import { posix } from 'node:path';
import type { Host, PluginLayout } from '../../hosts/kit/host.ts';
import { RUNTIME_NAMES } from '../../model/output.ts';
import type { Target } from '../bundle/targets.ts';

/** How a launcher finds the folder that a destination's paths start at. */
export type Base =
  /** By searching upward from where the session started. */
  { kind: 'repo' } | { kind: 'home'; variable: string; folder: string } | { kind: 'plugin'; variable: string };

/** Where the files for one host go. Paths are relative to the base. */
export interface Destination {
  base: Base;
  runtime: string;
  folderOf(target: Target): string;
  /** The handlers' text must not depend on the rules, so a marker file says whether a failure to start denies. */
  markerPrefix?: string;
  /** Where an in-process host's module goes, or the config of a host that has no shared one. */
  entryFile?: string;
}

export const repoRuntimeFolder = ({ folder }: Host): string => `${folder}/hooks/${RUNTIME_NAMES.repo}`;

/** Whether a native handler's scripts find their files through the variable that a plugin would get. */
export const readsPluginRoot = ({ nativeEntries, files }: Target): boolean =>
  nativeEntries.length > 0 &&
  !/PLUGIN_ROOT ?=/.test(JSON.stringify(nativeEntries)) &&
  files.some(({ content }) => typeof content === 'string' && content.includes('PLUGIN_ROOT'));

/** A host without a shared config takes every JSON file for one, except in a dot-folder. */
export const readsEveryConfig = (host: Host): boolean => host.delivery === 'command-hooks' && !host.sharedConfig;

function shippedIn(folder: string, target: Target): string {
  const isScanned = readsEveryConfig(target.host) && target.files.some(({ path }) => path.endsWith('.json'));
  return `${folder}${isScanned ? '/.files' : ''}${readsPluginRoot(target) ? '/hooks' : ''}`;
}

/** One runtime for all hooks. `top` is the host's folder from the base. */
function sharedBy(host: Host, base: Base, top: string, name: string): Destination {
  const runtime = posix.join(top, 'hooks', name);
  const folderOf = (target: Target): string => shippedIn(`${runtime}/${target.hook.name}`, target);
  const shared = { base, runtime, folderOf };
  if (host.delivery === 'in-process') return { ...shared, entryFile: posix.join(top, host.modulePath(name)) };
  return host.sharedConfig
    ? { ...shared, markerPrefix: posix.join(top, name) }
    : { ...shared, entryFile: `${runtime}.json` };
}

export const installedInRepo = (host: Host): Destination =>
  sharedBy(host, { kind: 'repo' }, host.folder, RUNTIME_NAMES.repo);

export const installedForUser = (host: Host): Destination =>
  sharedBy(host, { kind: 'home', variable: host.homeVariable, folder: host.homeFolder }, '', RUNTIME_NAMES.user);

export const copiedTogether = (host: Host): Destination => ({ ...installedInRepo(host), markerPrefix: undefined });

export function copiedAlone({ host, hook }: Target): Destination {
  const folder = `${host.folder}/hooks/${hook.name}`;
  const folderOf = (target: Target): string => shippedIn(folder, target);
  return { base: { kind: 'repo' }, runtime: `${folder}/hookc`, folderOf, entryFile: `${folder}.json` };
}

export const inPlugin = (variable: string, { folder }: PluginLayout): Destination => ({
  base: { kind: 'plugin', variable },
  runtime: 'runtime',
  folderOf: () => folder,
});
