import { readFileSync } from 'node:fs';
import type { Perform, Task } from '../engine/actions/task.ts';
import { pack, unpack } from '../engine/actions/transfer.ts';
import { writeLog } from '../engine/log.ts';
import { failureOf } from '../engine/results.ts';
import { ROLES } from '../model/runtime.ts';
import { childProcess, endTree } from '../support/programs.ts';
import { performerFor, type RuntimeHost } from './installed.ts';
import { ownEnvironment } from './scripts/pool.ts';
import { runHere } from './scripts/process.ts';

/** Time for a task that has run out of its own to say so. */
const GRACE_MS = 3000;

const v8 = (): typeof import('node:v8') => process.getBuiltinModule('node:v8');

/** Nobody waits for a `background` rule, so its failure goes to the log. */
export async function runBackground(task: Task, perform: Perform): Promise<boolean> {
  const { rule, event, call } = task;
  try {
    await perform(task);
    return true;
  } catch (error) {
    writeLog({ event, analysis: () => ({ commands: [] }), results: [failureOf(rule, error)] }, call);
    return false;
  }
}

/** Hands a task to a process that outlives this one and holds none of the host's pipes. */
export function startDetached(runtimeFile: string, task: Task): Promise<void> {
  const child = childProcess().spawn(process.execPath, [runtimeFile, ROLES.background], {
    env: ownEnvironment(task.call.env),
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.stdin.on('error', reject).end(v8().serialize(pack(task)), resolve);
  });
}

/** The life of that process. No parent watches it, so a thread ends it if a script never yields. */
export async function runDetached(hosts: RuntimeHost[]): Promise<never> {
  const task = unpack(v8().deserialize(readFileSync(0)));
  const exit = process.exit.bind(process);
  const end = `process.kill(${process.platform === 'win32' ? '' : '-'}${process.pid}, 'SIGKILL')`;
  const watchdog = `setTimeout(() => ${end}, ${task.timeoutMs + GRACE_MS})`;
  if (task.rule.action.kind === 'script')
    new (process.getBuiltinModule('node:worker_threads').Worker)(watchdog, { eval: true });
  const hasWorked = await runBackground(task, performerFor(hosts, runHere));
  if (!hasWorked) endTree(process);
  return exit(0);
}
