import type { Action } from '../../model/policy.ts';
import { asList, valueAt, withoutEmpty } from '../../model/values.ts';
import type { RuleSpec } from '../schema/hook.ts';
import type { Hook } from './hook.ts';

export const ACTION_KEYS = ['deny', 'ask', 'warn', 'context', 'tell', 'require', 'run', 'script'] as const;

const DEFAULT_ROUNDS = 3;

export const actionKeysOf = (rule: Partial<RuleSpec>): (typeof ACTION_KEYS)[number][] =>
  ACTION_KEYS.filter((key) => rule[key] !== undefined);

export function actionOf(rule: Partial<RuleSpec>): Action | undefined {
  const { context, require, run, script, protocol, matcher } = rule;
  if (typeof context === 'object') return { kind: 'context-run', argv: asList(context.run) };
  if (require) return { kind: 'require', argv: asList(require) };
  if (run && protocol) return withoutEmpty({ kind: 'protocol', argv: asList(run), protocol, matcher });
  if (run) return { kind: 'run', argv: asList(run) };
  if (script) return { kind: 'script', file: script.replaceAll('\\', '/').replace(/^\.\//, '') };
  const kind = (['deny', 'ask', 'warn', 'context', 'tell'] as const).find((key) => rule[key] !== undefined);
  return kind && { kind, text: String(rule[kind]).trimEnd() };
}

export function roundsOf({ rounds, deny }: Partial<RuleSpec>, { options }: Hook): number {
  if (typeof rounds === 'string') return Number(valueAt({ options }, rounds.slice(1, -1)));
  return rounds ?? (deny ? 1 : DEFAULT_ROUNDS);
}
