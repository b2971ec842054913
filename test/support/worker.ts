// Starting Node and loading hookc takes longer than most commands and calls. So one long-lived process runs those
// whose start is not what a test is about. The CLI needs a process's directory and environment to itself.
import { execFileSync, spawn } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { readLine } from './lines.ts';

/** worker-main.ts, as build.ts bundles it. */
export const WORKER_FILE = resolve('.cache/test-worker.cjs');

let worker: { requests: number; responses: number } | undefined;

/** Named pipes, because Node cannot block on a child's own. The worker ends when they close. */
function start() {
  const folder = mkdtempSync(join(tmpdir(), 'hookc-worker-'));
  execFileSync('mkfifo', ['in', 'out'], { cwd: folder });
  const args = ['-c', 'exec 3<in 4>out; cd /; exec "$@"', 'sh', process.execPath, WORKER_FILE];
  spawn('/bin/sh', args, { cwd: folder, env: {}, stdio: ['ignore', 'ignore', 'inherit'] }).unref();
  const pipes = { requests: openSync(join(folder, 'in'), 'w'), responses: openSync(join(folder, 'out'), 'r') };
  rmSync(folder, { recursive: true });
  return pipes;
}

export function askWorker(request) {
  worker ??= start();
  writeFileSync(worker.requests, `${JSON.stringify(request)}\n`);
  const line = readLine(worker.responses);
  if (!line) {
    Object.values(worker).forEach(closeSync);
    worker = undefined;
    throw new Error(`the worker ended on ${request.args ?? request.event}; use Repo#hookcProcess or Repo#fire`);
  }
  const { failure, ...response } = JSON.parse(line);
  if (failure) throw new Error(failure);
  return response;
}
