import type { Target } from '../../build/bundle/targets.ts';
import { eventOf } from '../../hosts/kit/situation.ts';
import type { EventName } from '../../model/event.ts';
import { isNativeEvent } from '../../model/policy.ts';
import type { TestSpec } from '../../model/test-spec.ts';
import { asList } from '../../model/values.ts';

/** One event to bring about on a real host. */
export interface Trial {
  event: EventName;
  /** The hooks that it is to prove. */
  targets: Target[];
  /** Absent when the event only has to reach them. */
  test?: TestSpec;
  /** Tests of the same kind, for when this one proves nothing, as when another hook denies it first. */
  spares: TestSpec[];
}

/** Tools that no harmless call can stand in for, so a shell canary carries them to the hooks. */
export const CARRIED_TOOLS = ['search', 'fetch', 'mcp', 'agent'] as const;
const SUBJECTS = ['shell', 'read', 'write', 'prompt', ...CARRIED_TOOLS] as const;
/** These ask for a session that `verify` does not play. */
const UNPLAYABLE = ['env', 'cwd', 'payload', 'powershell', 'ok', 'continued', 'planMode', 'waitingFor', 'source'];

/** In the order that they come in. None of them ends a session early or fires another one twice. */
const SHARING_EVENTS = ['session-start', 'stop', 'session-end'];

export const isStopping = (decision: string | null | undefined): boolean => decision === 'deny' || decision === 'ask';

const subjectOf = (test: TestSpec): (typeof SUBJECTS)[number] | undefined => SUBJECTS.find((key) => key in test);

const portableEventsOf = ({ rules }: Target): EventName[] =>
  rules.flatMap(({ event }) => (isNativeEvent(event) ? [] : (event as EventName)));

function canPlay(test: TestSpec, target: Target): boolean {
  const isForHost = asList(test.hosts ?? target.host.name).includes(target.host.name);
  const ruleIsOn = !test.rule || target.rules.some(({ id }) => id === test.rule);
  const listens = portableEventsOf(target).includes(eventOf(test) as EventName);
  return isForHost && ruleIsOn && listens && test.expect !== 'error' && !UNPLAYABLE.some((key) => key in test);
}

/** A host treats all commands alike, so one test of each kind is enough. `hookc test` runs them all. */
function trialsOf(target: Target): Trial[] {
  const kinds = new Map<string, TestSpec[]>();
  const playable = asList(target.hook.spec.tests).filter((test) => canPlay(test, target));
  for (const test of [...playable.filter(({ options }) => !options), ...playable.filter(({ options }) => options)]) {
    const kind = [eventOf(test), test.expect, test.expect === 'pass' ? '' : subjectOf(test)].join();
    // The installed options are the ones to prove, so a test that has its own is the last resort.
    if (!test.options || !kinds.has(kind)) kinds.set(kind, [...(kinds.get(kind) ?? []), test]);
  }
  return [...kinds.values()].flatMap(([test, ...rest]) => {
    // Neighbouring tests tend to be alike.
    const spares = rest.filter((_, index) => index === rest.length >> 1 || index === rest.length - 1);
    return test ? { event: eventOf(test) as EventName, targets: [target], test, spares } : [];
  });
}

/** `targets` are all for one host. */
export function trialsFor(targets: Target[]): Trial[] {
  const tested = targets.flatMap(trialsOf);
  // A denial can end a host's run of handlers, so only a call that goes ahead shows a second firing.
  const covers = ({ event, test }: Trial): boolean => event !== 'before-tool' || !isStopping(test?.expect);
  const isUntested = (event: EventName, target: Target): boolean =>
    portableEventsOf(target).includes(event) &&
    !tested.some((trial) => trial.event === event && trial.targets.includes(target) && covers(trial));
  const untested = [...new Set(targets.flatMap(portableEventsOf))].map((event) => ({
    event,
    targets: targets.filter((target) => isUntested(event, target)),
    spares: [],
  }));
  return [...tested, ...untested.filter((trial) => trial.targets.length > 0)];
}

export function nextTry({ spares: [test, ...spares], ...trial }: Trial): Trial | undefined {
  return test && { ...trial, test, spares };
}

/** Takes from `waiting` as many trials as one session can hold, in the order that they are to be played. */
export function takeSession(waiting: Trial[]): Trial[] {
  const on = (...events: string[]): Trial[] => waiting.filter(({ event }) => events.includes(event));
  const shared = [...on('before-tool', 'after-tool'), ...SHARING_EVENTS.flatMap((event) => on(event).slice(0, 1))];
  const session = [shared, on('permission-request'), waiting.slice(0, 1)].find((trials) => trials.length > 0) ?? [];
  for (const trial of session) waiting.splice(waiting.indexOf(trial), 1);
  return session;
}

export function describeTrial({ event, test }: Trial): string {
  const subject = test && subjectOf(test);
  return test?.name ?? (subject ? `${event}, ${subject} ${test?.[subject]}` : event);
}
