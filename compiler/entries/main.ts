import { readFileSync } from 'node:fs';
import { DETACHED_JOB, ISOLATED_JOB, Performer, type Runtime } from '../engine/actions/performer.ts';
import type { Task } from '../engine/actions/task.ts';
import { dispatch } from '../engine/dispatch.ts';
import { failureOf } from '../engine/findings.ts';
import { record } from '../engine/log.ts';
import type { Codec } from '../model/codec.ts';
import { type Plan, planFile, type ScriptAction } from '../model/policy.ts';
import { messageOf } from '../model/values.ts';
import { HEAD_FLAG, readPayload, writeFully } from './stdio.ts';

/** Stdout and the exit code belong to the dispatcher; a script that reaches for them must not change the answer. */
function shieldProcess(): void {
  Object.defineProperty(process, 'stdout', { get: () => process.stderr });
  process.exit = (code): never => {
    throw new Error(`the script called process.exit(${code ?? ''}); return a decision instead`);
  };
}

const recordFailure =
  (task: Task, { analyseShell }: Performer) =>
  (error: unknown) =>
    record(failureOf(task.rule, error), task.event, analyseShell);

async function answerHost(codec: Codec, runtime: Runtime, performer: Performer, args: string[]): Promise<void> {
  const { folder } = runtime;
  const plan: Plan = JSON.parse(readFileSync(`${folder}/${planFile(codec.host, args[0] ?? '')}`, 'utf8'));
  const payload = await readPayload(args.includes(HEAD_FLAG));
  const { stdout, findings, firing, observers } = await dispatch({ plan, codec, services: performer, folder }, payload);
  writeFully(1, stdout);
  // From here on a failure must not reach the launcher, which would add a second reply.
  try {
    for (const finding of findings)
      record(finding, firing.eventFor(finding.rule) ?? firing.base, performer.analyseShell);
    for (const task of observers()) {
      record({ rule: task.rule, said: 'none', counts: 'none', text: '' }, task.event, performer.analyseShell);
      await performer.observe(task).catch(recordFailure(task, performer));
    }
  } catch {
    // The reply is out.
  }
}

async function serveIsolated(performer: Performer): Promise<void> {
  const task = (await import('../engine/actions/job.ts')).receiveTask();
  (await import('../engine/actions/children.ts')).keepChildrenInGroup();
  const crash = new Promise<never>((_, reject) => process.on('uncaughtException', reject));
  // The parent keeps the time, since only it can end everything that the script started.
  const patient = { ...task, timeoutMs: task.timeoutMs * 2 };
  const report = await Promise.race([
    performer.callScript(patient, (task.rule.action as ScriptAction).file),
    crash,
  ]).then(
    (answers) => ({ answers }),
    (error: unknown) => ({ error: messageOf(error) }),
  );
  writeFully(3, JSON.stringify(report));
}

async function serveDetached(performer: Performer): Promise<void> {
  const task = (await import('../engine/actions/job.ts')).receiveTask();
  await performer.perform(task).catch(recordFailure(task, performer));
}

/** The life of one hook process. It rejects only when no reply was written. */
export async function main(codec: Codec, runtime: Runtime, args: string[]): Promise<void> {
  const performer = new Performer(runtime);
  shieldProcess();
  // What an in-process script leaves behind after it has answered is not worth another hook's decision.
  process.on('uncaughtException', () => {});
  try {
    if (args[0] === ISOLATED_JOB) await serveIsolated(performer);
    else if (args[0] === DETACHED_JOB) await serveDetached(performer);
    else await answerHost(codec, runtime, performer, args);
  } finally {
    performer.endChildren();
  }
}
