import { tell } from '../../model/decisions.ts';
import { ENTRY_FILE, protocolFile, SHELL_FILE } from '../../model/policy.ts';
import { spendRound } from '../rounds.ts';
import type { AnalyseShell } from '../shell/analysis.ts';
import { callScript, contextFor } from './script.ts';
import type { Answer, Protocol, Services, Task } from './task.ts';

/** The generated folder that this process was started from. */
export interface Runtime {
  folder: string;
  host: string;
  /** Loads one of the runtime's own files. */
  load(file: string): unknown;
  /** Loads a hook's bundled script. */
  require(path: string): unknown;
}

export const ISOLATED_JOB = '--isolated';
export const DETACHED_JOB = '--detached';

const NEEDS_OPT_IN =
  "Skipped, because it would run this repository's own code. If you trust the repository, run: git config hookc.trusted true";

/** Carries out actions for real. What starts processes is imported on demand, since most calls start none. */
export class Performer implements Services {
  readonly spendRound = spendRound;
  private readonly runtime: Runtime;
  private children?: typeof import('./children.ts');

  constructor(runtime: Runtime) {
    this.runtime = runtime;
  }

  readonly analyseShell: AnalyseShell = (...args) =>
    (this.runtime.load(SHELL_FILE) as { analyseShell: AnalyseShell }).analyseShell(...args);

  async perform(task: Task): Promise<Answer[]> {
    const { action, needsOptIn } = task.rule;
    if (action.kind === 'script' && !action.isolated && !needsOptIn) return this.callScript(task, action.file);
    this.children = await import('./children.ts');
    const { isOptedIn, performCommand, performProtocol } = await import('./command.ts');
    if (needsOptIn && !(await isOptedIn(task.event.root, task.timeoutMs))) return [tell(NEEDS_OPT_IN)];
    if (action.kind === 'script') return (await import('./job.ts')).runIsolated(this.entry(ISOLATED_JOB), task);
    if (action.kind !== 'protocol') return 'argv' in action ? performCommand(action, task) : [];
    const { protocol } = this.runtime.load(protocolFile(action.protocol)) as { protocol: Protocol };
    return performProtocol(action, task, protocol);
  }

  callScript(task: Task, file: string): Promise<Answer[]> {
    return callScript(
      task,
      () => this.runtime.require(`${task.hookFolder}/${file}`),
      contextFor(task, this.analyseShell),
    );
  }

  /** A script that cannot wait on anything finishes sooner than a process would start. A test waits for any. */
  async observe(task: Task): Promise<void> {
    const { action } = task.rule;
    const waits = process.env.HOOKC_BACKGROUND === 'wait';
    if (waits || (action.kind === 'script' && !action.isolated)) await this.perform(task);
    else await (await import('./job.ts')).startDetached(this.entry(DETACHED_JOB), task);
  }

  endChildren(): void {
    this.children?.endChildren();
  }

  private entry(job: string): string[] {
    return [`${this.runtime.folder}/${ENTRY_FILE}`, this.runtime.host, job];
  }
}
