import { join } from 'node:path';
import type { Target } from '../../build/bundle/targets.ts';
import { type Diagnostic, Refusal } from '../../model/diagnostic.ts';
import { makeScratch, writeFiles } from '../../support/scratch.ts';
import { emptyRepository } from '../../testing/stage.ts';
import { assess, type Check } from './assess.ts';
import { CANARY_PROMPT, Canary } from './canary.ts';
import { type HostProgram, lastWords, type Transcript } from './host-program.ts';
import { planHostRepo } from './host-repo.ts';
import { Rehearsal, readInstalled } from './rehearsal.ts';
import { type Pair, Relay } from './relay.ts';
import { nextTry, takeSession, trialsFor } from './trials.ts';

/** Called as each of a host's sessions starts, with how many of its trials are done. */
export type Progress = (host: string, done: number, total: number) => void;

export interface Job {
  /** The user's repo, which is only read. */
  root: string;
  /** All for one host. */
  targets: Target[];
  /** For the host's own home and repo. */
  folder: string;
  progress: Progress;
  /** Why the host would ignore one of the repo's configs. The scratch copy lacks most settings, and cannot show that. */
  dropped: Diagnostic | undefined;
}

function prepareRepo(host: HostProgram, relay: Relay, { root, dropped }: Job): void {
  const { files, rejected } = planHostRepo(root, relay.redirect);
  const rejection = rejected.get(host.driver.host) ?? dropped;
  if (rejection) throw new Refusal(`${rejection.file}:${rejection.line}: ${rejection.message}; ${rejection.fix}`);
  writeFiles(relay.repo, [...emptyRepository([]), ...[...files].map(([path, content]) => ({ path, content }))]);
  host.driver.trust(host.home, relay.repo);
}

async function playSession(host: HostProgram, relay: Relay, pairs: Pair[]): Promise<Transcript> {
  relay.playing = pairs;
  for (const { canary } of pairs) canary.prepare();
  const steps = pairs.flatMap(({ canary }) => canary.steps);
  const asksPermission = pairs.some(({ canary }) => canary.trial.event === 'permission-request');
  const transcript = await host.play({ cwd: relay.repo, prompt: CANARY_PROMPT, steps, asksPermission });
  if (relay.failure) throw relay.failure;
  const didNothing = transcript.heard.length === 0 && pairs.every(({ rehearsal }) => rehearsal.starts === 0);
  if (didNothing || transcript.exitCode === null) throw new Refusal(`the session failed: ${lastWords(transcript)}`);
  return transcript;
}

/** Each hook's checks on one host. Throws a `Refusal` when nothing can be tried there. */
export async function checkHooks(host: HostProgram, job: Job): Promise<Map<Target, Check[]>> {
  const { root, targets, folder, progress } = job;
  const installed = readInstalled(root, host.driver.host);
  if (installed.length === 0) throw new Refusal('nothing is installed for it; run: hookc install');
  const relay = new Relay(join(folder, 'relay'), join(folder, 'repo'));
  prepareRepo(host, relay, job);
  const scratch = makeScratch();
  const checks = new Map(targets.map((target): [Target, Check[]] => [target, []]));
  const waiting = trialsFor(targets);
  const total = waiting.length;
  let played = 0;
  await relay.listen();
  try {
    while (waiting.length > 0) {
      progress(host.driver.host, total - waiting.length, total);
      const pairs = takeSession(waiting).map((trial) => ({
        canary: new Canary(trial, ++played, relay.repo),
        rehearsal: new Rehearsal(trial, scratch, installed),
      }));
      const transcript = await playSession(host, relay, pairs);
      for (const pair of pairs) {
        for (const target of pair.canary.trial.targets) {
          const check = assess(pair, target, transcript);
          const retry = check.status === 'skipped' && nextTry(pair.canary.trial);
          if (retry) waiting.push(retry);
          else checks.get(target)?.push(check);
        }
      }
    }
  } finally {
    relay.close();
  }
  return checks;
}
