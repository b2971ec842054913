import { join } from 'node:path';
import type { Target } from '../bundle/targets.ts';
import { type Diagnostic, Refusal } from '../diagnostics/diagnostic.ts';
import type { Driver } from '../hosts/driver.ts';
import { DRIVERS } from '../hosts/drivers.ts';
import type { Host } from '../hosts/host.ts';
import { canDeny, type Mode } from '../runtime/plan.ts';
import { makeScratch } from '../support/scratch.ts';
import { versionIn } from '../support/text.ts';
import type { Check, Status } from './assess.ts';
import { HostProgram, lastWords } from './host-program.ts';
import { checkHooks, type Job, type Progress } from './sessions.ts';
import { isStale } from './stale.ts';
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

/** A hook passes only if a trial reached one of its rules. For a guard, that must be a trial that it stops. */
function resultOf(target: Target, checks: Check[], root: string): HookResult {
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
  if (isStale(target, root)) return result('failed', 'what is installed differs from its source; run: hookc install');
  if (checks.length === 0) return result('skipped', "verify does not run a host's own events and handlers");
  if (checks.some(({ status }) => status === 'failed')) return result('failed');
  const stopping = checks.filter(({ expected }) => isStopping(expected));
  const telling = stopping.length > 0 ? stopping : checks;
  if (telling.some(({ status, decisions }) => status === 'passed' && decisions.length > 0)) return result('passed');
  const detail = telling.find((check) => check.detail)?.detail;
  return result('skipped', detail ?? 'no trial reached its rules; add a test to its hook.yaml');
}

async function verifyHost(driver: Driver, job: Job): Promise<HostResult> {
  const host = new HostProgram(driver, join(job.folder, 'home'));
  const result = { host: driver.host, version: null, detail: '', hooks: [] };
  const answer = await host.command(['--version']).catch(() => undefined);
  if (!answer) return { ...result, status: 'skipped', detail: `${driver.program} is not on PATH` };
  if (answer.exitCode !== 0) return { ...result, status: 'failed', detail: `it does not start: ${lastWords(answer)}` };
  const version = versionIn(answer.output) ?? null;
  try {
    const hooks = [...(await checkHooks(host, job))].map(([target, checks]) => resultOf(target, checks, job.root));
    const status =
      (['failed', 'passed'] as const).find((one) => hooks.some((hook) => hook.status === one)) ?? 'skipped';
    return { ...result, version, status, hooks };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { ...result, version, status: 'failed', detail: error.message };
  }
}

/** Tries the hooks that are installed under `root` on each of their hosts, side by side. */
export async function verify(
  root: string,
  targets: Target[],
  progress: Progress,
  droppedBy: (host: Host) => Promise<Diagnostic | undefined>,
): Promise<HostResult[]> {
  // The caller removes it on exit, when the hosts have been ended.
  const scratch = makeScratch();
  const results = DRIVERS.flatMap((driver) => {
    const own = targets.filter(({ host }) => host.name === driver.host);
    const job = { root, targets: own, folder: join(scratch, driver.host), progress };
    return own[0] ? droppedBy(own[0].host).then((dropped) => verifyHost(driver, { ...job, dropped })) : [];
  });
  return Promise.all(results);
}
