import type { NativeEvents } from '../../model/codec.ts';
import { asciiJson, valueAt } from '../../model/values.ts';
import { surfaceOf, withEventName } from '../kit/event-table.ts';
import { EVENTS } from './events.ts';

export const native: NativeEvents = {
  ...surfaceOf(EVENTS, withEventName),
  needsReply: (event) => event === 'WorktreeCreate',
  print(event, reply) {
    // A command hook gives the new worktree's path as plain text.
    if (event === 'WorktreeCreate') return String(valueAt(reply, 'hookSpecificOutput.worktreePath'));
    return asciiJson(withEventName(event, reply));
  },
};
