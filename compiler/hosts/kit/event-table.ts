import type { Capabilities, NativeEvents, Reply } from '../../model/codec.ts';
import type { Effect } from '../../model/decisions.ts';
import { EVENT_NAMES, type EventName } from '../../model/event.ts';
import type { Outcome } from '../../model/outcome.ts';
import { asciiJson, isObject } from '../../model/values.ts';
import { type Fields, mismatches } from './shape.ts';

type ValueEffect = 'rewrite' | 'replace-output';

/** How an event is told each portable decision that it honours. */
export type Wordings = { [E in Effect]?: (value: E extends ValueEffect ? unknown : string) => Reply };

export interface EventSpec {
  /** The payload's own fields. They only give types: hosts add fields over time, so live input is not checked. */
  input: Fields;
  /** What a script may reply: only what the host acts on. */
  reply: Fields | readonly Fields[];
  says: Wordings;
  /** The portable event that it carries. Of several events that carry one, the first is the main one. */
  carries?: EventName;
  /** What a portable rule may rely on, where that is less than `says`. */
  portable?: readonly Effect[];
  /** A denial makes the agent try again, although this is no stop event. */
  loops?: true;
}

export type EventTable = Readonly<Record<string, EventSpec>>;

/** Fields inside `hookSpecificOutput`, whose `hookEventName` is added when the reply is finished. */
export const specific = (fields: Reply): Reply => ({ hookSpecificOutput: fields });

export const block = (reason: string): Reply => ({ decision: 'block', reason });

/** A reply with these fields, which may also block with a reason. */
export const blockable = <const F extends Fields>(fields: F) =>
  [fields, { ...fields, decision: ['block'], reason: 'text' }] as const;

/** The wordings that most hosts share. */
export const tell = (systemMessage: string): Reply => ({ systemMessage });
export const context = (additionalContext: string): Reply => specific({ additionalContext });
export const deny = (reason: string): Reply =>
  specific({ permissionDecision: 'deny', permissionDecisionReason: reason });

/** A permission request's answers. */
export const PERMISSION_ANSWERS = {
  deny: (message: string): Reply => specific({ decision: { behavior: 'deny', message } }),
  approve: (): Reply => specific({ decision: { behavior: 'allow' } }),
};

/** Some hosts discard a block whose text is blank. */
export const orElse = (text: string, fallback: string): string => (text.trim() ? text : fallback);

export function withEventName(hookEventName: string, reply: Reply): Reply {
  const { hookSpecificOutput } = reply;
  return isObject(hookSpecificOutput) ? { ...reply, ...specific({ ...hookSpecificOutput, hookEventName }) } : reply;
}

function partsOf(says: Wordings, { verdict, reason, context, notice, input, output }: Outcome): (Reply | undefined)[] {
  const verdictWording = { deny: says.deny, ask: says.ask ?? says.deny, approve: says.approve, pass: undefined }[
    verdict
  ];
  const refused = verdictWording !== undefined && verdictWording === says.deny;
  return [
    notice ? says.tell?.(notice) : undefined,
    context ? says.context?.(context) : undefined,
    input === undefined || refused ? undefined : says.rewrite?.(input),
    output === undefined ? undefined : says['replace-output']?.(output),
    verdictWording?.(orElse(reason, 'A hook objected.')),
  ];
}

function joinParts(reply: Reply, part: Reply | undefined): Reply {
  const [first, second] = [reply.hookSpecificOutput, part?.hookSpecificOutput];
  return { ...reply, ...part, ...(isObject(first) && isObject(second) && specific({ ...first, ...second })) };
}

/** A script may name the event in its reply, as the host's own hooks must. */
function withoutEventName(event: string, reply: Reply): Reply {
  if (!isObject(reply.hookSpecificOutput)) return reply;
  const { hookEventName, ...fields } = reply.hookSpecificOutput;
  return hookEventName === event ? { ...reply, ...specific(fields) } : reply;
}

export function capabilitiesOf(events: EventTable): Capabilities {
  const capabilities = Object.fromEntries(EVENT_NAMES.map((name) => [name, {}])) as Capabilities;
  for (const [event, { carries, portable, says }] of Object.entries(events)) {
    if (carries) capabilities[carries][event] = portable ?? (Object.keys(says) as Effect[]);
  }
  return capabilities;
}

export function nativeEventsOf(events: EventTable, finish: (event: string, reply: Reply) => Reply): NativeEvents {
  return {
    print: (event, reply) => asciiJson(finish(event, reply)),
    eventNames: Object.keys(events),
    effects: (event) => Object.keys(events[event]?.says ?? {}) as Effect[],
    encode: (event, outcome) => finish(event, partsOf(events[event]?.says ?? {}, outcome).reduce(joinParts, {})),
    problemWith(event, reply) {
      const spec = events[event];
      const problems = spec ? mismatches(spec.reply, withoutEventName(event, reply)) : [];
      return problems.length > 0
        ? `the host would reject or ignore this reply to ${event}: ${problems.join('; ')}`
        : undefined;
    },
  };
}
