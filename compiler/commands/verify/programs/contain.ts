// Loaded ahead of the hooks under `hookc verify`: they start no program, open no connection and signal no process.
// Node's permission model confines their writes. This guards against accidents, not against hostile code.
import childProcess, { ChildProcess } from 'node:child_process';
import dgram from 'node:dgram';
import { appendFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import { basename } from 'node:path';
import type { PackedTask } from '../../../engine/actions/transfer.ts';
import { ROLES } from '../../../model/runtime.ts';
import type { TestSpec } from '../../../model/test-spec.ts';

/** The value of `HOOKC_VERIFY`. */
export interface Containment {
  /** The file that gets a line for each effect that is withheld. */
  notes: string;
  /** The exit code of a program that the test has no stand-in for. */
  exit: number;
  programs: NonNullable<TestSpec['programs']>;
}

export interface Withheld {
  /** A program's name, or "the network". */
  what: string;
  /** The hook whose script asked for it. Absent for a rule's command. */
  hook?: string;
}

interface Spawned {
  file: string;
  /** With the program's name first. */
  args: string[];
}

type Encoded = { encoding?: BufferEncoding };

const { notes, exit, programs }: Containment = JSON.parse(process.env.HOOKC_VERIFY ?? '');
const ownChildren = new Set<number | undefined>();

let hook: string | undefined;
if (process.argv[2] === ROLES.scripts) {
  process.on('message', (packed) => {
    hook = (packed as PackedTask).task.rule.hook;
  });
}

const note = (what: string): void => appendFileSync(notes, `${JSON.stringify({ what, hook } satisfies Withheld)}\n`);

function refuse(what: string): never {
  note(what);
  throw new Error(`hookc verify withholds ${what}`);
}

/** The arguments of `sh` that end as the test says, or needs, the real program to. */
function standIn(commandLine: string): string[] {
  const name = basename(commandLine.split(/\s/)[0] ?? '');
  note(name);
  const given = Object.hasOwn(programs, name) ? programs[name] : undefined;
  if (given) return ['-c', 'printf %s "$0"; exit $1', given.output ?? '', String(given.exit ?? 0)];
  return ['-c', `echo 'A stand-in from hookc verify.' >&${exit === 0 ? 1 : 2}; exit ${exit}`];
}

function substitute({ file, args: [, ...args] }: Spawned): string[] {
  const isOwnJob = file === process.execPath && args[0] === process.argv[1] && args[1] === ROLES.scripts;
  return isOwnJob ? [file, ...process.execArgv, ...args] : ['/bin/sh', ...standIn(file)];
}

// Every asynchronous start goes through this method.
const children = ChildProcess.prototype as ChildProcess & { spawn(start: Spawned): unknown };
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
