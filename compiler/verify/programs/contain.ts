// Loaded ahead of the hooks under `hookc verify`: they start no program, open no connection and signal no process.
// Node's permission model confines their writes. This guards against accidents, not against hostile code.
import childProcess, { ChildProcess } from 'node:child_process';
import dgram from 'node:dgram';
import { appendFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { basename } from 'node:path';
import { DETACHED_JOB, ISOLATED_JOB } from '../../runtime/actions/performer.ts';
import type { Withheld } from '../rehearsal.ts';

interface Start {
  file: string;
  /** With the program's name first. */
  args: string[];
}

type Encoded = { encoding?: BufferEncoding };

const { HOOKC_VERIFY_WITHHELD: withheldFile = '', HOOKC_VERIFY_EXIT: exitCode = '0' } = process.env;
const ownChildren = new Set<number | undefined>();

function note(what: string): void {
  const isIsolated = process.argv.includes(ISOLATED_JOB);
  const script = Object.keys(require.cache).find((path) => isIsolated && path.endsWith('.script.cjs'));
  appendFileSync(withheldFile, `${JSON.stringify({ what, script } satisfies Withheld)}\n`);
}

function refuse(what: string): never {
  note(what);
  throw new Error(`hookc verify withholds ${what}`);
}

/** The arguments of `sh` that end as the test expects the real program to. */
function standIn(program: string): string[] {
  note(basename(program.split(/\s/)[0] ?? ''));
  return ['-c', `echo 'A stand-in from hookc verify.' >&${exitCode === '0' ? 1 : 2}; exit ${exitCode}`];
}

function substitute({ file, args: [, ...args] }: Start): string[] {
  const job = file === process.execPath && args[0] === process.argv[1] && args[2];
  if (job === ISOLATED_JOB) return [file, ...process.execArgv, ...args];
  return ['/bin/sh', ...(job === DETACHED_JOB ? ['-c', 'cat >/dev/null'] : standIn(file))];
}

// Every asynchronous start goes through this method.
const children = ChildProcess.prototype as ChildProcess & { spawn(start: Start): unknown };
const { spawn } = children;
children.spawn = function (start) {
  const args = substitute(start);
  const result = spawn.call(this, { ...start, file: args[0] ?? '', args });
  ownChildren.add(this.pid);
  return result;
};

const standInFor =
  (run: (file: string, args: string[], options: Encoded) => unknown) =>
  (program: string, ...rest: (Encoded | undefined)[]): unknown =>
    run('/bin/sh', standIn(program), { encoding: rest.at(-1)?.encoding });
Object.assign(childProcess, {
  spawnSync: standInFor(childProcess.spawnSync),
  execFileSync: standInFor(childProcess.execFileSync),
  execSync: standInFor(childProcess.execFileSync),
});

const kill = process.kill.bind(process);
process.kill = (pid, signal) => (ownChildren.has(Math.abs(pid)) ? kill(pid, signal) : refuse('a signal'));
Object.assign(process, { execve: refuse });
Socket.prototype.connect = () => refuse('the network');
dgram.Socket.prototype.bind = () => refuse('the network');
syncBuiltinESMExports();
