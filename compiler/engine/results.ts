import { type AnyDecision, type Effect, honouredAs } from '../model/decisions.ts';
import { canDeny, type Rule } from '../model/policy.ts';
import { messageOf } from '../model/values.ts';
import { clipped } from '../support/text.ts';
import { MAX_TEXT, PastLimit } from './limits.ts';
import type { RuleResult } from './trace.ts';

export const noObjection = (rule: Rule): RuleResult => ({ rule, decision: 'none', applied: 'none', text: '' });

/** Throws when the host cannot honour the decision, so that it is never dropped in silence. */
export function resultFor(rule: Rule, given: AnyDecision, effects: readonly Effect[]): RuleResult {
  const decision = given.kind;
  const text = 'text' in given ? clipped(given.text, MAX_TEXT) : '';
  if (rule.mode === 'observe') return { rule, decision, applied: 'none', text };
  const softened = rule.mode === 'warn' && (decision === 'deny' || decision === 'ask');
  const applied = honouredAs(softened ? 'warn' : decision, rule.event, effects);
  if (!applied) throw new Error(`this host cannot honour ${decision} on ${rule.event}`);
  return { rule, decision, applied, text };
}

export function failureOf(rule: Rule, error: unknown): RuleResult {
  const refused = error instanceof PastLimit && canDeny(rule) && rule.event === 'before-tool';
  const denies = (refused || rule.failClosed) && rule.mode === 'block';
  const cause = clipped(messageOf(error), MAX_TEXT);
  const text = refused ? cause : `This hook failed, so it ${denies ? 'denies' : 'did not take effect'}: ${cause}`;
  return { rule, decision: 'error', applied: denies ? 'deny' : 'none', text };
}
