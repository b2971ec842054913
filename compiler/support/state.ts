import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { resolvePath } from './paths.ts';
import { attempt, statsOf } from './probe.ts';

export type Environment = Record<string, string | undefined>;

const KEEP_SESSION_DAYS = 7;

/** node:os is not part of Node's quick start, so it is loaded only when the environment does not say. */
export const homeIn = (env: Environment): string =>
  resolvePath(
    '/',
    (process.platform === 'win32' ? env.USERPROFILE : env.HOME) ||
      process.getBuiltinModule('node:os').userInfo().homedir,
  );

/** Where hookc keeps what belongs to one person on one machine. */
export const stateFolderIn = (env: Environment): string =>
  `${env.XDG_STATE_HOME || `${env.HOME || homeIn(env)}/.local/state`}/hookc`;

/** A short file name for any text. FNV-1a, because loading node:crypto would cost every call milliseconds. */
export function shortName(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return `${text
    .replace(/^.*\//s, '')
    .replace(/[^\w-]/g, '_')
    .slice(0, 40)}-${hash.toString(36)}`;
}

export const repoStateFolder = (root: string, state: string): string => `${state}/repos/${shortName(root)}`;

export const hookStateFolder = (root: string, hook: string, state: string): string =>
  `${repoStateFolder(root, state)}/hooks/${hook}`;

type Session = { host: string; sessionId: string };

export const sessionFolder = ({ host, sessionId }: Session, hook: string, state: string): string =>
  `${state}/sessions/${shortName(`${hook}-${host}-${sessionId}`)}`;

/** One level at a time, because Node's recursive `mkdirSync` never returns under /proc. */
function makeFolders(folder: string): void {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) makeFolders(dirname(folder));
  try {
    mkdirSync(folder, { mode: 0o700 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  }
}

/** Makes a folder in the state folder. That is hidden from git, because some people's home is a repo. */
export function makePrivateFolder(folder: string, state: string): string {
  if (existsSync(folder)) return folder;
  makeFolders(folder);
  writeFileSync(`${state}/.gitignore`, '*\n');
  return folder;
}

/** Housekeeping, so a failure is left for the next time. */
export function removeOlderThan(folder: string, days: number): void {
  attempt(() => {
    for (const name of readdirSync(folder)) {
      const changed = statsOf(`${folder}/${name}`)?.mtimeMs ?? Infinity;
      if (Date.now() - changed > days * 86_400_000) rmSync(`${folder}/${name}`, { force: true, recursive: true });
    }
  });
}

/** Makes a hook's folder for one session. A new one clears out those of old sessions. */
export function makeSessionFolder(session: Session, hook: string, state: string): string {
  const folder = sessionFolder(session, hook, state);
  if (!existsSync(folder)) removeOlderThan(dirname(folder), KEEP_SESSION_DAYS);
  return makePrivateFolder(folder, state);
}

/** When the runtime cannot start, its folder is written to `<prefix><host>.<event>` in the state folder. */
export const CANNOT_START_PREFIX = 'cannot-start.';
