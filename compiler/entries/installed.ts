import { readFileSync, statSync } from 'node:fs';
import { performer } from '../engine/actions/perform.ts';
import type { Perform } from '../engine/actions/task.ts';
import type { Engine } from '../engine/engine.ts';
import type { Codec, Protocol } from '../model/codec.ts';
import { parsePolicy } from '../model/policy.ts';
import { policyFile, scriptsFile } from '../model/runtime.ts';

/** The parts of a host that a running hook needs. */
export interface RuntimeHost {
  codec: Codec;
  protocol?: Protocol;
}

export const performerFor = (hosts: readonly RuntimeHost[], runScript: Perform): Perform =>
  performer(runScript, Object.fromEntries(hosts.map(({ codec, protocol }) => [codec.host, protocol])));

/** Changes whenever the file does. Empty for a missing file. */
export function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

/** The engine for a generated folder. Throws when the folder's files are missing or broken. */
export function openInstalled(hosts: readonly RuntimeHost[], host: string, folder: string, runScript: Perform): Engine {
  const codec = hosts.find((one) => one.codec.host === host)?.codec;
  if (!codec) throw new Error(`there is no host "${host}"`);
  const policy = parsePolicy(readFileSync(`${folder}/${policyFile(host)}`, 'utf8'));
  if (policy.rules.some(({ action }) => action.kind === 'script') && !statSync(`${folder}/${scriptsFile(host)}`).size)
    throw new Error(`${scriptsFile(host)} is empty`);
  return { policy, codec, folder, perform: performerFor(hosts, runScript) };
}
