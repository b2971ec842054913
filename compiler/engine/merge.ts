import type { Effect } from '../model/decisions.ts';
import type { Outcome, Verdict } from '../model/outcome.ts';
import { isObject, type JsonObject } from '../model/values.ts';
import { type Finding, labelOf } from './findings.ts';

const VERDICTS = ['deny', 'ask', 'approve'] as const;
/** Values of hosts' own replies that no other script's reply may undo, the weakest first. */
const STRICT_VALUES: unknown[] = ['ask', false, 'cancel', 'decline', 'block', 'deny'];

export const verdictOf = (findings: Finding[]): Verdict =>
  VERDICTS.find((verdict) => findings.some(({ counts }) => counts === verdict)) ?? 'pass';

/** Rules that say the same thing, as all do about a broken payload, share a paragraph. */
function paragraphs(findings: Finding[]): string {
  const labels = new Map<string, Set<string>>();
  for (const { rule, counts, text } of findings) {
    const group = labels.get(text) ?? new Set();
    if (counts !== 'context' && ![...group].some((label) => label.startsWith(`[${rule.hook}/`)))
      group.add(labelOf(rule));
    labels.set(text, group);
  }
  return [...labels]
    .map(([text, group]) => [...group, text].join(' ').trim())
    .filter(Boolean)
    .join('\n\n');
}

/** Deny beats ask beats approve. Short of a deny, every hook's context, and the last rewrite, are kept. */
export function mergeFindings(findings: Finding[], effects: readonly Effect[]): Outcome {
  const verdict = verdictOf(findings);
  const standing = verdict === 'deny' ? [] : findings;
  const warnings = standing.filter(({ counts }) => counts === 'warn');
  const failures = findings.filter(({ said }) => said === 'error');
  const forUser = [...warnings, ...standing.filter(({ counts }) => counts === 'tell'), ...failures];
  const forAgent = standing.filter(({ counts }) => counts === 'context' || counts === 'warn');
  if (!effects.includes('tell')) forAgent.push(...failures);
  return {
    verdict,
    reason: verdict === 'approve' ? '' : paragraphs(findings.filter(({ counts }) => counts === verdict)),
    context: effects.includes('context') ? paragraphs(forAgent) : '',
    notice: effects.includes('tell') ? paragraphs(forUser) : '',
    input: standing.findLast(({ counts }) => counts === 'rewrite')?.value,
    output: findings.findLast(({ counts }) => counts === 'replace-output')?.value,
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
export function mergeReplies(first: JsonObject, second: JsonObject): JsonObject {
  const merged = { ...first };
  for (const [key, value] of Object.entries(second))
    merged[key] = key in first ? mergeValues(key, first[key], value) : value;
  return merged;
}
