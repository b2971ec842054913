import { join, sep } from 'node:path';
import type { Target } from '../../build/bundle/targets.ts';
import { readsEveryConfig, repoRuntimeFolder } from '../../build/emit/destination.ts';
import { loadDrivers } from '../../hosts/index.ts';
import type { ConfigFile } from '../../hosts/kit/config/file.ts';
import { doctorOf, type Site } from '../../hosts/kit/doctor.ts';
import { type Host, homeOf } from '../../hosts/kit/host.ts';
import { type Diagnostic, errorsAmong, Refusal } from '../../model/diagnostic.ts';
import { makeScratch, writeFiles } from '../../support/scratch.ts';
import { scriptText } from '../../support/source.ts';
import { emptyRepository } from '../../testing/stage.ts';
import { siteAt } from '../doctor/site.ts';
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
  host: Host;
  /** The user's repo, which is only read. */
  root: string;
  /** The host's, of the hooks to report on. */
  targets: Target[];
  /** For the host's own home and repo. */
  folder: string;
  progress: Progress;
}

/** Why a host would ignore one of the repo's own configs. The scratch copy lacks most settings, and cannot show that. */
async function droppedConfig(host: Host, site: Site): Promise<Diagnostic | undefined> {
  // Where every file is a config of its own, the loss of another does not matter.
  const matters = ({ path }: ConfigFile): boolean =>
    [site.root, site.mainTop].some((root) => path.startsWith(join(root, host.folder) + sep)) &&
    (!readsEveryConfig(host) || scriptText(path).includes(repoRuntimeFolder(host)));
  const { configs } = (await doctorOf(host)).examine({ ...site, home: homeOf(host), isUsed: false });
  const dropped = configs.filter((config) => config.isDropped && matters(config));
  // The limit on size is doctor's, not the host's.
  return errorsAmong(dropped.flatMap(({ findings }) => findings)).find(({ code }) => code !== 'file-too-large');
}

async function prepareRepo(program: HostProgram, relay: Relay, { host, root }: Job): Promise<void> {
  const { files, rejected } = planHostRepo(root, relay.redirect, await loadDrivers());
  const rejection = rejected.get(host.name) ?? (await droppedConfig(host, siteAt(root)));
  if (rejection) throw new Refusal(`${rejection.file}:${rejection.line}: ${rejection.message}; ${rejection.fix}`);
  writeFiles(relay.repo, [...emptyRepository([]), ...[...files].map(([path, content]) => ({ path, content }))]);
  program.driver.trust(program.home, relay.repo);
}

async function playSession(program: HostProgram, relay: Relay, pairs: Pair[]): Promise<Transcript> {
  relay.playing = pairs;
  for (const { canary } of pairs) canary.prepare();
  const steps = pairs.flatMap(({ canary }) => canary.steps);
  const asksPermission = pairs.some(({ canary }) => canary.trial.event === 'permission-request');
  const transcript = await program.play({ cwd: relay.repo, prompt: CANARY_PROMPT, steps, asksPermission });
  if (relay.failure) throw relay.failure;
  const didNothing = transcript.heard.length === 0 && pairs.every(({ rehearsal }) => rehearsal.starts === 0);
  if (didNothing || transcript.exitCode === null) throw new Refusal(`the session failed: ${lastWords(transcript)}`);
  return transcript;
}

/** Each hook's checks on one host. Throws a `Refusal` when nothing can be tried there. */
export async function checkHooks(program: HostProgram, job: Job): Promise<Map<Target, Check[]>> {
  const { host, root, targets, folder, progress } = job;
  const installed = readInstalled(root, host);
  if (installed.length === 0) throw new Refusal('nothing is installed for it; run: hookc install');
  const relay = new Relay(join(folder, 'relay'), join(folder, 'repo'));
  await prepareRepo(program, relay, job);
  const scratch = makeScratch();
  const checks = new Map(targets.map((target): [Target, Check[]] => [target, []]));
  const waiting = trialsFor(targets);
  const total = waiting.length;
  let played = 0;
  await relay.listen();
  try {
    while (waiting.length > 0) {
      progress(host.name, total - waiting.length, total);
      const pairs = takeSession(waiting).map((trial) => ({
        canary: new Canary(trial, ++played, relay.repo),
        rehearsal: new Rehearsal(trial, scratch, installed),
      }));
      const transcript = await playSession(program, relay, pairs);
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
