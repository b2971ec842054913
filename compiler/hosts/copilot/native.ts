import type { NativeEvents, Reply } from '../../model/codec.ts';
import { asciiJson, withoutEmpty } from '../../model/values.ts';
import { specific, surfaceOf } from '../kit/event-table.ts';
import { EVENTS, pascalName } from './events.ts';

/** The CLI reads only a reply's top level, and VS Code reads these fields only inside `hookSpecificOutput`. */
function sayTwice(event: string, reply: Reply): Reply {
  const { permissionDecision, permissionDecisionReason, modifiedArgs, additionalContext, decision, reason } = reply;
  const repeated = withoutEmpty({
    permissionDecision,
    permissionDecisionReason,
    updatedInput: modifiedArgs,
    additionalContext,
    ...(event.endsWith('Stop') && { decision, reason }),
  });
  if (Object.keys(repeated).length === 0) return reply;
  return { ...reply, ...specific({ hookEventName: pascalName(event), ...repeated }) };
}

export const native: NativeEvents = {
  ...surfaceOf(EVENTS, sayTwice),
  print: (event, reply) => asciiJson(sayTwice(event, reply)),
};
