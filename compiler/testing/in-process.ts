import { installedInRepo } from '../build/emit/destination.ts';
import type { Perform } from '../engine/actions/task.ts';
import { callFor } from '../engine/call.ts';
import { handle } from '../engine/engine.ts';
import { type LogRecord, recordsOf } from '../engine/log.ts';
import { failureOf } from '../engine/results.ts';
import { openInstalled } from '../entries/installed.ts';
import { ScriptPool } from '../entries/scripts/pool.ts';
import { parsePayload } from '../entries/stdio.ts';
import { HOSTS } from '../hosts/index.ts';
import type { Host } from '../hosts/kit/host.ts';
import type { HookOutput } from '../hosts/kit/reaction.ts';
import { RUNTIME_FILE } from '../model/runtime.ts';
import { inPackage } from '../package.ts';
import type { ProgramOptions } from '../support/programs.ts';

const pool = new ScriptPool(inPackage('lib', 'runtime', RUNTIME_FILE));

/** Answers as the launcher installed at `root` would, without starting it. Background rules are waited for. */
export async function answerInProcess(
  host: Host,
  root: string,
  hostEvent: string,
  { cwd, env, input = '', signal }: ProgramOptions,
): Promise<Required<HookOutput> & { records: LogRecord[]; hasActed: boolean }> {
  const engine = openInstalled(HOSTS, host.name, `${root}/${installedInRepo(host).runtime}`, pool.run);
  const printed: string[] = [];
  const call = {
    ...callFor(hostEvent, cwd, { ...env, PWD: cwd }),
    signal,
    print: (text: string) => printed.push(text),
  };
  let hasActed = false;
  const perform: Perform = (task) => {
    hasActed = true;
    return engine.perform(task);
  };
  const { reply, trace, background } = await handle({ ...engine, perform }, parsePayload(input), call);
  for (const task of background)
    await perform(task).catch((error: unknown) => trace.results.push(failureOf(task.rule, error)));
  return { stdout: reply, stderr: printed.join(''), code: 0, records: recordsOf(trace, call), hasActed };
}
