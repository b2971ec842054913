import type { Codec } from '../model/codec.ts';
import type { Outcome } from '../model/outcome.ts';
import { isNativeEvent, type Rule } from '../model/policy.ts';
import type { JsonObject } from '../model/values.ts';
import { asciiJson } from '../sdk/records.ts';
import type { Result } from '../sdk/script.ts';
import type { Task } from './actions/task.ts';
import { type Finding, failureOf, withModeOverrides } from './findings.ts';
import { type Dispatcher, effectsOf, Firing } from './firing.ts';
import { casesFor, judge, taskFor } from './judge.ts';
import { mergeFindings, mergeReplies } from './merge.ts';
import { resetRounds } from './rounds.ts';

export interface Dispatched {
  /** What the host is told: nothing, or one reply. */
  stdout: string;
  outcome: Outcome;
  findings: Finding[];
  firing: Firing;
  /** The `background` rules that apply, to start once the reply is out. */
  observers(): Task[];
}

/** The stdout that tells a host an outcome, together with any replies that scripts gave in the host's own format. */
export function printOutcome(
  codec: Codec,
  hostEvent: string,
  outcome: Outcome,
  payload: JsonObject = {},
  ownReplies: JsonObject[] = [],
): string {
  const reply = [...ownReplies, codec.native.encode(hostEvent, outcome)].reduce(mergeReplies);
  const notice = outcome.notice ? codec.noticeLine?.(outcome.notice, payload) : undefined;
  const lines = notice ? [asciiJson(notice)] : [];
  if (Object.keys(reply).length > 0) lines.push(codec.native.print(hostEvent, reply));
  return lines.map((line) => `${line}\n`).join('');
}

async function findingsFor(rules: Rule[], firing: Firing, payload: JsonObject | Error): Promise<Finding[]> {
  try {
    if (payload instanceof Error) throw payload;
    firing.decode();
  } catch (error) {
    return rules.map((rule) => failureOf(rule, error));
  }
  const [stop] = rules.flatMap((rule) => (rule.rounds && firing.eventFor(rule)) || []);
  if (stop && !stop.continued) resetRounds(stop);
  return judge(rules, firing);
}

function resultOf({ verdict }: Outcome, findings: Finding[]): Result {
  const decisions = findings
    .filter(({ said, counts }) => counts !== 'none' || said === 'error')
    .map(({ rule, counts, text }) => ({
      hook: rule.hook,
      rule: rule.id,
      decision: counts === 'none' ? 'error' : counts,
      text,
    }));
  return { verdict, decisions };
}

/** One payload in, one reply out. A payload that could not be read is a failure of every rule. */
export async function dispatch(dispatcher: Dispatcher, payload: JsonObject | Error): Promise<Dispatched> {
  const { plan, folder } = dispatcher;
  const rules = withModeOverrides(plan.rules, process.env.HOOKC_MODE);
  const firing = new Firing(dispatcher, payload instanceof Error ? {} : payload);
  const findings = await findingsFor(rules, firing, payload);

  const speaking = findings.filter(({ said }) => said !== 'none').map(({ rule }) => rule.event);
  const event = speaking.find((name) => !isNativeEvent(name)) ?? speaking[0] ?? ':';
  const outcome = mergeFindings(findings, effectsOf(firing.codec, event, plan.event));
  // A script's own reply could carry a field that makes the host discard another hook's denial.
  const replies = findings.filter(({ counts }) => counts === 'reply' && outcome.verdict !== 'deny');
  const ownReplies = replies.map(({ value }) => value as JsonObject);
  const stdout =
    speaking.length > 0 ? printOutcome(firing.codec, plan.event, outcome, firing.base.raw, ownReplies) : '';

  const watching = rules.filter(({ background, mode }) => background && mode !== 'observe');
  const observers = (): Task[] =>
    casesFor(watching, firing)
      // A condition that could not be judged has not been met.
      .filter(({ rule, error }) => !(error && (rule.when || rule.unless)))
      .map((found) => ({ ...taskFor(found, folder, found.rule.timeout * 1000), outcome: resultOf(outcome, findings) }));
  return { stdout, outcome, findings, firing, observers };
}
