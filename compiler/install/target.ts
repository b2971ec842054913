import type { ConfigFormat } from '../hosts/config-format.ts';

/** What installing needs to know about a host. */
export interface TargetHost {
  name: string;
  /** The generated folder, relative to the target's root. */
  folder: string;
  configFormat: Pick<ConfigFormat, 'check'>;
  /** Its review of a handler is tied to the handler's position. */
  positionalTrust: boolean;
  toleratesBom: boolean;
  toleratesDuplicateKeys: boolean;
}

/** A place to install into: a repo, or one host's home. */
export interface Target {
  root: string;
  isRepo: boolean;
  /** Every host that may have files here, selected or not. */
  hosts: TargetHost[];
}

const isPlainRelative = (path: string): boolean =>
  path.split('/').every((part) => /^[^\\:\p{Cc}]+$/u.test(part) && !/^[. ]+$/.test(part));

/** The only places where hookc owns whole files: a generated folder, and a config of the same name beside it. */
export const isGeneratedPath = ({ hosts }: Target, path: string): boolean =>
  isPlainRelative(path) && hosts.some(({ folder }) => path.startsWith(`${folder}/`) || path === `${folder}.json`);

export const isAboveGenerated = ({ hosts }: Target, path: string): boolean =>
  hosts.some(({ folder }) => folder.startsWith(`${path}/`));

export function hostOfConfig({ hosts, isRepo }: Target, path: string): TargetHost | undefined {
  if (!isPlainRelative(path) || !path.endsWith('.json')) return undefined;
  return hosts.find(({ folder }) => !isRepo || path.startsWith(`${folder.split('/')[0]}/`));
}
