import type { Target } from '../build/bundle/targets.ts';
import type { Hook } from '../build/load/hook.ts';
import { hostsNamed, mayLoop } from '../hosts/index.ts';
import { decisionOf } from '../hosts/kit/reaction.ts';
import { eventOf, inputsOf } from '../hosts/kit/situation.ts';
import { effectsOf, hostEventsFor, portableEventOf } from '../model/codec.ts';
import type { Rule } from '../model/policy.ts';
import type { TestSpec } from '../model/test-spec.ts';
import { asList, type JsonObject } from '../model/values.ts';
import type { Build, Builds } from './builds.ts';
import { type Comparison, compare } from './expectation.ts';
import type { Fired, Firing } from './fire.ts';
import type { CaseResult } from './report.ts';

/** One test or malformed input, on one host. */
export interface Case extends Firing {
  label: Pick<CaseResult, 'name' | 'kind' | 'host' | 'file' | 'line'>;
  judge(fired: Fired): Comparison;
}

const cutShort = (payload: JsonObject): string => JSON.stringify(payload).slice(0, -10);

function eventsOf({ host, rules, nativeEntries }: Target): string[] {
  const own = nativeEntries.map(({ event }) => portableEventOf(host.codec, event) ?? `${host.name}:${event}`);
  return [...new Set([...rules.map(({ event }) => event), ...own])];
}

/** A payload that cannot be read denies only under `onError: deny`. No payload may break the runtime or start a loop. */
function malformedFor(build: Build): Case[] {
  const { hook, host, rules, nativeEntries } = build.target;
  return eventsOf(build.target).flatMap((event) => {
    const [hostEvent = ''] = hostEventsFor(host.codec, event);
    const failsClosed = (rule: Rule): boolean =>
      Boolean(rule.failClosed) && rule.mode === 'block' && hostEventsFor(host.codec, rule.event).includes(hostEvent);
    const mustDeny = rules.some(failsClosed) && effectsOf(host.codec, event, hostEvent).includes('deny');
    const mayDeny = hook.spec.onError === 'deny' && !mayLoop(event);
    const malformed = (name: string, encode: Case['encode'], expected: string, verdicts: string[]): Case => ({
      label: { name: `${event}: a payload ${name}`, kind: 'malformed', host: host.name },
      build,
      input: { event },
      encode,
      judge: ({ reaction, couldNotStart }) => ({
        expected,
        actual: [decisionOf(reaction), reaction.fault ?? reaction.reason].filter(Boolean).join(': '),
        // A hook's own handler may crash on such input, as long as the host then carries on.
        passed: verdicts.includes(reaction.verdict) && !couldNotStart && (!reaction.fault || nativeEntries.length > 0),
      }),
    });
    const [expected, verdicts] = mustDeny
      ? ['deny, since onError is deny', ['deny']]
      : ['nothing blocked, unless onError is deny', mayDeny ? ['pass', 'deny'] : ['pass']];
    const readable = 'a reply that the host can read, and no approval';
    return [
      malformed('that is cut short', cutShort, expected, verdicts),
      malformed('with no fields', () => '{}', readable, ['pass', 'deny', 'ask']),
    ];
  });
}

function nameOf(test: TestSpec): string {
  const [input] = inputsOf(test);
  return test.name ?? [test.event, input && `${input}: ${test[input]}`].filter(Boolean).join(', ');
}

/** A hook's tests, on each host that they concern, and then its malformed inputs. */
export function casesOf(hook: Hook, builds: Builds): Case[] {
  const written = asList<TestSpec>(hook.spec.tests).flatMap((input, index) => {
    const { file, line } = hook.file.positionOf(['tests', index]);
    const hosts = hostsNamed(input.hosts).filter(({ codec }) => hostEventsFor(codec, eventOf(input)).length > 0);
    const concerned = builds(hook, input.options).filter(({ host }) => hosts.includes(host));
    return concerned.map((build) => ({
      label: { name: nameOf(input), kind: 'test' as const, host: build.host.name, file, line },
      build,
      input,
      judge: (fired: Fired) => compare(input, build.host, fired),
    }));
  });
  return [...written, ...builds(hook).flatMap(malformedFor)];
}
