import { portableEventOf } from '../../model/codec.ts';
import type { EventName } from '../../model/event.ts';
import { isNativeEvent } from '../../model/policy.ts';
import { isObject, type JsonObject } from '../../model/values.ts';
import type { Host } from './host.ts';
import type { MatcherTable } from './matcher.ts';
import type { HookOutput, Reaction } from './reaction.ts';
import type { Fields, Shape } from './shape.ts';
import {
  eventOf,
  matchedNameIn,
  type SampleInput,
  type SamplePaths,
  SESSION_ID,
  type Situation,
  situationOf,
} from './situation.ts';

/** One firing of a hook, as a host would send it. */
export interface Sample {
  /** The host's own name for the event. */
  event: string;
  payload: JsonObject;
}

/** A stand-in for one host. It shares no logic with the host's codec, so that each checks the other. */
export interface Samples {
  /** The fields that every payload has. */
  common(hostEvent: string, cwd: string): JsonObject;
  /** The event's own fields. Undefined where the host fires no hook. */
  sample(event: EventName, situation: Situation): Sample | undefined;
  /** What a config's entry under `key` is sent. Undefined when its event or matcher rules this firing out. */
  deliver(sample: Sample, key: string, matcher: string | undefined): Sample | undefined;
  /** What the host does with one handler's output. */
  react(sample: Sample, output: HookOutput): Reaction;
  /** The program and arguments with which the host starts a handler on a POSIX system. */
  shell: string[];
  /** A handler's command in each shell. */
  commands(handler: JsonObject): { sh: unknown; powershell: unknown };
  /** How long the host waits for a handler, if the handler says. */
  seconds(handler: JsonObject): number | undefined;
  /** Whether the host runs a handler without waiting for its answer. */
  isDetached(handler: JsonObject): boolean;
  /** The folder that a handler starts in, and the variables that the host adds. */
  launch(handler: JsonObject, place: Required<SamplePaths>): { cwd: string; env: Record<string, string> };
}

type SamplesSpec = Pick<Samples, 'sample' | 'react'> & Partial<Samples>;

const TRANSCRIPT = `/home/user/transcripts/${SESSION_ID}.jsonl`;

/** Delivers a sample to the entries of its own event whose matcher `isSelected` for the name in its payload. */
export const deliveredBy =
  (matched: MatcherTable, isSelected: (matcher: string | undefined, name: string) => boolean): Samples['deliver'] =>
  (sample, key, matcher) => {
    const name = matched[key] && matchedNameIn(sample.payload);
    return key === sample.event && (name === undefined || isSelected(matcher, name)) ? sample : undefined;
  };

/** The shared fields of a snake_case payload. */
export const commonFields =
  (transcript_path: string): Samples['common'] =>
  (hook_event_name, cwd) => ({ session_id: SESSION_ID, transcript_path, cwd, hook_event_name });

/** An event by the name and with the fields that most hosts share. `more` adds a host's own. */
export function standardSample(
  event: EventName,
  { source, prompt, continued, message }: Situation,
  [tool_name, tool_input, tool_response]: [name: string, input: JsonObject, response: unknown],
  more: Partial<Record<EventName, JsonObject>> = {},
): Sample {
  const tool = { tool_name, tool_input };
  const stopping = { stop_hook_active: continued, last_assistant_message: message };
  const firings: Record<EventName, [string, JsonObject]> = {
    'session-start': ['SessionStart', { source }],
    prompt: ['UserPromptSubmit', { prompt }],
    'before-tool': ['PreToolUse', tool],
    'permission-request': ['PermissionRequest', tool],
    'after-tool': ['PostToolUse', { ...tool, tool_response }],
    stop: ['Stop', stopping],
    'subagent-start': ['SubagentStart', {}],
    'subagent-stop': ['SubagentStop', stopping],
    'before-compact': ['PreCompact', { trigger: 'auto' }],
    'session-end': ['SessionEnd', { reason: 'other' }],
  };
  const [name, fields] = firings[event];
  return { event: name, payload: { ...fields, ...more[event] } };
}

/** By default payloads are in snake_case, and a handler's `command` runs under bash where the session began. */
export const defineSamples = (spec: SamplesSpec): Samples => ({
  common: commonFields(TRANSCRIPT),
  deliver: deliveredBy({}, () => true),
  shell: ['bash', '-c'],
  commands: ({ command }) => ({ sh: command, powershell: command }),
  seconds: ({ timeout }) => (typeof timeout === 'number' ? timeout : undefined),
  isDetached: (handler) => Boolean(handler.async),
  launch: (_, { root }) => ({ cwd: root, env: {} }),
  ...spec,
});

export const samplesOf = async (host: Host): Promise<Samples> => (await host.samples()).samples;

const BLANKS: JsonObject = { number: 0, boolean: false, object: {}, 'string[]': [], 'object[]': [] };

/** The plainest value of a shape. */
function blank(shape: Shape): unknown {
  if (typeof shape === 'string') return BLANKS[shape] ?? 'sample';
  const first: unknown = Array.isArray(shape) ? shape[0] : shape;
  if (!isObject(first)) return first;
  const required = Object.entries(first as Fields).filter(([key]) => !key.endsWith('?'));
  return Object.fromEntries(required.map(([key, inner]) => [key, blank(inner)]));
}

function nativeSample(host: Host, samples: Samples, event: string, situation: Situation): Sample {
  const portable = portableEventOf(host.codec, event);
  const known = portable && samples.sample(portable, situation);
  const fields = blank(host.events[event]?.input ?? {}) as JsonObject;
  const shared = Object.entries(known?.payload ?? {}).filter(([key]) => known?.event === event || key in fields);
  return { event, payload: { ...fields, ...Object.fromEntries(shared) } };
}

/** What the host would send for a test case. Undefined where it would fire no hook. */
export async function sampleFor(host: Host, input: SampleInput, place: SamplePaths): Promise<Sample | undefined> {
  const samples = await samplesOf(host);
  const situation = situationOf(input, place);
  const event = eventOf(input);
  const [owner, own = ''] = event.split(':');
  if (isNativeEvent(event) && owner !== host.name) return undefined;
  const sample = isNativeEvent(event)
    ? nativeSample(host, samples, own, situation)
    : samples.sample(event as EventName, situation);
  return (
    sample && {
      event: sample.event,
      payload: { ...samples.common(sample.event, situation.cwd), ...sample.payload, ...input.payload },
    }
  );
}
