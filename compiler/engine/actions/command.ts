import { context, deny } from '../../model/decisions.ts';
import type { CommandAction, ProtocolAction } from '../../model/policy.ts';
import { describeFailure } from '../../sdk/failure.ts';
import type { CommandResult } from '../../sdk/script.ts';
import { runProgram } from './children.ts';
import { fillArguments } from './placeholders.ts';
import type { Answer, Protocol, Task } from './task.ts';

/** Names the command as the author wrote it, because filled arguments can hold secrets from the environment. */
const failure = ({ argv }: CommandAction, result: CommandResult): string => describeFailure(argv.join(' '), result);

export async function performCommand(action: CommandAction, task: Task): Promise<Answer[]> {
  const argv = fillArguments(action.argv, task);
  if (!argv) return [];
  const input = JSON.stringify({ ...task.event, outcome: task.outcome });
  const result = await runProgram(argv, { cwd: task.event.root, input }, task.timeoutMs);
  if (result.code === 0) return action.kind === 'context-run' ? [context(result.stdout.trim())] : [];
  if (action.kind === 'require') return [deny(failure(action, result))];
  if (action.kind === 'run' && task.event.name === 'after-tool' && !task.rule.background) {
    return [context(`[${task.rule.hook}/${task.rule.id}] ${failure(action, result)}`)];
  }
  throw new Error(failure(action, result));
}

export async function performProtocol(action: ProtocolAction, task: Task, protocol: Protocol): Promise<Answer[]> {
  const { event, hookFolder } = task;
  const argv = fillArguments(action.argv, task);
  if (!argv) return [];
  const env = protocol.environment(event, hookFolder);
  const answers: Answer[] = [];
  for (const payload of protocol.payloads(event, action.matcher)) {
    const result = await runProgram(argv, { cwd: event.root, env, input: JSON.stringify(payload) }, task.timeoutMs);
    answers.push(...protocol.decisions(event, payload, result));
    if (answers.some(({ kind }) => kind === 'deny')) break;
  }
  return answers;
}

/** A clone cannot bring git config along, so only the user can have set this. */
export async function isOptedIn(root: string, timeoutMs: number): Promise<boolean> {
  const argv = ['git', '-c', 'safe.bareRepository=explicit', 'config', '--bool', 'hookc.trusted'];
  const result = await runProgram(argv, { cwd: root }, timeoutMs).catch(() => undefined);
  return result?.stdout.trim() === 'true';
}
