import { join } from 'node:path';
import { type Target, targetsOn } from '../../build/bundle/targets.ts';
import { copiedAlone, readsEveryConfig } from '../../build/emit/destination.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { Refusal } from '../../model/diagnostic.ts';
import { canDeny, type Mode } from '../../model/policy.ts';
import { isFolder } from '../../support/probe.ts';
import { makeTemporary } from '../../support/scratch.ts';
import { versionIn } from '../../support/text.ts';
import type { Check, Status } from './assess.ts';
import { driftOn, type HostDrift } from './drift.ts';
import { HostProgram, lastWords } from './host-program.ts';
import { readInstalled } from './rehearsal.ts';
import { checkHooks, type Job, type Progress } from './sessions.ts';
import { isStopping } from './trials.ts';

export interface HookResult {
  hook: string;
  status: Status;
  /** Why it did not pass, where its checks do not say. */
  detail: string;
  checks: Check[];
  /** The rules that no trial reached. */
  untried: string[];
  /** The mode of each rule that could stop the agent. */
  guards: Record<string, Mode>;
}

export interface HostResult {
  host: string;
  version: string | null;
  status: Status;
  /** Why no hook could be tried. */
  detail: string;
  hooks: HookResult[];
}

/** What to verify in a repo. */
export interface Selection {
  root: string;
  hosts: Host[];
  /** Of every hook that is on, since they share installed files. */
  targets: Target[];
  /** The hooks to report on. Default: all, also those that are installed and no longer on. */
  names?: string[];
}

const UPDATE = 'run: hookc install, or replace the copy from dist/';

/** A hook passes only if a trial reached one of its rules. For a guard, that must be a trial that it stops. */
function resultOf(target: Target, checks: Check[], drift: HostDrift): HookResult {
  const tried = checks.flatMap((check) => (check.status === 'skipped' ? [] : check.rules));
  const untried = [...new Set(target.rules.map(({ id }) => id))].filter((id) => !tried.includes(id));
  const guards = Object.fromEntries(target.rules.filter(canDeny).map(({ id, mode }) => [id, mode]));
  const hook = target.hook.name;
  const result = (status: Status, detail = ''): HookResult => ({ hook, status, detail, checks, untried, guards });
  if (drift.hooks.includes(hook)) return result('failed', `what is installed differs from its source; ${UPDATE}`);
  if (checks.some(({ status }) => status === 'failed')) return result('failed');
  if (drift.shared) return result('failed', `${drift.shared} differs from the hooks' source; ${UPDATE}`);
  if (checks.length === 0) return result('skipped', "verify does not run a host's own events and handlers");
  const stopping = checks.filter(({ expected }) => isStopping(expected));
  const telling = stopping.length > 0 ? stopping : checks;
  if (telling.some(({ status, decisions }) => status === 'passed' && decisions.length > 0)) return result('passed');
  const detail = telling.find((check) => check.detail)?.detail;
  return result('skipped', detail ?? 'no trial reached its rules; add a test to its hook.yaml');
}

/** The result of each hook on one host. Throws a `Refusal` when nothing can be tried there. */
async function verifyHooks(program: HostProgram, job: Job, { targets, names }: Selection): Promise<HookResult[]> {
  const checked = job.targets.length > 0 ? await checkHooks(program, job) : [];
  const drift = driftOn(job.host, targetsOn(job.host, targets), job.root);
  const removed = names ? [] : drift.hooks.filter((name) => !job.targets.some(({ hook }) => hook.name === name));
  const detail = `it is installed but no longer on; ${UPDATE}`;
  return [
    ...[...checked].map(([target, checks]) => resultOf(target, checks, drift)),
    ...removed.map((hook): HookResult => ({ hook, status: 'failed', detail, checks: [], untried: [], guards: {} })),
  ];
}

async function verifyHost(job: Job, selection: Selection): Promise<HostResult> {
  const { host, root, targets, folder } = job;
  const result = (
    status: Status,
    detail: string,
    version: string | null = null,
    hooks: HookResult[] = [],
  ): HostResult => ({ host: host.name, version, detail, hooks, status });
  const driver = (await host.driver?.())?.driver;
  // The relay stands in for command hooks only.
  if (!driver || host.delivery === 'in-process') return result('skipped', `verify cannot drive ${host.title}`);
  const program = new HostProgram(driver, join(folder, 'home'));
  const answer = await program.command(['--version']).catch(() => undefined);
  if (!answer) return result('skipped', `${driver.program} is not on PATH`);
  if (answer.exitCode !== 0) return result('failed', `it does not start: ${lastWords(answer)}`);
  const version = versionIn(answer.output);
  if (readsEveryConfig(host) && targets.some((target) => isFolder(join(root, copiedAlone(target).runtime))))
    return result('skipped', 'its hooks are separate copies from dist/, which verify cannot play', version);
  try {
    const hooks = await verifyHooks(program, job, selection);
    const status = (['failed', 'passed'] as const).find((one) => hooks.some((hook) => hook.status === one));
    return result(status ?? 'skipped', '', version, hooks);
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return result('failed', error.message, version);
  }
}

/** Tries the hooks that are installed in a repo on each of their hosts, side by side. */
export function verify(selection: Selection, progress: Progress): Promise<HostResult[]> {
  // The caller removes it on exit, when the hosts have been ended.
  // It is not in the user's home, since hosts read settings from the folders above their own.
  const scratch = makeTemporary();
  const { root, hosts, names } = selection;
  const results = hosts.flatMap((host) => {
    const targets = targetsOn(host, selection.targets).filter(({ hook }) => names?.includes(hook.name) ?? true);
    const hasLeftovers = !names && readInstalled(root, host).length > 0;
    if (targets.length === 0 && !hasLeftovers) return [];
    return verifyHost({ host, root, targets, folder: join(scratch, host.name), progress }, selection);
  });
  return Promise.all(results);
}
