import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Emitted } from '../build/emit/host-files.ts';
import { readLog, readStartFailures } from '../commands/log/read.ts';
import type { LogRecord } from '../engine/log.ts';
import type { Host } from '../hosts/kit/host.ts';
import { combined, crashed, discarded, type HookOutput, type Reaction } from '../hosts/kit/reaction.ts';
import { type Sample, type Samples, sampleFor, samplesOf } from '../hosts/kit/samples.ts';
import { eventOf, type SampleInput, type Setting, situationOf } from '../hosts/kit/situation.ts';
import type { ConfigEntry } from '../model/output.ts';
import { type JsonObject, messageOf } from '../model/values.ts';
import { exitSignal } from '../support/exit.ts';
import { relativeTo } from '../support/portable-paths.ts';
import { ON_WINDOWS } from '../support/probe.ts';
import { supervise } from '../support/programs.ts';
import { writeFiles } from '../support/scratch.ts';
import { makeStage, type Stage } from './stage.ts';

const POWERSHELL = ['powershell', '-NoProfile', '-NonInteractive', '-Command'];
/** For a handler that sets no timeout of its own. */
const PATIENCE_SECONDS = 30;

/** One hook, compiled for one host. */
export interface Build extends Emitted {
  host: Host;
}

/** What happened when a host's event was played to a hook. */
export interface Fired extends Sample {
  reaction: Reaction;
  stdout: string;
  stderr: string;
  /** Every rule that applied. */
  records: LogRecord[];
  /** The runtime itself failed. */
  couldNotStart: boolean;
}

/** Why an event could not be played. */
export interface Skipped {
  skipped: string;
}

interface Delivery {
  handler: JsonObject;
  sample: Sample;
  command: unknown;
}

function deliveriesOf(samples: Samples, entries: ConfigEntry[], firing: Sample): Delivery[] {
  return entries.flatMap(({ event, entry }) =>
    ((entry.hooks ?? [entry]) as JsonObject[]).flatMap((handler) => {
      const sample = samples.deliver(firing, event, (handler.matcher ?? entry.matcher ?? undefined) as string);
      return sample ? { handler, sample, command: samples.commands(handler)[ON_WINDOWS ? 'powershell' : 'sh'] } : [];
    }),
  );
}

async function start(
  samples: Samples,
  delivery: Delivery,
  stage: Stage,
  cwd: string,
  stdin: string,
): Promise<Pick<Fired, 'stdout' | 'stderr' | 'reaction'>> {
  const { handler, sample, command } = delivery;
  const [shell = '', ...args] = ON_WINDOWS ? POWERSHELL : samples.shell;
  const launch = samples.launch(handler, { ...stage, cwd });
  const env = { ...stage.env, ...launch.env };
  const child = spawn(shell, [...args, String(command)], { cwd: launch.cwd, env, detached: !ON_WINDOWS });
  const streams = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text: string) => {
      streams[name] += text;
    });
  }
  const ended = supervise(child, Number(handler.timeoutSec ?? handler.timeout ?? PATIENCE_SECONDS) * 1000, exitSignal);
  child.stdin.end(stdin);
  // Nobody waits for the answer of an `async` handler, so it decides nothing.
  const react = (output: HookOutput): Reaction =>
    handler.async ? { ...samples.react(sample, output), verdict: 'pass' } : samples.react(sample, output);
  const reaction = await ended.then(
    (code) => react({ ...streams, code }),
    (error: unknown) => discarded(`${shell}: ${messageOf(error)}`),
  );
  return { ...streams, reaction };
}

/** Leaves the repo as the call has, for hooks that look at the file afterwards. */
export function prepareCall(input: SampleInput, stage: Stage): string {
  const { call, cwd, ok } = situationOf(input, stage);
  mkdirSync(cwd, { recursive: true });
  if (call.kind === 'write' && ok && /^after-tool$|:postToolUse$/i.test(eventOf(input))) {
    const path = relativeTo(stage.root, call.path);
    const isGiven = input.content === undefined && existsSync(call.path);
    if (path && !isGiven) writeFiles(stage.root, [{ path, content: call.content }]);
  }
  return cwd;
}

/** Starts a hook's handlers as the host would, in a repo of their own. `encode` makes their stdin. */
export async function fire(
  scratch: string,
  { host, files, entries }: Build,
  input: SampleInput & Setting,
  encode: (payload: JsonObject) => string = JSON.stringify,
): Promise<Fired | Skipped> {
  const samples = await samplesOf(host);
  const stage = makeStage(scratch, files, input);
  try {
    const sample = await sampleFor(host, input, stage);
    if (!sample) return { skipped: `${host.title} fires no hook for this` };
    const deliveries = deliveriesOf(samples, entries, sample);
    if (deliveries.some(({ command }) => typeof command !== 'string'))
      return { skipped: "one of its handlers is no command for this system's shell" };
    const cwd = prepareCall(input, stage);
    const runs = [];
    for (const one of deliveries) runs.push(await start(samples, one, stage, cwd, encode(one.sample.payload)));
    const stderr = runs.map((run) => run.stderr).join('');
    const couldNotStart = readStartFailures(stage.root, stage.state).length > 0;
    const reactions = runs.map(({ reaction }) => reaction);
    return {
      ...(deliveries[0]?.sample ?? sample),
      reaction: combined(couldNotStart ? [...reactions, crashed({ stdout: '', stderr, code: 1 })] : reactions),
      stdout: runs.map((run) => run.stdout).join(''),
      stderr,
      records: readLog(stage.root, stage.state).records,
      couldNotStart,
    };
  } finally {
    rmSync(dirname(stage.root), { recursive: true, force: true, maxRetries: 5 });
  }
}
