import type { AnyEvent } from '../model/codec.ts';
import type { Effect } from '../model/decisions.ts';
import { canDeny, type Rule } from '../model/policy.ts';
import { resolvePath } from '../support/portable-paths.ts';
import { fillText } from './actions/placeholders.ts';
import type { Answer, Services, Task } from './actions/task.ts';
import { type Finding, failureOf, findingFor } from './findings.ts';
import { type Match, matchRules } from './match/rules.ts';
import { verdictOf } from './merge.ts';

/** One firing of a host's event, as the judge needs it. */
export interface Hearing {
  services: Services;
  /** The runtime's folder. */
  folder: string;
  roots: string[];
  /** When the answer must be out, as `Date.now()` counts. */
  deadline: number;
  /** The event as this rule sees it; undefined when the firing does not concern the rule. */
  eventFor(rule: Rule): AnyEvent | undefined;
  effectsFor(rule: Rule): readonly Effect[];
  /** The host's own form of an answer's value. Throws when it has none. */
  valueOf(answer: Answer, event: AnyEvent): unknown;
  /** Makes `eventFor` show the call with other arguments. */
  rewrite(input: unknown): void;
}

type Case = Match & { event: AnyEvent };

const isDenied = (findings: Finding[]): boolean => verdictOf(findings) === 'deny';
const isText = ({ action }: Rule): boolean => 'text' in action;
const isInline = ({ action }: Rule): boolean => action.kind === 'script' && !action.isolated;

export function casesFor(rules: Rule[], hearing: Hearing): Case[] {
  const events = new Set(rules.flatMap((rule) => hearing.eventFor(rule) ?? []));
  return [...events].flatMap((event) => {
    const concerned = rules.filter((rule) => hearing.eventFor(rule) === event);
    return matchRules(concerned, event, hearing.roots, hearing.services.analyseShell).map((match) => ({
      ...match,
      event,
    }));
  });
}

export const taskFor = ({ rule, event, subjects }: Case, folder: string, timeoutMs: number): Task => ({
  rule,
  event,
  subjects,
  hookFolder: resolvePath(folder, rule.folder ?? '.'),
  timeoutMs,
});

/** A refused stop makes the agent try again, so each rule gets only so many in a row. */
function withinRounds(finding: Finding, event: AnyEvent, { services }: Hearing): Finding {
  const { rule, counts, text } = finding;
  if (counts !== 'deny' || rule.rounds === undefined) return finding;
  if (isText(rule) && rule.rounds === 1)
    return event.continued ? { rule, said: 'none', counts: 'none', text: '' } : finding;
  if (services.spendRound(rule, event)) return finding;
  return {
    rule,
    said: 'warn',
    counts: 'tell',
    text: `Gave up after ${rule.rounds} rounds and let the agent stop. ${text}`,
  };
}

async function decide(found: Case, hearing: Hearing): Promise<Finding[]> {
  const { rule, event, error } = found;
  const { action } = rule;
  const task = taskFor(found, hearing.folder, Math.min(rule.timeout * 1000, hearing.deadline - Date.now()));
  const toFinding = (answer: Answer): Finding => {
    try {
      const finding = findingFor(rule, answer, hearing.effectsFor(rule));
      return withinRounds({ ...finding, value: hearing.valueOf(answer, event) }, event, hearing);
    } catch (cause) {
      return failureOf(rule, cause);
    }
  };
  try {
    if (error) throw error;
    const answers =
      'text' in action ? [{ ...action, text: fillText(action.text, task) }] : await hearing.services.perform(task);
    return answers.length > 0 ? answers.map(toFinding) : [{ rule, said: 'none', counts: 'none', text: '' }];
  } catch (cause) {
    return [failureOf(rule, cause)];
  }
}

/** Ends at the first denial, so that nothing slow can make the host time out and discard it. */
function decideTogether(cases: Case[], hearing: Hearing): Promise<Finding[]> {
  const findings: Finding[][] = [];
  let open = cases.length;
  return new Promise((resolve) => {
    if (open === 0) resolve([]);
    for (const [index, found] of cases.entries()) {
      decide(found, hearing).then((own) => {
        findings[index] = own;
        if (--open === 0 || isDenied(own)) resolve(findings.flat());
      });
    }
  });
}

/** The cheapest and safest go first: fixed texts, then scripts in this process, then other processes. */
async function decideAll(cases: Case[], hearing: Hearing): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const found of cases.filter(({ rule, error }) => error || isText(rule)))
    findings.push(...(await decide(found, hearing)));
  const remaining = cases.filter(({ rule, error }) => !error && !isText(rule));
  for (const found of remaining.filter(({ rule }) => isInline(rule))) {
    if (!isDenied(findings)) findings.push(...(await decide(found, hearing)));
  }
  const slow = remaining.filter(({ rule }) => !isInline(rule));
  return isDenied(findings) ? findings : [...findings, ...(await decideTogether(slow, hearing))];
}

/** Takes one rewrite at a time and has every other guard judge the result. Each rule rewrites at most once. */
async function judgeRewrites(first: Finding[], guards: Rule[], hearing: Hearing): Promise<Finding[]> {
  const kept = first.filter(({ counts }) => counts !== 'rewrite');
  let [latest, judges] = [first, guards];
  while (!isDenied(kept)) {
    const rewrite = latest.find(({ counts }) => counts === 'rewrite');
    if (!rewrite) break;
    try {
      hearing.rewrite(rewrite.value);
      kept.push(rewrite);
    } catch (cause) {
      kept.push(failureOf(rewrite.rule, cause));
    }
    judges = judges.filter((rule) => rule !== rewrite.rule);
    latest = await decideAll(casesFor(judges, hearing), hearing);
    kept.push(...latest.filter(({ said }) => ['deny', 'ask', 'warn', 'error'].includes(said)));
  }
  return kept;
}

/** What every rule but the observers says. Effects come last, one at a time, and not at all after a denial. */
export async function judge(rules: Rule[], hearing: Hearing): Promise<Finding[]> {
  const isEffect = ({ action }: Rule): boolean => action.kind === 'run';
  const deciding = rules.filter((rule) => !rule.background && !isEffect(rule));
  const first = await decideAll(casesFor(deciding, hearing), hearing);
  const findings = await judgeRewrites(first, deciding.filter(canDeny), hearing);
  if (isDenied(findings)) return findings;
  const effects = rules.filter((rule) => !rule.background && isEffect(rule) && rule.mode !== 'observe');
  for (const found of casesFor(effects, hearing)) findings.push(...(await decide(found, hearing)));
  return findings;
}
