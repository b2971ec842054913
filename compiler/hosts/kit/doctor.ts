import { join } from 'node:path';
import { type Diagnostic, errorWith } from '../../model/diagnostic.ts';
import { filesUnder } from '../../support/probe.ts';
import { type ConfigFile, type ConfiguredHandler, readJsonConfig } from './config/file.ts';
import type { Handler } from './config/hook-config.ts';
import type { Host } from './host.ts';
/** Where a host would be started. */
export interface Site {
  cwd: string;
  /** The folder whose hooks are examined. */
  root: string;
  /** The top of the git checkout; `root` when there is none. */
  top: string;
  /** In a linked worktree, the top of the main checkout; otherwise `top`. */
  mainTop: string;
  /** `root` is the top of a main checkout, and `hookc install` has been run for it. */
  isInstalledClone: boolean;
}

export interface HostSite extends Site {
  /** The host's folder in the person's home. */
  home: string;
  /** The host is on this machine. Without that, its trust records mean nothing. */
  isUsed: boolean;
}

/** What one host would load in a repo. */
export interface Examination {
  /** Each file that it reads hooks from. */
  configs: ConfigFile[];
  /** The faults that are particular to this host. */
  findings: Diagnostic[];
}

/** What `hookc doctor` knows about one host. It only reads. */
export interface HostDoctor {
  examine(site: HostSite): Examination;
  /** The host runs handlers that are written alike only once, plugins aside. */
  mergesIdentical: boolean;
  /** The keys of a handler that hold its command on this machine, the preferred one first. Default: the first for sh. */
  startKeys?: string[];
  /** The event that a config's key names; undefined for a key that the host ignores. */
  eventOf(key: string): string | undefined;
  /** How to keep this handler from repeating another. */
  duplicateFix(handler: ConfiguredHandler): string;
}

/** A host's doctor.ts states only how it differs from the defaults. */
export type DoctorSpec = Partial<HostDoctor>;

export const KEEP_ONE = 'keep one of the two';

/** The configs in the places that `install` writes to. */
function standardConfigs(host: Host, { root, home }: HostSite): ConfigFile[] {
  if (host.delivery === 'in-process') return [];
  const { folder, sharedConfig, configFormat } = host;
  const pathsIn = (top: string): string[] =>
    sharedConfig ? [join(top, sharedConfig)] : filesUnder(join(top, 'hooks')).filter((path) => path.endsWith('.json'));
  return [...new Set([home, join(root, folder)])]
    .flatMap(pathsIn)
    .flatMap((path) => readJsonConfig(configFormat, path));
}

export const doctorOf = async (host: Host): Promise<HostDoctor> => ({
  examine: (site) => ({ configs: standardConfigs(host, site), findings: [] }),
  mergesIdentical: false,
  eventOf: (key) => key,
  duplicateFix: () => KEEP_ONE,
  ...(await host.doctor?.())?.doctor,
});

/** The fields besides its command that decide what a handler does. */
export const conditionsOf = ({ fields }: Handler): unknown[] => [fields.if, fields.env];

/** The finding for a setting that is true and switches hooks off. */
export const switchedOffBy = (config: ConfigFile, key: string, what: string, fix = 'remove it'): Diagnostic[] =>
  config.value[key] === true ? [config.at([key], errorWith('hooks-off', `${key} switches off ${what}`, fix))] : [];
