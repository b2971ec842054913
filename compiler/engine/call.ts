import { resolvePath } from '../support/paths.ts';
import { type Environment, homeIn, stateFolderIn } from '../support/state.ts';

/** All that the engine knows about where one call comes from. It never asks the process. */
export interface Call {
  /** The host's own name for the event. */
  hostEvent: string;
  /** Where the host started the hook. */
  cwd: string;
  env: Environment;
  home: string;
  stateFolder: string;
  /** Ends the call's scripts and programs. */
  signal?: AbortSignal;
  /** For the user, beside whatever the rules say. */
  notice?: string;
  /** Takes what scripts print. */
  print?(text: string): void;
}

export const callFor = (hostEvent: string, cwd: string, env: Environment): Call => ({
  hostEvent,
  cwd: resolvePath('/', cwd),
  env,
  home: homeIn(env),
  stateFolder: stateFolderIn(env),
});
