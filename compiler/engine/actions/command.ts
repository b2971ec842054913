import type { Protocol } from '../../model/codec.ts';
import { context, type Decision, deny } from '../../model/decisions.ts';
import { type CommandAction, labelOf, type ProtocolAction } from '../../model/policy.ts';
import type { CommandResult, RunOptions } from '../../model/program.ts';
import { describeFailure } from '../../sdk/failure.ts';
import { type ProgramOptions, runProgram } from '../../support/programs.ts';
import { fillArguments } from './placeholders.ts';
import type { Task } from './task.ts';

/** Runs a program for a task: in the repo's root, with the call's environment, for at most the rule's timeout. */
export const runFor = (
  { event, call, timeoutMs }: Task,
  argv: string[],
  options: RunOptions & Pick<ProgramOptions, 'inOwnGroup'> = {},
): Promise<CommandResult> =>
  runProgram(argv, {
    ...options,
    cwd: options.cwd ?? event.root,
    env: { ...call.env, ...options.env },
    timeoutMs: options.timeoutMs ?? timeoutMs,
    signal: call.signal,
  });

export async function performCommand(action: CommandAction, task: Task): Promise<Decision[]> {
  const argv = fillArguments(action.argv, task);
  if (!argv) return [];
  const result = await runFor(task, argv, { input: JSON.stringify({ ...task.event, outcome: task.outcome }) });
  if (result.code === 0) return action.kind === 'context-run' ? [context(result.stdout.trim())] : [];
  // As the author wrote it, because filled arguments can hold secrets from the environment.
  const failure = describeFailure(action.argv.join(' '), result);
  if (action.kind === 'require') return [deny(failure)];
  if (action.kind === 'run' && task.event.name === 'after-tool' && !task.rule.background)
    return [context(`${labelOf(task.rule)} ${failure}`)];
  throw new Error(failure);
}

export async function performProtocol(action: ProtocolAction, task: Task, protocol: Protocol): Promise<Decision[]> {
  const { event, hookFolder } = task;
  const argv = fillArguments(action.argv, task);
  if (!argv) return [];
  const env = protocol.environment(event, hookFolder);
  const decisions: Decision[] = [];
  for (const payload of protocol.payloads(event, action.matcher)) {
    const result = await runFor(task, argv, { env, input: JSON.stringify(payload) });
    decisions.push(...protocol.decisions(event, payload, result));
    if (decisions.some(({ kind }) => kind === 'deny')) break;
  }
  return decisions;
}

/** A clone cannot bring git config along, so only the user can have set this. */
export async function isOptedIn(task: Task): Promise<boolean> {
  const argv = ['git', '-c', 'safe.bareRepository=explicit', 'config', '--bool', 'hookc.trusted'];
  return (await runFor(task, argv).catch(() => undefined))?.stdout.trim() === 'true';
}
