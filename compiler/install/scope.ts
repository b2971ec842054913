import { type Destination, installedForUser, installedInRepo } from '../build/emit/destination.ts';
import { HOSTS } from '../hosts/index.ts';
import type { ConfigFormat } from '../hosts/kit/config/spec.ts';
import { type Host, homeOf } from '../hosts/kit/host.ts';
import { isOwnCommand } from '../model/runtime.ts';

/** What installing needs to know about a host. */
export interface ScopeHost {
  name: string;
  /** The generated folder, relative to the scope's root. */
  folder: string;
  /** How the names of its marker files start, if it has any. */
  markerPrefix?: string;
  /** The file outside that folder which is all hookc's, if the host loads one: a config or a module. */
  entryFile?: string;
  /** Absent for a host without command hooks. */
  configFormat?: ConfigFormat;
}

/** Where hooks are installed: a repo, or one host's home. */
export interface InstallScope {
  root: string;
  isRepo: boolean;
  /** Every host that may have files here, selected or not. */
  hosts: ScopeHost[];
}

const scopeHost = (host: Host, { runtime, markerPrefix, entryFile }: Destination): ScopeHost => ({
  name: host.name,
  folder: runtime,
  markerPrefix,
  entryFile,
  configFormat: host.delivery === 'command-hooks' ? host.configFormat : undefined,
});

export const repoScope = (root: string): InstallScope => ({
  root,
  isRepo: true,
  hosts: HOSTS.map((host) => scopeHost(host, installedInRepo(host))),
});

export const userScope = (host: Host): InstallScope => ({
  root: homeOf(host),
  isRepo: false,
  hosts: [scopeHost(host, installedForUser(host))],
});

const isPlainRelative = (path: string): boolean =>
  path.split('/').every((part) => /^[^\\:\p{Cc}]+$/u.test(part) && !/^[. ]+$/.test(part));

export const isMarker = ({ markerPrefix }: ScopeHost, path: string): boolean =>
  markerPrefix !== undefined && path.startsWith(markerPrefix) && /^\.\w+\.deny$/.test(path.slice(markerPrefix.length));

/** The only places where hookc owns whole files: a generated folder, the entry file, and markers. */
export const isGeneratedPath = ({ hosts }: InstallScope, path: string): boolean =>
  isPlainRelative(path) &&
  hosts.some((host) => path.startsWith(`${host.folder}/`) || path === host.entryFile || isMarker(host, path));

/** A host's home counts, as `.`, since hookc may have had to create it. */
export const isAboveGenerated = ({ hosts, isRepo }: InstallScope, path: string): boolean =>
  path === '.'
    ? !isRepo
    : hosts.some(({ folder, entryFile }) => [folder, entryFile].some((one) => one?.startsWith(`${path}/`)));

/** Whether a command starts something in one of the generated folders. */
export const runsGenerated = ({ hosts }: InstallScope, command: string): boolean =>
  isOwnCommand(command) &&
  hosts.some(({ folder }) => command.includes(`/${folder}/`) || command.includes(`hookc ${folder} `));

export function hostOfConfig({ hosts, isRepo }: InstallScope, path: string): ScopeHost | undefined {
  if (!isPlainRelative(path) || !path.endsWith('.json')) return undefined;
  return hosts.find(
    ({ folder, configFormat }) => configFormat && (!isRepo || path.startsWith(`${folder.split('/')[0]}/`)),
  );
}
