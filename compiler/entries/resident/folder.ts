// Each resident has a private folder, named for its runtime's build and its host's process. It ends when that goes.
import { closeSync, constants, copyFileSync, existsSync, mkdirSync, openSync, rmSync, statSync } from 'node:fs';
import type { Call } from '../../engine/call.ts';
import { ROLES, RUNTIME_FILE } from '../../model/runtime.ts';
import { currentText } from '../../support/edits.ts';
import { namesIn } from '../../support/probe.ts';
import { childProcess } from '../../support/programs.ts';
import { type Environment, makePrivateFolder, stateFolderIn } from '../../support/state.ts';
import { ownEnvironment } from '../scripts/pool.ts';

/** The build replaces this with a hash of the runtime, here and in run.sh. */
const BUILD = '@BUILD@';
/** How long a resident may take to start, and so how long one that failed is not tried again. */
const START_MS = 60_000;

export const IDLE_MINUTES = 30;

export const FILES = {
  /** The resident's process id and the names of its channels. Callers come only once this exists. */
  offer: 'offer',
  /** A pipe that the resident keeps open. */
  alive: 'alive',
  /** The generated folders that it has served, one a line. */
  served: 'served',
} as const;

export interface Resident {
  folder: string;
  pid: number;
  served: string[];
}

const parentOf = (stateFolder: string): string => `${stateFolder}/residents`;

/** Unlike a process id, an open pipe cannot belong to a newer process or to another machine's. */
function isRunning(folder: string): boolean {
  try {
    closeSync(openSync(`${folder}/${FILES.alive}`, constants.O_WRONLY | constants.O_NONBLOCK));
    return true;
  } catch {
    return false;
  }
}

const isStarting = (folder: string): boolean =>
  !currentText(`${folder}/${FILES.offer}`) &&
  Date.now() - (statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0) < START_MS;

const foldersIn = (stateFolder: string): string[] =>
  namesIn(parentOf(stateFolder)).map((name) => `${parentOf(stateFolder)}/${name}`);

export const listResidents = (stateFolder: string): Resident[] =>
  foldersIn(stateFolder)
    .filter(isRunning)
    .map((folder) => ({
      folder,
      pid: Number.parseInt(currentText(`${folder}/${FILES.offer}`) ?? '', 10),
      served: currentText(`${folder}/${FILES.served}`)?.split('\n').filter(Boolean) ?? [],
    }));

export const removeResident = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

export const isResidentOn = (env: Environment): boolean =>
  process.platform !== 'win32' && env.HOOKC_RESIDENT !== 'off' && env.HOOKC_BACKGROUND !== 'wait';

const folderFor = (parent: string, stateFolder: string): string => `${parentOf(stateFolder)}/${BUILD}-${parent}`;

/** Whether the caller is to start a resident for the host whose process id is `parent`. */
export function claimStart(parent: string, { env, stateFolder }: Call): boolean {
  const folder = folderFor(parent, stateFolder);
  if (!isResidentOn(env)) return false;
  if (existsSync(folder)) {
    if (isRunning(folder) || isStarting(folder)) return false;
    removeResident(folder);
  }
  makePrivateFolder(parentOf(stateFolder), stateFolder);
  // Of several first calls at once, this throws for all but one.
  mkdirSync(folder, { mode: 0o700 });
  return true;
}

/** Starts it in a session of its own, which a shell cannot portably do. */
export function startResident(runtimeFolder: string, parent: string, env: Environment): void {
  const stateFolder = stateFolderIn(env);
  const folder = folderFor(parent, stateFolder);
  for (const other of foldersIn(stateFolder)) if (!isRunning(other) && !isStarting(other)) removeResident(other);
  // Its own copy, since the repo's may go while the resident still starts script processes from it.
  copyFileSync(`${runtimeFolder}/${RUNTIME_FILE}`, `${folder}/${RUNTIME_FILE}`);
  const args = ['--max-semi-space-size=4', `${folder}/${RUNTIME_FILE}`, ROLES.resident, parent, runtimeFolder];
  childProcess()
    .spawn(process.execPath, args, { cwd: folder, env: ownEnvironment(env), stdio: 'ignore', detached: true })
    .unref();
}
