import { type Codec, effectsOf, hostEventsFor } from '../model/codec.ts';
import { honouredAs } from '../model/decisions.ts';
import { isNativeEvent, MODES, type Mode, type Policy, type Rule } from '../model/policy.ts';
import type { JsonObject } from '../model/values.ts';
import type { Result } from '../sdk/script.ts';
import type { Perform, Task } from './actions/task.ts';
import type { Call } from './call.ts';
import { decide } from './decide.ts';
import { Evaluation } from './evaluation.ts';
import { formatReply, mergeResults } from './merge.ts';
import { noObjection } from './results.ts';
import type { Match, RuleResult, Trace } from './trace.ts';

/** One host's policy, where it is installed. */
export interface Engine {
  policy: Policy;
  codec: Codec;
  /** The policy's folder. */
  folder: string;
  /** Carries out scripts and commands. `hookc explain` gives one that has no effects. */
  perform: Perform;
}

export interface Handled {
  /** The hook's stdout: nothing, or one reply. */
  reply: string;
  trace: Trace;
  /** The `background` rules that apply, to start once the reply is out. */
  background: Task[];
}

/** Whether a rule listens to a host event. Text rules skip host events that cannot deliver them. */
export function listensTo(codec: Codec, hostEvent: string, { event, action }: Rule): boolean {
  if (!hostEventsFor(codec, event).includes(hostEvent)) return false;
  return !('text' in action) || honouredAs(action.kind, event, effectsOf(codec, event, hostEvent)) !== undefined;
}

/** Applies `HOOKC_MODE=name=warn,other=observe`. */
function withModeOverrides(rules: Rule[], setting: string | undefined): Rule[] {
  if (!setting) return rules;
  const modes = new Map(setting.split(',').map((pair) => pair.split('=').map((part) => part.trim()) as [string, Mode]));
  return rules.map((rule) => {
    const mode = modes.get(rule.hook);
    return mode && MODES.includes(mode) ? { ...rule, mode } : rule;
  });
}

const decisionsIn = (results: RuleResult[]): Result['decisions'] =>
  results
    .filter(({ decision, applied }) => applied !== 'none' || decision === 'error')
    .map(({ rule, applied, text }) => ({
      hook: rule.hook,
      rule: rule.id,
      decision: applied === 'none' ? 'error' : applied,
      text,
    }));

/** A condition that could not be judged has not been met. */
const runsInBackground = ({ rule, subjects, error }: Match): boolean =>
  Boolean(rule.background) && rule.mode !== 'observe' && (error ? !rule.when && !rule.unless : subjects.length > 0);

/** Decides one call. A payload that could not be read is a failure of every rule. */
export async function handle(engine: Engine, payload: JsonObject | Error, call: Call): Promise<Handled> {
  const { hostEvent } = call;
  const guest = payload instanceof Error ? undefined : engine.codec.guestFor?.(payload);
  const listening = engine.policy.rules.filter((rule) => guest !== 'none' && listensTo(engine.codec, hostEvent, rule));
  const codec = typeof guest === 'object' ? guest : engine.codec;
  const evaluation = new Evaluation(engine, codec, withModeOverrides(listening, call.env.HOOKC_MODE), call);
  const matches = evaluation.read(payload);
  const results = await decide(evaluation);
  call.signal?.throwIfAborted();

  const events = results.filter(({ decision }) => decision !== 'none').map(({ rule }) => rule.event);
  const event = events.find((name) => !isNativeEvent(name)) ?? events[0] ?? ':';
  const effects = effectsOf(codec, event, hostEvent);
  const outcome = mergeResults(results, effects);
  const notice = effects.includes('tell') && guest !== 'none' && call.notice;
  if (notice) outcome.notice = `${notice}\n\n${outcome.notice}`.trim();
  // A script's own reply could carry a field that makes the host discard another hook's denial.
  const replies = results.filter(({ applied }) => applied === 'reply' && outcome.verdict !== 'deny');
  const ownReplies = replies.map(({ value }) => value as JsonObject);
  const reply =
    events.length > 0 || notice ? formatReply(codec, hostEvent, outcome, evaluation.event.raw, ownReplies) : '';

  const background = evaluation.matches.filter(runsInBackground).map((match) => ({
    ...evaluation.taskFor(match, match.rule.timeout * 1000),
    outcome: { verdict: outcome.verdict, decisions: decisionsIn(results) },
  }));
  const started = background.map(({ rule }) => noObjection(rule));
  const { analysis } = evaluation;
  return {
    reply,
    trace: { event: evaluation.event, analysis, matches, results: [...results, ...started], outcome },
    background,
  };
}
