import { existsSync, mkdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import pMap from 'p-map';
import { LOG_FILE, type LogRecord } from '../engine/log.ts';
import { portableOf } from '../hosts/index.ts';
import { HookConfig } from '../hosts/kit/config/hook-config.ts';
import { combined, crashed, discarded, type Reaction } from '../hosts/kit/reaction.ts';
import { type Sample, type Samples, sampleFor, samplesOf } from '../hosts/kit/samples.ts';
import { eventOf, type SampleInput, type Setting, situationOf } from '../hosts/kit/situation.ts';
import type { ConfigEntry } from '../model/output.ts';
import { LAUNCHER_SIGN } from '../model/runtime.ts';
import { type JsonObject, messageOf } from '../model/values.ts';
import { currentText } from '../support/edits.ts';
import { exitSignal } from '../support/exit.ts';
import { relativeTo } from '../support/paths.ts';
import { namesIn, ON_WINDOWS } from '../support/probe.ts';
import { runProgram } from '../support/programs.ts';
import { writeFiles } from '../support/scratch.ts';
import { CANNOT_START_PREFIX, repoStateFolder } from '../support/state.ts';
import type { Build } from './builds.ts';
import { answerInProcess } from './in-process.ts';
import { makeStage, type Stage } from './stage.ts';

const POWERSHELL = ['powershell', '-NoProfile', '-NonInteractive', '-Command'];
/** For a handler that sets no timeout of its own. */
const PATIENCE_SECONDS = 30;

/** One event for one build. */
export interface Firing {
  build: Build;
  input: SampleInput & Setting;
  /** Makes the handlers' stdin. Default: the payload's JSON. */
  encode?(payload: JsonObject): string;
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

type Run = Pick<Fired, 'reaction' | 'stdout' | 'stderr' | 'records'>;

interface Delivery {
  handler: JsonObject;
  sample: Sample;
  command: unknown;
}

function deliveriesOf(samples: Samples, entries: ConfigEntry[], firing: Sample): Delivery[] {
  return HookConfig.of(entries).handlers.flatMap(({ event, matcher, fields: handler }) => {
    const sample = samples.deliver(firing, event, matcher);
    return sample ? { handler, sample, command: samples.commands(handler)[ON_WINDOWS ? 'powershell' : 'sh'] } : [];
  });
}

/** Leaves the repo as the call has, for hooks that look at the file afterwards. */
export function prepareCall(input: SampleInput, stage: Stage): string {
  const { call, cwd, ok } = situationOf(input, stage);
  mkdirSync(cwd, { recursive: true });
  if (call.kind === 'write' && ok && portableOf(eventOf(input)) === 'after-tool') {
    const path = relativeTo(stage.root, call.path);
    const isGiven = input.content === undefined && existsSync(call.path);
    if (path && !isGiven) writeFiles(stage.root, [{ path, content: call.content }]);
  }
  return cwd;
}

/** What the launcher has logged. */
function recordsIn({ root, state }: Stage): LogRecord[] {
  const lines = currentText(`${repoStateFolder(root, state)}/${LOG_FILE}`)?.match(/.+/g) ?? [];
  return lines.map((line) => JSON.parse(line) as LogRecord);
}

export const rulesIn = ({ records }: Fired): string[] => [...new Set(records.map(({ rule }) => rule))];

/** Plays an event to a hook as the host would, in a repo of its own. A hook's own handlers start by either route. */
export async function fire(
  scratch: string,
  { build, input, encode = JSON.stringify }: Firing,
  asked: 'launcher' | 'engine',
): Promise<Fired | Skipped> {
  const { host, files, entries } = build;
  const hasModule = host.delivery === 'in-process';
  const route = hasModule ? 'engine' : asked;
  const samples = await samplesOf(host);
  let isUntouched = !(input.files || input.programs || input.env || input.cwd || (input.write && input.event));
  const stage = (isUntouched && build.spareStages.pop()) || makeStage(scratch, files, input);

  async function start({ handler, sample, command }: Delivery, cwd: string): Promise<Run> {
    const launch = samples.launch(handler, { ...stage, cwd });
    const options = {
      cwd: launch.cwd,
      env: { ...stage.env, ...launch.env },
      input: encode(sample.payload),
      timeoutMs: (samples.seconds(handler) ?? PATIENCE_SECONDS) * 1000,
      signal: exitSignal,
    };
    try {
      const output = await (hasModule || (route === 'engine' && String(command).includes(LAUNCHER_SIGN))
        ? answerInProcess(host, stage.root, sample.event, options)
        : runProgram([...(ON_WINDOWS ? POWERSHELL : samples.shell), String(command)], options));
      isUntouched &&= 'hasActed' in output && !output.hasActed;
      const reaction = samples.react(sample, output);
      // Nobody waits for the answer of a detached handler, so it decides nothing.
      return {
        records: [],
        ...output,
        reaction: samples.isDetached(handler) ? { ...reaction, verdict: 'pass' } : reaction,
      };
    } catch (error) {
      isUntouched = false;
      return { stdout: '', stderr: '', records: [], reaction: discarded(messageOf(error)) };
    }
  }

  try {
    const sample = await sampleFor(host, input, stage);
    if (!sample) return { skipped: `${host.title} fires no hook for this` };
    const deliveries = hasModule ? [{ handler: {}, sample, command: '' }] : deliveriesOf(samples, entries, sample);
    if (deliveries.some(({ command }) => typeof command !== 'string'))
      return { skipped: "one of its handlers is no command for this system's shell" };
    const cwd = prepareCall(input, stage);
    const runs = await pMap(deliveries, (delivery) => start(delivery, cwd), { concurrency: 1 });
    const stderr = runs.map((run) => run.stderr).join('');
    const couldNotStart = namesIn(stage.state).some((name) => name.startsWith(CANNOT_START_PREFIX));
    const reactions = runs.map(({ reaction }) => reaction);
    return {
      ...(deliveries[0]?.sample ?? sample),
      reaction: combined(couldNotStart ? [...reactions, crashed({ stdout: '', stderr, code: 1 })] : reactions),
      stdout: runs.map((run) => run.stdout).join(''),
      stderr,
      records: route === 'engine' ? runs.flatMap(({ records }) => records) : recordsIn(stage),
      couldNotStart,
    };
  } finally {
    if (isUntouched && namesIn(stage.state).length === 0) build.spareStages.push(stage);
    else await rm(dirname(stage.root), { recursive: true, force: true, maxRetries: 5 });
  }
}
