import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { supervise } from './children.ts';
import type { Answer, Task } from './task.ts';

export type JobReport = { answers: Answer[] } | { error: string };

/** Runs a task in a process of its own, which can be ended whatever it is doing. `entry` is that process's arguments. */
export async function runIsolated(entry: string[], task: Task): Promise<Answer[]> {
  const child = spawn(process.execPath, entry, {
    stdio: ['pipe', 'ignore', 'ignore', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const chunks: Buffer[] = [];
  child.stdio[3]?.on('data', (chunk: Buffer) => chunks.push(chunk));
  const ended = supervise(child, task.timeoutMs);
  child.stdin?.end(serialize(task));
  const code = await ended;
  if (chunks.length === 0) throw new Error(`the script ended (exit ${code}) without a decision`);
  const report: JobReport = JSON.parse(Buffer.concat(chunks).toString());
  if ('error' in report) throw new Error(report.error);
  return report.answers;
}

/** Starts a task that outlives this process and holds none of the host's pipes. */
export function startDetached(entry: string[], task: Task): Promise<void> {
  const child = spawn(process.execPath, entry, {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject);
    child.stdin.on('error', reject).end(serialize(task), resolve);
  });
}

export const receiveTask = (): Task => deserialize(readFileSync(0));
