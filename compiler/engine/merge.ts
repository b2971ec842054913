import type { Codec } from '../model/codec.ts';
import type { Effect } from '../model/decisions.ts';
import type { Outcome, Verdict } from '../model/outcome.ts';
import { labelOf } from '../model/policy.ts';
import { asciiJson, isObject, type JsonObject } from '../model/values.ts';
import type { RuleResult } from './trace.ts';

const VERDICTS = ['deny', 'ask', 'approve'] as const;
/** Values of hosts' own replies that no other script's reply may undo, the weakest first. */
const STRICT_VALUES: unknown[] = ['ask', false, 'cancel', 'decline', 'block', 'deny'];

export const verdictOf = (results: RuleResult[]): Verdict =>
  VERDICTS.find((verdict) => results.some(({ applied }) => applied === verdict)) ?? 'pass';

/** Rules that say the same thing, as all do about a broken payload, share a paragraph. */
function paragraphs(results: RuleResult[]): string {
  const labels = new Map<string, Set<string>>();
  for (const { rule, applied, text } of results) {
    const group = labels.get(text) ?? new Set();
    if (applied !== 'context' && ![...group].some((label) => label.startsWith(`[${rule.hook}/`)))
      group.add(labelOf(rule));
    labels.set(text, group);
  }
  return [...labels]
    .map(([text, group]) => [...group, text].join(' ').trim())
    .filter(Boolean)
    .join('\n\n');
}

/** Deny beats ask beats approve. Short of a deny, every hook's context, and the last rewrite, are kept. */
export function mergeResults(results: RuleResult[], effects: readonly Effect[]): Outcome {
  const verdict = verdictOf(results);
  const standing = verdict === 'deny' ? [] : results;
  const warnings = standing.filter(({ applied }) => applied === 'warn');
  const failures = results.filter(({ decision }) => decision === 'error');
  const forUser = [...warnings, ...standing.filter(({ applied }) => applied === 'tell'), ...failures];
  const forAgent = standing.filter(({ applied }) => applied === 'context' || applied === 'warn');
  if (!effects.includes('tell')) forAgent.push(...failures);
  return {
    verdict,
    reason: verdict === 'approve' ? '' : paragraphs(results.filter(({ applied }) => applied === verdict)),
    context: effects.includes('context') ? paragraphs(forAgent) : '',
    notice: effects.includes('tell') ? paragraphs(forUser) : '',
    input: standing.findLast(({ applied }) => applied === 'rewrite')?.value,
    output: results.findLast(({ applied }) => applied === 'replace-output')?.value,
  };
}

function mergeValues(key: string, first: unknown, second: unknown): unknown {
  if (isObject(first) && isObject(second) && !/^(?:updated|modified)/.test(key)) return mergeReplies(first, second);
  if (Array.isArray(first) && Array.isArray(second)) return [...first, ...second];
  if (typeof first === 'string' && first !== second && /(?:context|message|reason)$/i.test(key)) {
    return `${first}\n\n${second}`;
  }
  return STRICT_VALUES.indexOf(first) > STRICT_VALUES.indexOf(second) ? first : second;
}

/** Joins two replies in a host's own format: texts and lists add up, and the stricter decision stays. */
function mergeReplies(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...first };
  for (const [key, value] of Object.entries(second))
    merged[key] = key in first ? mergeValues(key, first[key], value) : value;
  return merged;
}

/** The stdout that tells a host an outcome, together with any replies that scripts gave in the host's own format. */
export function formatReply(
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
