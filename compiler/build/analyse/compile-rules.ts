import { hostsNamed, mayLoop } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { hostEventsFor } from '../../model/codec.ts';
import { DEFAULT_TIMEOUT, type Rule, textsOf } from '../../model/policy.ts';
import { asList, withoutEmpty } from '../../model/values.ts';
import { actionOf, roundsOf } from '../load/action.ts';
import { rulesOf } from '../load/hook.ts';
import type { RuleSpec } from '../schema/hook.ts';
import { mayRunRepoCode } from './command.ts';
import { compileConditions } from './conditions.ts';
import type { Reporter } from './reporter.ts';

/** The events on which a failure may deny, because the denial cannot start a loop. */
const FAIL_CLOSED_EVENTS = ['prompt', 'before-tool', 'permission-request', 'after-tool'];

/** A rule on one event, before it has a destination. */
export interface AnalysedRule {
  /** `needsOptIn` holds only where the destination serves any repo. */
  rule: Rule;
  hosts: Host[];
  /** False when the repo has switched it off. */
  isOn: boolean;
  reporter: Reporter;
}

export const failsClosedOn = (event: string): boolean => FAIL_CLOSED_EVENTS.includes(event);

function compileRule(spec: Partial<RuleSpec>, reporter: Reporter): AnalysedRule[] {
  const { name, spec: hook, settings, options } = reporter.hook;
  const events = [...new Set(asList(spec.event))];
  const when = compileConditions(spec.when, events, reporter.at('when'));
  const unless = compileConditions(spec.unless, events, reporter.at('unless'));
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
      rounds: mayLoop(event) && decides ? roundsOf(spec, reporter.hook) : undefined,
      needsOptIn: spec.runsRepoCode ?? ('argv' in action && mayRunRepoCode(action.argv)),
    }),
    hosts: hosts.filter((host) => hostEventsFor(host.codec, event).length > 0),
    isOn: setting !== 'off' && setting !== false,
    reporter,
  }));
}

export const compileRules = (reporter: Reporter): AnalysedRule[] =>
  rulesOf(reporter.hook).flatMap(([spec, path]) => compileRule(spec, reporter.at(...path)));
