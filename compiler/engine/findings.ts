import type { Effect } from '../model/decisions.ts';
import { canDeny, MODES, type Mode, type Rule } from '../model/policy.ts';
import { messageOf } from '../model/values.ts';
import type { Answer } from './actions/task.ts';
import { MAX_TEXT, PastLimit } from './limits.ts';

/** What one rule said about one event. */
export interface Finding {
  rule: Rule;
  /** As the rule gave it. `none` is a rule that applied and had no objection. */
  said: Answer['kind'] | 'error' | 'none';
  /** What counts, after the rule's mode and the host's abilities. */
  counts: Answer['kind'] | 'none';
  text: string;
  /** The host's own form of a rewritten input, a replaced output or a native reply. */
  value?: unknown;
}

export const labelOf = ({ hook, id }: Rule): string => `[${hook}/${id}]`;

/** Applies `HOOKC_MODE=name=warn,other=observe`. */
export function withModeOverrides(rules: Rule[], setting: string | undefined): Rule[] {
  if (!setting) return rules;
  const modes = new Map(setting.split(',').map((pair) => pair.split('=').map((part) => part.trim()) as [string, Mode]));
  return rules.map((rule) => {
    const mode = modes.get(rule.hook);
    return mode && MODES.includes(mode) ? { ...rule, mode } : rule;
  });
}

/** The nearest thing to `kind` that the host honours. */
export function honouredAs(
  kind: Answer['kind'],
  event: string,
  effects: readonly Effect[],
): Answer['kind'] | undefined {
  if (kind === 'warn') return effects.includes('context') || effects.includes('tell') ? kind : undefined;
  if (kind === 'reply' || effects.includes(kind)) return kind;
  if (kind === 'ask' && event === 'before-tool') return honouredAs('deny', event, effects);
  // A call that has already failed can only be commented on.
  if (kind === 'deny' && event === 'after-tool') return honouredAs('warn', event, effects);
  return undefined;
}

const clip = (text: string): string => (text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text);

/** Throws when the host cannot honour the answer, so that it is never dropped in silence. */
export function findingFor(rule: Rule, answer: Answer, effects: readonly Effect[]): Finding {
  const said = answer.kind;
  const text = 'text' in answer ? clip(answer.text) : '';
  if (rule.mode === 'observe') return { rule, said, counts: 'none', text };
  const softened = rule.mode === 'warn' && (said === 'deny' || said === 'ask');
  const counts = honouredAs(softened ? 'warn' : said, rule.event, effects);
  if (!counts) throw new Error(`this host cannot honour ${said} on ${rule.event}`);
  return { rule, said, counts, text };
}

export function failureOf(rule: Rule, error: unknown): Finding {
  const refused = error instanceof PastLimit && canDeny(rule) && rule.event === 'before-tool';
  const denies = (refused || rule.failClosed) && rule.mode === 'block';
  const cause = clip(messageOf(error));
  const text = refused ? cause : `This hook failed, so it ${denies ? 'denies' : 'did not take effect'}: ${cause}`;
  return { rule, said: 'error', counts: denies ? 'deny' : 'none', text };
}
