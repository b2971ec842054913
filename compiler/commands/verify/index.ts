import { join } from 'node:path';
import { type Target, targetsOn } from '../../build/bundle/targets.ts';
import { copiedAlone } from '../../build/emit/destination.ts';
import { DRIVERS } from '../../hosts/drivers.ts';
import type { Driver } from '../../hosts/kit/driver.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { type Diagnostic, Refusal } from '../../model/diagnostic.ts';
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

const removedHook = (hook: string): HookResult => ({
  hook,
  status: 'failed',
  detail: `it is installed but no longer on; ${UPDATE}`,
  checks: [],
  untried: [],
  guards: {},
});

/** A hook passes only if a trial reached one of its rules. For a guard, that must be a trial that it stops. */
function resultOf(target: Target, checks: Check[], drift: HostDrift): HookResult {
  const tried = checks.flatMap((check) => (check.status === 'skipped' ? [] : check.rules));
  const untried = [...new Set(target.rules.map(({ id }) => id))].filter((id) => !tried.includes(id));
  const guards = Object.fromEntries(target.rules.filter(canDeny).map(({ id, mode }) => [id, mode]));
  const result = (status: Status, detail = ''): HookResult => ({
    hook: target.hook.name,
    status,
    detail,
    checks,
    untried,
    guards,
  });
  if (drift.hooks.includes(target.hook.name))
    return result('failed', `what is installed differs from its source; ${UPDATE}`);
  if (checks.some(({ status }) => status === 'failed')) return result('failed');
  if (drift.shared) return result('failed', `${drift.shared} differs from the hooks' source; ${UPDATE}`);
  if (checks.length === 0) return result('skipped', "verify does not run a host's own events and handlers");
  const stopping = checks.filter(({ expected }) => isStopping(expected));
  const telling = stopping.length > 0 ? stopping : checks;
  if (telling.some(({ status, decisions }) => status === 'passed' && decisions.length > 0)) return result('passed');
  const detail = telling.find((check) => check.detail)?.detail;
  return result('skipped', detail ?? 'no trial reached its rules; add a test to its hook.yaml');
}

async function verifyHost(driver: Driver, job: Job, own: Host, { targets, names }: Selection): Promise<HostResult> {
  const host = new HostProgram(driver, join(job.folder, 'home'));
  const result = { host: driver.host, version: null, detail: '', hooks: [] };
  const answer = await host.command(['--version']).catch(() => undefined);
  if (!answer) return { ...result, status: 'skipped', detail: `${driver.program} is not on PATH` };
  if (answer.exitCode !== 0) return { ...result, status: 'failed', detail: `it does not start: ${lastWords(answer)}` };
  const version = versionIn(answer.output) ?? null;
  try {
    if (job.targets.some((target) => !own.layout.sharedConfig && isFolder(join(job.root, copiedAlone(target).runtime))))
      return {
        ...result,
        version,
        status: 'skipped',
        detail: 'its hooks are separate copies from dist/, which verify cannot play',
      };
    const checked = job.targets.length > 0 ? await checkHooks(host, job) : [];
    const drift = driftOn(own, targetsOn(own, targets), job.root);
    const removed = names ? [] : drift.hooks.filter((name) => !job.targets.some(({ hook }) => hook.name === name));
    const hooks = [
      ...[...checked].map(([target, checks]) => resultOf(target, checks, drift)),
      ...removed.map(removedHook),
    ];
    const status =
      (['failed', 'passed'] as const).find((one) => hooks.some((hook) => hook.status === one)) ?? 'skipped';
    return { ...result, version, status, hooks };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...result, version, status: 'failed', detail: error.message };
  }
}

/** Tries the hooks that are installed in a repo on each of their hosts, side by side. */
export async function verify(
  selection: Selection,
  progress: Progress,
  droppedBy: (host: Host) => Promise<Diagnostic | undefined>,
): Promise<HostResult[]> {
  // The caller removes it on exit, when the hosts have been ended.
  // It is not in the user's home, since hosts read settings from the folders above their own.
  const scratch = makeTemporary();
  const { root, hosts, names } = selection;
  const results = DRIVERS.flatMap((driver) => {
    const host = hosts.find(({ name }) => name === driver.host);
    if (!host) return [];
    const targets = targetsOn(host, selection.targets).filter(({ hook }) => names?.includes(hook.name) ?? true);
    const hasLeftovers = !names && readInstalled(root, host.name).length > 0;
    if (targets.length === 0 && !hasLeftovers) return [];
    const job = { root, targets, folder: join(scratch, host.name), progress };
    return droppedBy(host).then((dropped) => verifyHost(driver, { ...job, dropped }, host, selection));
  });
  return Promise.all(results);
}
