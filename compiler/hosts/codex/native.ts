import type { NativeEvents, Reply } from '../../model/codec.ts';
import { asciiJson, isObject } from '../../model/values.ts';
import { specific, surfaceOf, withEventName } from '../kit/event-table.ts';
import { EVENTS } from './events.ts';

/** Merged with another script's denial, a rewrite would make Codex discard both. */
function withoutDeniedRewrite(reply: Reply): Reply {
  if (!isObject(reply.hookSpecificOutput)) return reply;
  const { updatedInput: _, ...fields } = reply.hookSpecificOutput;
  return fields.permissionDecision === 'deny' ? { ...reply, ...specific(fields) } : reply;
}

export const native: NativeEvents = {
  ...surfaceOf(EVENTS, withEventName),
  print: (event, reply) => asciiJson(withEventName(event, withoutDeniedRewrite(reply))),
};
