import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { resolvePath } from './portable-paths.ts';

/** Loads node:os, which is not part of Node's quick start, only when the environment does not say. */
const homedir = (): string =>
  (process.platform !== 'win32' && process.env.HOME) || process.getBuiltinModule('node:os').homedir();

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

export function removeOlderThan(folder: string, days: number): void {
  for (const name of readdirSync(folder)) {
    const changed = statSync(`${folder}/${name}`, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
    if (Date.now() - changed > days * 86_400_000) rmSync(`${folder}/${name}`, { force: true, recursive: true });
  }
}

export const hookStateFolder = (root: string, hook: string): string => `${repoStateFolder(root)}/hooks/${hook}`;

const KEEP_SESSION_DAYS = 7;

type Session = { host: string; sessionId: string };

export const sessionFolder = ({ host, sessionId }: Session, hook: string): string =>
  `${stateFolder()}/sessions/${shortName(`${hook}-${host}-${sessionId}`)}`;

/** Makes a hook's folder for one session. A new one clears out those of old sessions. */
export function makeSessionFolder(session: Session, hook: string): string {
  const folder = sessionFolder(session, hook);
  if (existsSync(folder)) return folder;
  makePrivateFolder(folder);
  try {
    removeOlderThan(`${stateFolder()}/sessions`, KEEP_SESSION_DAYS);
  } catch {
    // The next session tries again.
  }
  return folder;
}

/** A launcher that cannot start the runtime writes the runtime's folder to `<prefix><host>.<event>` in the state folder. */
export const CANNOT_START_PREFIX = 'cannot-start.';
