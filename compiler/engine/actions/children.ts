import type { ChildProcess } from 'node:child_process';
import { spawn, sync as spawnSync } from 'cross-spawn';
import type { CommandResult, RunOptions } from '../../sdk/script.ts';
import { Timeout } from '../watchdog.ts';

const KEPT_OUTPUT = 1024 * 1024;
/** After a program ends, how long to wait for output from children it left holding its pipes. */
const DRAIN_MS = 100;
const ON_WINDOWS = process.platform === 'win32';

const running = new Set<ChildProcess>();
let leadsGroup = false;

/** Keeps this process's children in its own group, so that whoever ends it ends them too. */
export function keepChildrenInGroup(): void {
  leadsGroup = true;
}

export function endTree({ pid }: ChildProcess): void {
  if (pid === undefined) return;
  try {
    if (ON_WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(leadsGroup ? pid : -pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}

export function endChildren(): void {
  for (const child of running) endTree(child);
}

/** Resolves with the exit code. Past the time limit it ends the child and all that the child started. */
export function supervise(child: ChildProcess, timeoutMs: number): Promise<number | null> {
  running.add(child);
  // A program is free not to read its stdin.
  child.stdin?.on('error', () => {});
  return new Promise<number | null>((resolve, reject) => {
    const timer = setTimeout(() => {
      endTree(child);
      reject(new Timeout(timeoutMs));
    }, timeoutMs);
    child.on('error', reject).on('close', resolve);
    child.on('exit', (code) => {
      clearTimeout(timer);
      setTimeout(resolve, DRAIN_MS, code);
    });
  }).finally(() => running.delete(child));
}

export async function runProgram(argv: string[], options: RunOptions, timeoutMs: number): Promise<CommandResult> {
  const [program, ...args] = argv;
  if (!program) throw new Error('the command is empty');
  const env = { ...process.env, ...options.env };
  const child = spawn(program, args, {
    cwd: options.cwd,
    env,
    detached: !ON_WINDOWS && !leadsGroup,
    windowsHide: true,
  });
  const result = { stdout: '', stderr: '', output: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.setEncoding('utf8').on('data', (text: string) => {
      result[stream] = (result[stream] + text).slice(-KEPT_OUTPUT);
      result.output = (result.output + text).slice(-KEPT_OUTPUT);
    });
  }
  const ended = supervise(child, timeoutMs);
  child.stdin?.end(options.input);
  try {
    const code = await ended;
    return { code, ...result };
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT';
    throw new Error(missing ? `${program} was not found` : `${program}: ${(error as Error).message}`);
  }
}
