import type { Host } from '../../hosts/kit/host.ts';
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
}

export const repoRuntimeFolder = ({ layout }: Host): string => `${layout.folder}/hooks/${RUNTIME_NAMES.repo}`;

/** Whether a native handler's scripts find their files through the variable that a plugin would get. */
export const readsPluginRoot = ({ nativeEntries, files }: Target): boolean =>
  nativeEntries.length > 0 &&
  !/PLUGIN_ROOT ?=/.test(JSON.stringify(nativeEntries)) &&
  files.some(({ content }) => typeof content === 'string' && content.includes('PLUGIN_ROOT'));

function shippedIn(folder: string, target: Target): string {
  // A host without a shared config takes every JSON file for one, except in a dot-folder.
  const isScanned = !target.host.layout.sharedConfig && target.files.some(({ path }) => path.endsWith('.json'));
  return `${folder}${isScanned ? '/.files' : ''}${readsPluginRoot(target) ? '/hooks' : ''}`;
}

const sharedBy = (base: Base, runtime: string, markerPrefix: string | undefined): Destination => ({
  base,
  runtime,
  folderOf: (target) => shippedIn(`${runtime}/${target.hook.name}`, target),
  markerPrefix,
});

export const installedInRepo = (host: Host): Destination =>
  sharedBy(
    { kind: 'repo' },
    repoRuntimeFolder(host),
    host.layout.sharedConfig && `${host.layout.folder}/${RUNTIME_NAMES.repo}`,
  );

export const installedForUser = ({ layout }: Host): Destination =>
  sharedBy({ kind: 'home', ...layout.home }, `hooks/${RUNTIME_NAMES.user}`, layout.sharedConfig && RUNTIME_NAMES.user);

export const copiedTogether = (host: Host): Destination =>
  sharedBy({ kind: 'repo' }, repoRuntimeFolder(host), undefined);

export function copiedAlone({ host, hook }: Target): Destination {
  const folder = `${host.layout.folder}/hooks/${hook.name}`;
  return { base: { kind: 'repo' }, runtime: `${folder}/hookc`, folderOf: (target) => shippedIn(folder, target) };
}

export const inPlugin = ({ layout: { plugin } }: Host): Destination => ({
  base: { kind: 'plugin', variable: plugin.variable },
  runtime: 'runtime',
  folderOf: () => plugin.folder,
});
