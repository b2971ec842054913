import type { ShellCommand } from '../../model/subjects.ts';
import type { Task } from './task.ts';

const LINKS = ['pipedFrom', 'pipedTo', 'executesOutputOf'] as const;

/** A task for another process. The links between commands travel apart: a long pipeline would overflow the stack. */
export interface PackedTask {
  task: Task;
  links: [ShellCommand, ShellCommand[][]][];
}

export function pack(task: Task): PackedTask {
  const copies = new Map<ShellCommand, ShellCommand>();
  const copyOf = (command: ShellCommand): ShellCommand => {
    if (!copies.has(command)) copies.set(command, { ...command, pipedFrom: [], pipedTo: [], executesOutputOf: [] });
    return copies.get(command) as ShellCommand;
  };
  // All commands of a pipeline stage share one list.
  const lists = new Map<ShellCommand[], ShellCommand[]>();
  const listOf = (list: ShellCommand[]): ShellCommand[] => {
    if (!lists.has(list)) lists.set(list, list.map(copyOf));
    return lists.get(list) as ShellCommand[];
  };
  const subjects = task.subjects.map((one) => (one.command ? { ...one, command: copyOf(one.command) } : one));
  const links: PackedTask['links'] = [];
  // The map grows while it is walked, until it has every linked command.
  for (const [command, copy] of copies) links.push([copy, LINKS.map((key) => listOf(command[key]))]);
  const { signal: _, print: __, ...call } = task.call;
  return { task: { ...task, subjects, call: { ...call, env: { ...call.env } } }, links };
}

export function unpack({ task, links }: PackedTask): Task {
  for (const [command, lists] of links) for (const [index, key] of LINKS.entries()) command[key] = lists[index] ?? [];
  return task;
}
