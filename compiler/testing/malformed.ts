import type { Target } from '../build/bundle/targets.ts';
import { mayLoop } from '../build/load/action.ts';
import { decisionOf } from '../hosts/kit/reaction.ts';
import { effectsOf, hostEventsFor, portableEventOf } from '../model/codec.ts';
import type { Rule } from '../model/policy.ts';
import type { JsonObject } from '../model/values.ts';
import type { Comparison } from './expectation.ts';
import type { Fired } from './fire.ts';

/** A payload that no host should send, on one of the events that a hook listens to. */
export interface Malformed {
  name: string;
  event: string;
  encode(payload: JsonObject): string;
  compare(fired: Fired): Comparison;
}

const cutShort = (payload: JsonObject): string => JSON.stringify(payload).slice(0, -10);

function eventsOf({ host, rules, nativeEntries }: Target): string[] {
  const own = nativeEntries.map(({ event }) => portableEventOf(host.codec, event) ?? `${host.name}:${event}`);
  return [...new Set([...rules.map(({ event }) => event), ...own])];
}

/** A payload that cannot be read denies only under `onError: deny`. No payload may break the runtime or start a loop. */
export function malformedFor(target: Target): Malformed[] {
  const { hook, host, rules, nativeEntries } = target;
  return eventsOf(target).flatMap((event): Malformed[] => {
    const [hostEvent = ''] = hostEventsFor(host.codec, event);
    const failsClosed = (rule: Rule): boolean =>
      Boolean(rule.failClosed) && rule.mode === 'block' && hostEventsFor(host.codec, rule.event).includes(hostEvent);
    const mustDeny = rules.some(failsClosed) && effectsOf(host.codec, event, hostEvent).includes('deny');
    const mayDeny = hook.spec.onError === 'deny' && !mayLoop(event);
    const within =
      (expected: string, verdicts: string[]) =>
      ({ reaction, couldNotStart }: Fired): Comparison => ({
        expected,
        actual: [decisionOf(reaction), reaction.fault ?? reaction.reason].filter(Boolean).join(': '),
        // A hook's own handler may crash on such input, as long as the host then carries on.
        passed: verdicts.includes(reaction.verdict) && !couldNotStart && (!reaction.fault || nativeEntries.length > 0),
      });
    const unreadable = mustDeny
      ? within('deny, since onError is deny', ['deny'])
      : within('nothing blocked, unless onError is deny', mayDeny ? ['pass', 'deny'] : ['pass']);
    return [
      { name: `${event}: a payload that is cut short`, event, encode: cutShort, compare: unreadable },
      {
        name: `${event}: a payload with no fields`,
        event,
        encode: () => '{}',
        compare: within('a reply that the host can read, and no approval', ['pass', 'deny', 'ask']),
      },
    ];
  });
}
