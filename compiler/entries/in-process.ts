import { callFor } from '../engine/call.ts';
import type { JsonObject } from '../model/values.ts';
import { resolvePath } from '../support/paths.ts';
import type { Environment } from '../support/state.ts';
import { answer, withLastGood } from './answer.ts';
import { runBackground } from './background.ts';
import { openInstalled, type RuntimeHost } from './installed.ts';
import { ScriptPool } from './scripts/pool.ts';

/** Gives the reply to one call: nothing, or the host's JSON. Rejects when the generated files are missing or broken. */
export type CallHandler = (
  hostEvent: string,
  payload: JsonObject,
  from: { cwd: string; env: Environment; signal?: AbortSignal },
) => Promise<string>;

/** For a host that loads runtime.cjs into its own process. Scripts still run in processes of their own. */
export function createHandler(hosts: RuntimeHost[], runtimeFile: string, host: string, folder: string): CallHandler {
  const pool = new ScriptPool(runtimeFile);
  return async (hostEvent, payload, { cwd, env, signal }) => {
    const opened = withLastGood(openInstalled(hosts, host, resolvePath('/', folder), pool.run));
    const call = callFor(hostEvent, cwd, env);
    const { stdout, background } = await answer(opened, payload, { ...call, signal }, '');
    for (const task of background) void runBackground({ ...task, call }, opened.engine.perform);
    return stdout;
  };
}
