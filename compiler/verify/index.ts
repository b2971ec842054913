import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Target } from '../bundle/targets.ts';
import { Refusal } from '../diagnostics/diagnostic.ts';
import type { Driver } from '../hosts/driver.ts';
import { DRIVERS } from '../hosts/drivers.ts';
import { assess, type Check, type Status } from './assess.ts';
import { CANARY_PROMPT, Canary } from './canary.ts';
import { type Ended, Host } from './host.ts';
import { Rehearsal } from './rehearsal.ts';
import { Relay } from './relay.ts';
import { makeRepo, planStage, writeFileIn } from './stage.ts';
import { inSessions, trialsFor } from './trials.ts';

export interface HookResult {
  hook: string;
  status: Status;
  /** Why it was skipped. */
  detail: string;
  checks: Check[];
}

export interface HostResult {
  host: string;
  version: string | null;
  status: Status;
  /** Why no hook could be tried. */
  detail: string;
  hooks: HookResult[];
}

/** Called as each of a host's sessions starts. */
export type Progress = (host: string, session: number, sessions: number) => void;

interface Job {
  /** The user's repo, which is only read. */
  root: string;
  /** All for one host. */
  targets: Target[];
  folder: string;
  progress: Progress;
}

const lastWords = ({ output, exitCode }: Ended): string =>
  output.trim().split('\n').slice(-3).join(' ').slice(-400) || `it ended with ${exitCode ?? 'a timeout'}`;

/** A hook passes only if some trial reached one of its rules. */
function resultOf({ hook }: Target, checks: Check[]): HookResult {
  const result = { hook: hook.name, checks, detail: '' };
  if (checks.some(({ status }) => status === 'failed')) return { ...result, status: 'failed' };
  if (checks.some(({ status, decisions }) => status === 'passed' && decisions.length > 0))
    return { ...result, status: 'passed' };
  const otherwise =
    checks.length > 0
      ? 'no trial reached its rules; add a test to its hook.yaml'
      : "verify does not run a host's own events and handlers";
  return { ...result, status: 'skipped', detail: checks.find(({ detail }) => detail)?.detail ?? otherwise };
}

/** Throws a `Refusal` when nothing can be tried on this host. */
async function tryHooks(host: Host, { root, targets, folder, progress }: Job): Promise<HookResult[]> {
  const repo = join(folder, 'stage');
  const relay = new Relay(join(folder, 'relay'), { repo, home: host.home });
  const { files, rejected } = planStage(root, relay.redirect);
  const rejection = rejected.get(host.driver.host);
  if (rejection) throw new Refusal(`${rejection.file}:${rejection.line}: ${rejection.message}; ${rejection.fix}`);
  makeRepo(repo);
  for (const [file, text] of files) writeFileIn(join(repo, file), text);
  host.driver.trust(host.home, repo);

  const sessions = inSessions(
    trialsFor(targets).map((trial, id) => ({
      trial,
      canary: new Canary(trial, id, repo),
      rehearsal: new Rehearsal(trial, join(folder, `trial-${id}`), root),
    })),
  );
  const checks = new Map(targets.map((target): [Target, Check[]] => [target, []]));
  await relay.listen();
  try {
    for (const [index, pairs] of sessions.entries()) {
      progress(host.driver.host, index + 1, sessions.length);
      relay.playing = pairs;
      for (const { canary } of pairs) canary.prepare();
      const steps = pairs.flatMap(({ canary }) => canary.steps);
      const asksPermission = pairs[0]?.trial.event === 'permission-request';
      const transcript = await host.play({ cwd: repo, prompt: CANARY_PROMPT, steps, asksPermission });
      if (relay.failure) throw relay.failure;
      const didNothing =
        transcript.heard.length === 0 && pairs.every(({ rehearsal }) => rehearsal.started.length === 0);
      if (didNothing || transcript.exitCode === null) throw new Refusal(`the session failed: ${lastWords(transcript)}`);
      for (const pair of pairs) {
        for (const target of pair.trial.targets) checks.get(target)?.push(assess(pair, target, transcript));
      }
    }
  } finally {
    relay.close();
  }
  return [...checks].map(([target, own]) => resultOf(target, own));
}

async function verifyHost(driver: Driver, job: Job): Promise<HostResult> {
  const host = new Host(driver, join(job.folder, 'home'));
  const result = { host: driver.host, version: null, detail: '', hooks: [] };
  const answer = await host.command(['--version']).catch(() => undefined);
  if (!answer) return { ...result, status: 'skipped', detail: `${driver.program} is not on PATH` };
  if (answer.exitCode !== 0) return { ...result, status: 'failed', detail: `it does not start: ${lastWords(answer)}` };
  const version = answer.output.match(/\d+\.\d+\.\d+/)?.[0] ?? null;
  try {
    const hooks = await tryHooks(host, job);
    const status =
      (['failed', 'passed'] as const).find((one) => hooks.some((hook) => hook.status === one)) ?? 'skipped';
    return { ...result, version, status, hooks };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...result, version, status: 'failed', detail: error.message };
  }
}

/** Tries the hooks that are installed under `root` on each of their hosts, side by side. */
export async function verify(root: string, targets: Target[], progress: Progress): Promise<HostResult[]> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'hookc-')));
  // On exit, so that it also happens after an interrupt, and after the hosts have been ended.
  process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));
  const results = DRIVERS.flatMap((driver) => {
    const own = targets.filter(({ host }) => host.name === driver.host);
    return own.length > 0
      ? verifyHost(driver, { root, targets: own, folder: join(scratch, driver.host), progress })
      : [];
  });
  return Promise.all(results);
}
