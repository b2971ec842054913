import { isOwnCommand } from '../build/emit/launcher.ts';
import type { ConfigFormat } from '../hosts/kit/config/format.ts';

/** What installing needs to know about a host. */
export interface TargetHost {
  name: string;
  /** The generated folder, relative to the target's root. */
  folder: string;
  /** How the names of its marker files start, if it has any. */
  markerPrefix?: string;
  configFormat: Pick<ConfigFormat, 'check'>;
  /** Its review of a handler is tied to the handler's position. */
  positionalTrust: boolean;
  toleratesBom: boolean;
  toleratesDuplicateKeys: boolean;
}

/** A place to install into: a repo, or one host's home. */
export interface InstallTarget {
  root: string;
  isRepo: boolean;
  /** Every host that may have files here, selected or not. */
  hosts: TargetHost[];
}

const isPlainRelative = (path: string): boolean =>
  path.split('/').every((part) => /^[^\\:\p{Cc}]+$/u.test(part) && !/^[. ]+$/.test(part));

export const isMarker = ({ markerPrefix }: TargetHost, path: string): boolean =>
  markerPrefix !== undefined && path.startsWith(markerPrefix) && /^\.\w+\.deny$/.test(path.slice(markerPrefix.length));

/** The only places where hookc owns whole files: a generated folder, a config of the same name, and markers. */
export const isGeneratedPath = ({ hosts }: InstallTarget, path: string): boolean =>
  isPlainRelative(path) &&
  hosts.some((host) => path.startsWith(`${host.folder}/`) || path === `${host.folder}.json` || isMarker(host, path));

/** A host's home counts, as `.`, since hookc may have had to create it. */
export const isAboveGenerated = ({ hosts, isRepo }: InstallTarget, path: string): boolean =>
  path === '.' ? !isRepo : hosts.some(({ folder }) => folder.startsWith(`${path}/`));

/** Whether a command starts something in one of the generated folders. */
export const runsGenerated = ({ hosts }: InstallTarget, command: string): boolean =>
  isOwnCommand(command) &&
  hosts.some(({ folder }) => command.includes(`/${folder}/`) || command.includes(`hookc ${folder} `));

export function hostOfConfig({ hosts, isRepo }: InstallTarget, path: string): TargetHost | undefined {
  if (!isPlainRelative(path) || !path.endsWith('.json')) return undefined;
  return hosts.find(({ folder }) => !isRepo || path.startsWith(`${folder.split('/')[0]}/`));
}
