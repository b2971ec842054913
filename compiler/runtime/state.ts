import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolvePath } from './paths.ts';

export const homeFolder = (): string => resolvePath('/', homedir());

/** Where hookc keeps what belongs to one person on one machine. */
export const stateFolder = (env: Record<string, string | undefined> = process.env): string =>
  `${env.XDG_STATE_HOME || `${env.HOME || homedir()}/.local/state`}/hookc`;

/** A short file name for any text. FNV-1a, because loading node:crypto would cost every call milliseconds. */
export function shortName(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${text
    .replace(/^.*\//s, '')
    .replace(/[^\w-]/g, '_')
    .slice(0, 40)}-${hash.toString(36)}`;
}

export const repoStateFolder = (root: string, state: string = stateFolder()): string =>
  `${state}/repos/${shortName(root)}`;

/** Makes a folder in the state folder. That is hidden from git, because some people's home is a repo. */
export function makePrivateFolder(folder: string): string {
  if (mkdirSync(folder, { recursive: true, mode: 0o700 })) writeFileSync(`${stateFolder()}/.gitignore`, '*\n');
  return folder;
}

export const hookStateFolder = (root: string, hook: string): string => `${repoStateFolder(root)}/hooks/${hook}`;

/** A launcher that cannot start the runtime writes the runtime's folder to `<prefix><host>.<event>` in the state folder. */
export const CANNOT_START_PREFIX = 'cannot-start.';
