import type { ChildProcess } from 'node:child_process';
import type { CommandResult } from '../model/program.ts';
import { ON_WINDOWS } from './probe.ts';
import type { Environment } from './state.ts';

const KEPT_OUTPUT = 1024 * 1024;
/** After a program ends, how long to wait for output from children it left holding its pipes. */
const DRAIN_MS = 100;

export class Timeout extends Error {
  constructor(ms: number) {
    super(`timed out after ${Math.round(ms / 100) / 10} s`);
  }
}

/** Loaded on demand: most calls start no program, and loading it costs milliseconds. */
export const childProcess = (): typeof import('node:child_process') => process.getBuiltinModule('node:child_process');

/** Options under which `endTree` reaches all that a child starts. */
export const OWN_GROUP = { detached: !ON_WINDOWS, windowsHide: true };

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function endTree({ pid }: Pick<ChildProcess, 'pid'>): void {
  if (pid === undefined) return;
  if (ON_WINDOWS) childProcess().spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
  for (const target of ON_WINDOWS ? [] : [-pid, pid]) {
    try {
      process.kill(target, 'SIGKILL');
      return;
    } catch {
      // It leads no group, or has ended.
    }
  }
}

/** Settles as `work` does. Past the time limit, or on the signal, it ends the child's tree and rejects. */
export function limited<T>(work: Promise<T>, child: ChildProcess, timeoutMs: number, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (reason: unknown): void => {
      release();
      endTree(child);
      reject(reason);
    };
    const abort = (): void => stop(signal?.reason);
    const timer = setTimeout(() => stop(new Timeout(timeoutMs)), timeoutMs);
    const release = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', abort);
    };
    signal?.addEventListener('abort', abort);
    work.finally(release).then(resolve, reject);
    if (signal?.aborted) abort();
  });
}

/** Resolves with the exit code. */
export function supervise(child: ChildProcess, timeoutMs: number, signal?: AbortSignal): Promise<number | null> {
  // A program is free not to read its stdin.
  child.stdin?.on('error', () => {});
  const ended = new Promise<number | null>((resolve, reject) => {
    child.on('error', reject).on('close', resolve);
    child.on('exit', (code) => setTimeout(resolve, DRAIN_MS, code).unref());
  });
  return limited(ended, child, timeoutMs, signal);
}

export interface ProgramOptions {
  cwd: string;
  env: Environment;
  timeoutMs: number;
  input?: string;
  signal?: AbortSignal;
  /** Keeps the program in this process's group, so that whoever ends this process ends it too. */
  inOwnGroup?: false;
}

export async function runProgram([program, ...args]: string[], options: ProgramOptions): Promise<CommandResult> {
  if (!program) throw new Error('the command is empty');
  const { cwd, env, timeoutMs, input, signal, inOwnGroup = OWN_GROUP.detached } = options;
  const { default: spawn } = await import('cross-spawn');
  const child = spawn(program, args, { cwd, env, ...OWN_GROUP, detached: inOwnGroup });
  const result = { stdout: '', stderr: '', output: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      result[stream] = (result[stream] + text).slice(-KEPT_OUTPUT);
      result.output = (result.output + text).slice(-KEPT_OUTPUT);
    });
  }
  const ended = supervise(child, timeoutMs, signal);
  child.stdin?.end(input);
  try {
    return { code: await ended, ...result };
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Error(missing ? `${program} was not found` : `${program}: ${(error as Error).message}`);
  } finally {
    // A child that it left behind must not keep this process's handles open.
    for (const stream of child.stdio) stream?.destroy();
  }
}
