import { existsSync } from 'node:fs';
import type { Task } from '../engine/actions/task.ts';
import type { Call } from '../engine/call.ts';
import { type Engine, handle } from '../engine/engine.ts';
import { writeLog } from '../engine/log.ts';
import type { Outcome } from '../model/outcome.ts';
import { EXIT } from '../model/runtime.ts';
import type { JsonObject } from '../model/values.ts';
import { runProgram } from '../support/programs.ts';
import { copyFolderOf, isCopy, rememberSession, standIn, updateCopy } from './last-good.ts';

const SHELL_START_MS = 2000;

/** What a launcher passes on to the host. */
export interface Answer {
  stdout: string;
  stderr: string;
  exit: number;
  background: Task[];
}

/** A generated folder that is ready for calls. */
export interface OpenFolder {
  engine: Engine;
  /** Where its last good copy is, or `self` if it is that copy. */
  copy: string | undefined;
}

/** Throws when the folder's files are broken. */
export function withLastGood(engine: Engine): OpenFolder {
  if (isCopy(engine.folder)) return { engine, copy: 'self' };
  const copy = copyFolderOf(engine);
  if (copy) updateCopy(engine, engine.codec.host, copy);
  return { engine, copy };
}

/** A start-up file that prints gets to stdout ahead of the launcher, and hosts then ignore the reply. */
async function printsAtStart(shell: string, { env, cwd, home }: Call): Promise<boolean> {
  const isZsh = shell === 'zsh' && existsSync(`${env.ZDOTDIR ?? home}/.zshenv`);
  if (!isZsh && !(env.BASH_ENV && /bash(?:\.exe)?$/.test(shell))) return false;
  const started = runProgram([shell, '-c', ':'], { cwd, env, timeoutMs: SHELL_START_MS });
  return started.then(({ stdout }) => stdout.trim() !== '').catch(() => true);
}

/** The words to block with, where losing the reply would let a call or its output through. */
const blockingText = ({ verdict, reason, output }: Outcome): string | undefined =>
  verdict === 'deny' || verdict === 'ask'
    ? reason || 'Denied by a hook.'
    : typeof output === 'string'
      ? output
      : undefined;

/** One call of an installed hook. `shell` is the one that the host started the launcher in. */
export async function answer(
  { engine, copy }: OpenFolder,
  payload: JsonObject | Error,
  call: Call,
  shell: string,
): Promise<Answer> {
  const { codec } = engine;
  const origin = codec.origin(payload instanceof Error ? {} : payload);
  if (copy && copy !== 'self') rememberSession(engine, origin, call, copy);
  const serving = copy === 'self' ? standIn(engine, origin, call) : { engine };
  let stderr = '';
  const print = (text: string): void => {
    stderr += text;
  };
  const { reply, trace, background } = await handle(serving.engine, payload, {
    ...call,
    print,
    notice: serving.notice,
  });
  writeLog(trace, call);
  const text = codec.blocksOnExit.includes(call.hostEvent) ? blockingText(trace.outcome) : undefined;
  return text !== undefined && (await printsAtStart(shell, call))
    ? { stdout: reply, stderr: `${text}\n`, exit: EXIT.blocked, background }
    : { stdout: reply, stderr, exit: EXIT.answered, background };
}
