import type { ChildProcess } from 'node:child_process';
import type { Perform, Task } from '../../engine/actions/task.ts';
import { pack } from '../../engine/actions/transfer.ts';
import type { AnyDecision } from '../../model/decisions.ts';
import { ROLES } from '../../model/runtime.ts';
import { childProcess, limited, OWN_GROUP } from '../../support/programs.ts';
import type { Environment } from '../../support/state.ts';

/** What a script's process sends: `started`, and then this. */
export interface Report {
  result: { decisions: AnyDecision[] } | { error: string };
  printed: string;
  /** The script left something behind that the next one would meet, so the process ends. */
  spent: boolean;
}

interface Worker {
  child: ChildProcess;
  /** The variables that Node read when it started. */
  settings: string;
  retire?: NodeJS.Timeout;
}

/** About what a new process costs, so it is worth waiting this long for a busy one. */
const WAIT_MS = 30;
const START_MS = { fresh: 30_000, idle: 1000 };
const IDLE_MS = { first: 300_000, further: 5000 };
const READ_AT_START = /^(?:NODE_(?!OPTIONS)|LANG|LC_|SSL_|OPENSSL_)|_PROXY$/i;

/** For hookc's own Node processes, which a `--require` or a heap limit meant for the user's programs could break. */
export const ownEnvironment = ({ NODE_OPTIONS: _, ...env }: Environment): Environment => env;

function nextMessage<Message>(child: ChildProcess): Promise<Message> {
  return new Promise((resolve, reject) => {
    const settle = (finish: () => void): void => {
      child.off('message', onMessage).off('exit', onExit).off('error', onError);
      finish();
    };
    const onMessage = (message: unknown): void => settle(() => resolve(message as Message));
    const onError = (error: Error): void => settle(() => reject(error));
    const onExit = (code: number | null, signal: string | null): void =>
      onError(new Error(`the script ended (${signal ?? `exit ${code}`}) without a decision`));
    child.on('message', onMessage).on('exit', onExit).on('error', onError);
  });
}

/**
 * Runs scripts in processes of their own, one at a time in each, so that a script which hangs, crashes or exhausts
 * its heap takes no other rule's decision with it. A process that is left clean serves the next script.
 */
export class ScriptPool {
  private readonly runtimeFile: string;
  private readonly idle: Worker[] = [];
  private readonly waiting: (() => void)[] = [];
  private busy = 0;

  constructor(runtimeFile: string) {
    this.runtimeFile = runtimeFile;
  }

  readonly run: Perform = async (task) => {
    if (this.busy > 0 && this.idle.length === 0) await this.nextRelease();
    const settings = JSON.stringify(Object.entries(task.call.env).filter(([name]) => READ_AT_START.test(name)));
    this.busy++;
    try {
      const idle = this.take(settings);
      // An idle process may have been killed or stopped since its last script.
      const started = idle && (await this.start(idle, task, START_MS.idle).catch(() => undefined));
      const { worker, report } = started ?? (await this.start(this.spawn(task, settings), task, START_MS.fresh));
      const { result, printed, spent } = await limited(report, worker.child, task.timeoutMs, task.call.signal);
      if (!spent) this.release(worker);
      if (printed) task.call.print?.(printed);
      if ('error' in result) throw new Error(result.error);
      return result.decisions;
    } finally {
      this.busy--;
      this.waiting.shift()?.();
    }
  };

  private nextRelease(): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.waiting.shift()?.(), WAIT_MS);
      this.waiting.push(() => {
        clearTimeout(timer);
        resolve();
      });
    });
  }

  private spawn({ call }: Task, settings: string): Worker {
    const child = childProcess().spawn(process.execPath, [this.runtimeFile, ROLES.scripts], {
      ...OWN_GROUP,
      env: ownEnvironment(call.env),
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    });
    // Only a running script's timer keeps this process alive. The child ends when it does.
    child.on('error', () => {}).unref();
    child.channel?.unref();
    return { child, settings };
  }

  /** Resolves once the process has taken the task, so that its start does not count against the script's timeout. */
  private async start(
    worker: Worker,
    task: Task,
    timeoutMs: number,
  ): Promise<{ worker: Worker; report: Promise<Report> }> {
    const { child } = worker;
    const started = nextMessage(child);
    const report = new Promise<Report>((resolve) => child.once('message', () => resolve(nextMessage(child))));
    report.catch(() => {});
    child.send(pack(task));
    await limited(started, child, timeoutMs, task.call.signal);
    return { worker, report };
  }

  private take(settings: string): Worker | undefined {
    const index = this.idle.findLastIndex((worker) => worker.settings === settings);
    const [worker] = index < 0 ? [] : this.idle.splice(index, 1);
    clearTimeout(worker?.retire);
    return worker;
  }

  private release(worker: Worker): void {
    const retire = (): void => {
      this.idle.splice(this.idle.indexOf(worker), 1);
      worker.child.kill('SIGKILL');
    };
    worker.retire = setTimeout(retire, this.idle.length === 0 ? IDLE_MS.first : IDLE_MS.further).unref();
    this.idle.push(worker);
  }
}
