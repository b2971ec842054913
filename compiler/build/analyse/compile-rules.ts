import { hostEventsFor, hostsNamed } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Action, Rule } from '../../model/policy.ts';
import { asList, withoutEmpty } from '../../model/values.ts';
import { actionOf, mayLoop, roundsOf } from '../load/action.ts';
import { rulesOf } from '../load/hook.ts';
import type { RuleSpec } from '../schema/hook.ts';
import { mayRunRepoCode } from './command.ts';
import { planConditions } from './conditions.ts';
import type { Scope } from './scope.ts';

const DEFAULT_TIMEOUT = 10;

/** The events on which a failure may deny, because the denial cannot start a loop. */
const FAIL_CLOSED_EVENTS = ['prompt', 'before-tool', 'permission-request', 'after-tool'];

/** A rule on one event, before it has a destination. */
export interface PlannedRule {
  /** `needsOptIn` holds only where the destination serves any repo. */
  rule: Rule;
  hosts: Host[];
  /** False when the repo has switched it off. */
  isOn: boolean;
  scope: Scope;
}

export const failsClosedOn = (event: string): boolean => FAIL_CLOSED_EVENTS.includes(event);

const textsOf = (action: Action): string[] => ('text' in action ? [action.text] : 'argv' in action ? action.argv : []);

function planRule(spec: Partial<RuleSpec>, scope: Scope): PlannedRule[] {
  const { name, spec: hook, settings, options } = scope.hook;
  const events = [...new Set(asList(spec.event))];
  const when = planConditions(spec.when, events, scope.at('when'));
  const unless = planConditions(spec.unless, events, scope.at('unless'));
  const action = actionOf(spec);
  if (!action) return [];
  const id = spec.id ?? '';
  const setting = settings.rules?.[id];
  const ownMode = typeof setting === 'string' && setting !== 'off' ? setting : undefined;
  const mode = ownMode ?? settings.mode ?? spec.mode ?? hook.mode ?? 'block';
  const text = textsOf(action).join(' ');
  const decides = !spec.background && action.kind !== 'run';
  const hosts = hostsNamed(spec.hosts);
  return events.map((event) => ({
    rule: withoutEmpty({
      hook: name,
      id,
      event,
      mode,
      timeout: settings.timeout ?? spec.timeout ?? hook.timeout ?? DEFAULT_TIMEOUT,
      when,
      unless,
      action,
      options: action.kind === 'script' || text.includes('{options.') ? options : undefined,
      failClosed: (settings.onError ?? hook.onError) === 'deny' && decides && failsClosedOn(event),
      background: spec.background,
      wantsSubjects: !when?.every((one) => one.read || one.write) && /\{(?:path|files)\}/.test(text),
      rounds: mayLoop(event) && decides ? roundsOf(spec, scope.hook) : undefined,
      needsOptIn: spec.runsRepoCode ?? ('argv' in action && mayRunRepoCode(action.argv)),
    }),
    hosts: hosts.filter((host) => hostEventsFor(host, event).length > 0),
    isOn: setting !== 'off' && setting !== false,
    scope,
  }));
}

export const planRules = (scope: Scope): PlannedRule[] =>
  rulesOf(scope.hook).flatMap(([spec, path]) => planRule(spec, scope.at(...path)));
