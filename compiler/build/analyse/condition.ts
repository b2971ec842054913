import type { Host } from '../../hosts/kit/host.ts';
import type { ToolKind } from '../../model/event.ts';
import { asList } from '../../model/values.ts';
import type { ConditionSpec } from '../schema/hook.ts';
import { fieldFix, hasField } from './fields.ts';
import type { Scope } from './scope.ts';

const KINDS_WITH: Record<string, ToolKind[]> = {
  command: ['shell'],
  read: ['shell', 'read', 'search'],
  write: ['shell', 'write'],
  content: ['shell', 'write'],
};

/** Reports keys that the event lacks, or that rule each other out. */
export function checkCondition(spec: ConditionSpec, events: string[], scope: Scope): void {
  const lacking = (field: string): string | undefined =>
    events.some((event) => hasField(event, field)) ? undefined : events[0];
  const never = (key: string, message: string, fix: string): void => scope.at(key).error('never-matches', message, fix);
  const kinds = asList(spec.tool);
  for (const key of ['tool', 'command', 'read', 'write', 'content', 'prompt'] as const) {
    if (spec[key] === undefined) continue;
    const event = lacking(key === 'prompt' ? key : 'tool');
    if (event)
      never(key, `${event} has no ${key} to test`, `use event: ${key === 'prompt' ? key : 'before-tool'}, or match`);
    else if (kinds.length > 0 && KINDS_WITH[key]?.every((kind) => !kinds.includes(kind))) {
      never(key, `a ${kinds.join(' or ')} tool has no ${key}`, 'remove tool, or make this a list of two conditions');
    }
  }
  if (spec.content && spec.read && !spec.write) {
    never('content', 'content is the text being written, and a read has none', 'use write');
  } else if (spec.content && spec.command && !spec.write) {
    const fix = "to test the command's own text, use match: { tool.command: … }; otherwise add write: '**'";
    scope.at('content').warn('never-matches', 'content is only the text that this command writes to a file', fix);
  }
  for (const path of Object.keys(spec.match ?? {})) {
    const event = lacking(path);
    if (event) scope.at('match', path).error('unknown-field', `${event} has no field "${path}"`, fieldFix(event, path));
  }
}

/** The kinds of tool that a rule waits for in vain, because on this host that work is a shell call. */
export function kindsUnseenOn({ viaShell }: Host, when: Pick<ConditionSpec, 'tool'>[]): ToolKind[] {
  const seesShell = when.some(({ tool }) => tool === undefined || asList(tool).includes('shell'));
  return seesShell ? [] : viaShell.filter((kind) => when.some(({ tool }) => asList(tool).includes(kind)));
}
