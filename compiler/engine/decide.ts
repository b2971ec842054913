import type { AnyDecision } from '../model/decisions.ts';
import { canDeny, type Rule } from '../model/policy.ts';
import { fillText } from './actions/placeholders.ts';
import type { Evaluation } from './evaluation.ts';
import { uncoveredPart } from './match/approval.ts';
import { verdictOf } from './merge.ts';
import { failureOf, noObjection, resultFor } from './results.ts';
import { resetRounds, spendRound } from './rounds.ts';
import type { Match, RuleResult } from './trace.ts';

/** How long a script runs alone before the next rule starts beside it. */
const HEAD_START_MS = 500;

const isDenied = (results: RuleResult[]): boolean => verdictOf(results) === 'deny';
const isText = ({ action }: Rule): boolean => 'text' in action;
const isScript = ({ action }: Rule): boolean => action.kind === 'script';
const isEffect = ({ action }: Rule): boolean => action.kind === 'run';

const matchesOf = ({ matches }: Evaluation, isWanted: (rule: Rule) => boolean): Match[] =>
  matches.filter(({ rule, subjects, error }) => !rule.background && (error || subjects.length > 0) && isWanted(rule));

/** A refused stop makes the agent try again, so each rule gets only so many in a row. */
function withinRounds(result: RuleResult, { rule, event }: Match, { call }: Evaluation): RuleResult {
  if (result.applied !== 'deny' || rule.rounds === undefined) return result;
  if (isText(rule) && rule.rounds === 1) return event.continued ? noObjection(rule) : result;
  if (spendRound(rule, event, call.stateFolder)) return result;
  const text = `Gave up after ${rule.rounds} rounds and let the agent stop. ${result.text}`;
  return { rule, decision: 'warn', applied: 'tell', text };
}

function resultOf(decision: AnyDecision, match: Match, evaluation: Evaluation): RuleResult {
  const { rule, event } = match;
  try {
    const result = resultFor(rule, decision, evaluation.effectsFor(rule));
    const uncovered = decision.kind === 'approve' && uncoveredPart(match, evaluation.matcher);
    if (uncovered) return { ...result, applied: 'none', text: `The approval does not cover ${uncovered}.` };
    return withinRounds({ ...result, value: evaluation.valueOf(decision, event) }, match, evaluation);
  } catch (error) {
    return failureOf(rule, error);
  }
}

async function apply(match: Match, evaluation: Evaluation, signal = evaluation.call.signal): Promise<RuleResult[]> {
  const { rule, error } = match;
  const { action } = rule;
  try {
    if (error) throw error;
    const task = evaluation.taskFor(match, Math.min(rule.timeout * 1000, evaluation.deadline - Date.now()));
    const decisions =
      'text' in action
        ? [{ ...action, text: fillText(action.text, task) }]
        : await evaluation.perform({ ...task, call: { ...task.call, signal } });
    return decisions.length > 0 ? decisions.map((one) => resultOf(one, match, evaluation)) : [noObjection(rule)];
  } catch (cause) {
    return [failureOf(rule, cause)];
  }
}

/**
 * Scripts take turns, so that one process serves them all, and commands start together after them. A slow script
 * holds up no other rule, and the first denial cancels the rest, so the host never times out and discards it.
 */
async function applySlow(matches: Match[], evaluation: Evaluation): Promise<RuleResult[]> {
  const results: RuleResult[][] = [];
  const denial = new AbortController();
  const signal = AbortSignal.any([denial.signal, ...(evaluation.call.signal ? [evaluation.call.signal] : [])]);
  const running: Promise<void>[] = [];
  for (const [index, match] of matches.entries()) {
    if (signal.aborted) break;
    const applying = apply(match, evaluation, signal).then((own) => {
      if (denial.signal.aborted) return;
      results[index] = own;
      if (isDenied(own)) denial.abort();
    });
    running.push(applying);
    if (!isScript(match.rule)) continue;
    await new Promise<void>((resolve) => {
      const timer = setTimeout(resolve, HEAD_START_MS);
      applying.then(() => clearTimeout(timer)).then(resolve);
    });
  }
  await Promise.all(running);
  return results.flat();
}

/** The cheapest and safest go first: fixed texts, then scripts, then commands. */
async function applyAll(matches: Match[], evaluation: Evaluation): Promise<RuleResult[]> {
  const results: RuleResult[] = [];
  const isQuick = ({ rule, error }: Match): boolean => Boolean(error) || isText(rule);
  for (const match of matches.filter(isQuick)) results.push(...(await apply(match, evaluation)));
  const slow = matches.filter((match) => !isQuick(match));
  if (slow.length === 0 || isDenied(results)) return results;
  slow.sort((a, b) => Number(isScript(b.rule)) - Number(isScript(a.rule)));
  return [...results, ...(await applySlow(slow, evaluation))];
}

/** Takes one rewrite at a time and has every other guard judge the result. Each rule rewrites at most once. */
async function applyRewrites(first: RuleResult[], evaluation: Evaluation): Promise<RuleResult[]> {
  const kept = first.filter(({ applied }) => applied !== 'rewrite');
  const rewriters = new Set<Rule>();
  for (let latest = first; !isDenied(kept); ) {
    const rewrite = latest.find(({ applied }) => applied === 'rewrite');
    if (!rewrite) break;
    try {
      evaluation.rewrite(rewrite.value);
      kept.push(rewrite);
    } catch (error) {
      kept.push(failureOf(rewrite.rule, error));
    }
    rewriters.add(rewrite.rule);
    latest = await applyAll(
      matchesOf(evaluation, (rule) => canDeny(rule) && !rewriters.has(rule)),
      evaluation,
    );
    kept.push(...latest.filter(({ decision }) => ['deny', 'ask', 'warn', 'error'].includes(decision)));
  }
  return kept;
}

/** What every rule but the background ones says. `run` actions come last, in turn, and not at all after a denial. */
export async function decide(evaluation: Evaluation): Promise<RuleResult[]> {
  const { rules, failure, event, call } = evaluation;
  if (failure) return rules.map((rule) => failureOf(rule, failure));
  if (rules.some(({ rounds }) => rounds) && !event.continued) resetRounds(event, call.stateFolder);
  const deciding = matchesOf(evaluation, (rule) => !isEffect(rule));
  const results = await applyRewrites(await applyAll(deciding, evaluation), evaluation);
  if (isDenied(results)) return results;
  for (const match of matchesOf(evaluation, (rule) => isEffect(rule) && rule.mode !== 'observe'))
    results.push(...(await apply(match, evaluation)));
  return results;
}
