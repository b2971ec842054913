import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { Host } from '../hosts/host.ts';
import type { ConfigFile } from './config-file.ts';
import type { Handler } from './handlers.ts';
import type { Site } from './site.ts';

/** How a host would start a command hook on this machine. */
export interface Start {
  /** A line for the shell, or a program and its arguments. */
  command: string | string[];
  /** The handler's key that holds it. */
  key: string;
  cwd: string;
  /** What the host sets, besides the user's environment. */
  variables: Record<string, string>;
  /** How to name the repo's root in a command, on a host where a relative path does not always start there. */
  rootSpelling?: string;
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
  /** The host runs handlers that are written alike only once, plugins aside. */
  mergesIdentical: boolean;
  /** `isUsed` says whether the host is on this machine; without that, its trust records mean nothing. */
  examine(site: Site, isUsed: boolean): Examination;
  /** The event that a config's key names, on a host with several spellings. */
  eventOf?(key: string): string | undefined;
  /** A better way than removal to keep this handler from repeating another. */
  duplicateFix?(handler: Handler): string | undefined;
  /** Undefined for a handler that starts no program, or none that can be followed. */
  startOf(handler: Handler, site: Site): Start | undefined;
}

export const doctorOf = async ({ name }: Host): Promise<HostDoctor> =>
  (await import(`../hosts/${name}/doctor.ts`)).doctor;
