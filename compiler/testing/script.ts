import { contextFor } from '../engine/actions/script.ts';
import { callFor } from '../engine/call.ts';
import { Matcher } from '../engine/match/matcher.ts';
import { HOSTS } from '../hosts/index.ts';
import type { Host } from '../hosts/kit/host.ts';
import { sampleFor } from '../hosts/kit/samples.ts';
import { eventOf, type SampleInput } from '../hosts/kit/situation.ts';
import type { AnyEvent } from '../model/codec.ts';
import type { EventName } from '../model/event.ts';
import { DEFAULT_TIMEOUT, isNativeEvent, type Rule } from '../model/policy.ts';
import type { AnyEventName, EventOf, ScriptContext } from '../sdk/script.ts';
import { resolvePath } from '../support/paths.ts';
import { homeIn } from '../support/state.ts';

/** What happens, in the keys of a test case. */
export type EventInput<Name extends AnyEventName = AnyEventName> = Omit<SampleInput, 'event'> & {
  event?: Name;
  /** Whose payload the event is made from. Default: the first host that has such an event. */
  host?: string;
  /** Default: `/repo`. */
  root?: string;
};

const ANY_CALL: Rule = {
  hook: 'test',
  id: 'test',
  event: '',
  mode: 'block',
  timeout: DEFAULT_TIMEOUT,
  action: { kind: 'script', file: '' },
};

async function eventOn(host: Host, input: EventInput): Promise<AnyEvent | undefined> {
  const name = eventOf(input);
  const root = resolvePath('/', input.root ?? '/repo');
  const home = homeIn(process.env);
  const raw = (await sampleFor(host, input, { root, home }))?.payload;
  if (!raw) return undefined;
  const origin = host.codec.origin(raw);
  const own = isNativeEvent(name) ? {} : host.codec.decode(name as EventName, raw, { cwd: origin.cwd, home });
  return own && { name, host: host.name, ...origin, root, raw, ...own };
}

/** The event that a script would get, decoded from a host's payload. */
export async function makeEvent<const Name extends AnyEventName = 'before-tool'>(
  input: EventInput<Name>,
): Promise<EventOf<Name>> {
  for (const host of HOSTS.filter(({ name }) => name === (input.host ?? name))) {
    const event = await eventOn(host, input);
    if (event) return event as EventOf<Name>;
  }
  throw new Error(`${input.host ? `${input.host} does not fire` : 'no host fires'} ${eventOf(input)} for this`);
}

function missing(key: string): never {
  throw new Error(`the script uses context.${key}; give it one in the test`);
}

/** A context whose subjects are all the commands and files of the event. `run` and the state folders work only when given. */
export function makeContext<Options = Record<string, unknown>>(
  event: EventOf<AnyEventName>,
  given: Partial<ScriptContext<Options>> = {},
): ScriptContext<Options> {
  const any = event as AnyEvent;
  const call = callFor('', process.cwd(), process.env);
  const subjects =
    given.subjects ?? new Matcher(any, [any.root], call.home).matchRule(ANY_CALL, any)[0]?.subjects ?? [];
  const folders = { folder: call.cwd, hookFolder: call.cwd };
  const task = {
    rule: ANY_CALL,
    event: any,
    subjects,
    call,
    host: any.host,
    ...folders,
    timeoutMs: DEFAULT_TIMEOUT * 1000,
  };
  return Object.defineProperties(contextFor(task), {
    state: { get: () => missing('state'), enumerable: false },
    sessionState: { get: () => missing('sessionState'), enumerable: false },
    run: { value: async () => missing('run') },
    ...Object.getOwnPropertyDescriptors(given),
  }) as ScriptContext<Options>;
}

/** Calls a script in this process, and gives what it returns. The event defaults to the one it is defined for. */
export async function callScript<Name extends AnyEventName, Options, Answer>(
  script: ((event: EventOf<Name>, context: ScriptContext<Options>) => Answer) & { events?: Name[] },
  input: EventInput<NoInfer<Name>>,
  context: Partial<ScriptContext<Options>> = {},
): Promise<Awaited<Answer>> {
  const usual = eventOf(input) as Name;
  const name = input.event ?? (script.events?.includes(usual) === false ? script.events[0] : usual);
  const event = await makeEvent<Name>({ ...input, event: name });
  return await script(event, makeContext(event as EventOf<AnyEventName>, context));
}
