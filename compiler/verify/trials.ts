import type { Target } from '../bundle/targets.ts';
import { isNativeEvent } from '../runtime/plan.ts';
import { asList } from '../runtime/values.ts';
import type { TestSpec } from '../schema/test-case.ts';
import type { EventName } from '../sdk/event.ts';

/** One event to bring about on a real host. */
export interface Trial {
  event: EventName;
  /** The hooks that it is to prove. */
  targets: Target[];
  /** Absent when the event only has to reach them. */
  test?: TestSpec;
}

export const TOOL_EVENTS: readonly string[] = ['before-tool', 'permission-request', 'after-tool'];

const SUBJECTS = ['shell', 'read', 'write', 'prompt'] as const;

const subjectOf = (test: TestSpec): (typeof SUBJECTS)[number] | undefined => SUBJECTS.find((key) => key in test);

const eventOf = (test: TestSpec): string => test.event ?? (subjectOf(test) === 'prompt' ? 'prompt' : 'before-tool');

const portableEventsOf = ({ rules }: Target): EventName[] =>
  rules.flatMap(({ event }) => (isNativeEvent(event) ? [] : (event as EventName)));

/** Leaves out tests that need other options than the installed ones, a rule that is off, or a PowerShell tool. */
function canPlay(test: TestSpec, target: Target): boolean {
  const isForHost = asList(test.hosts ?? target.host.name).includes(target.host.name);
  const ruleIsOn = !test.rule || target.rules.some(({ id }) => id === test.rule);
  const listens = portableEventsOf(target).includes(eventOf(test) as EventName);
  return isForHost && ruleIsOn && listens && !test.options && !('powershell' in test);
}

/** A host treats all commands alike, so one test of each kind is enough. `hookc test` runs them all. */
function testsToPlay(target: Target): TestSpec[] {
  const kindOf = (test: TestSpec): string =>
    [eventOf(test), test.expect, test.expect === 'pass' ? '' : subjectOf(test)].join();
  const playable = asList(target.hook.spec.tests).filter((test) => canPlay(test, target));
  return playable.filter((test, index) => playable.findIndex((other) => kindOf(other) === kindOf(test)) === index);
}

/** `targets` are all for one host. */
export function trialsFor(targets: Target[]): Trial[] {
  const tested = targets.flatMap((target) =>
    testsToPlay(target).map((test) => ({ event: eventOf(test) as EventName, targets: [target], test })),
  );
  const untested = [...new Set(targets.flatMap(portableEventsOf))].map((event) => ({
    event,
    targets: targets.filter(
      (target) =>
        portableEventsOf(target).includes(event) &&
        !tested.some((trial) => trial.event === event && trial.targets.includes(target)),
    ),
  }));
  return [...tested, ...untested.filter((trial) => trial.targets.length > 0)];
}

/** Tool calls share a session. Any other event could end it, or comes only once. */
export function inSessions<T extends { trial: Trial }>(items: T[]): T[][] {
  const on = (...events: string[]): T[] => items.filter(({ trial }) => events.includes(trial.event));
  const alone = items.filter(({ trial }) => !TOOL_EVENTS.includes(trial.event)).map((item) => [item]);
  return [on('before-tool', 'after-tool'), on('permission-request'), ...alone].filter((session) => session.length > 0);
}

export function describeTrial({ event, test }: Trial): string {
  const subject = test && subjectOf(test);
  return test?.name ?? (subject ? `${event}, ${subject} ${test?.[subject]}` : event);
}
