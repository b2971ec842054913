import type { Host } from '../../hosts/kit/host.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import type { ConfigFile } from './config-file.ts';
import type { Handler } from './handlers.ts';
import type { Site } from './site.ts';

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
  /** The keys of a handler that hold its command on this machine, the preferred one first. */
  startKeys: string[];
}

export const doctorOf = async ({ name }: Host): Promise<HostDoctor> =>
  (await import(`../../hosts/${name}/doctor.ts`)).doctor;
