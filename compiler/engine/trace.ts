import type { AnyEvent } from '../model/codec.ts';
import type { AnyDecision } from '../model/decisions.ts';
import type { Outcome } from '../model/outcome.ts';
import type { Rule } from '../model/policy.ts';
import type { Subject } from '../model/subjects.ts';
import type { ShellAnalysis } from './shell/state.ts';

/** How one rule's conditions came out on one event. */
export interface Match {
  rule: Rule;
  event: AnyEvent;
  /** What met `when` and was not excused. */
  subjects: Subject[];
  /** What met `when`, but also `unless`. */
  excused: Subject[];
  /** The position of the first alternative of `when` that held for one of `subjects`, and of `unless` for `excused`. */
  alternatives: { when?: number; unless?: number };
  /** Why the conditions could not be judged. */
  error?: Error;
}

/** One decision of one rule. */
export interface RuleResult {
  rule: Rule;
  /** As the rule gave it. `none` is a rule that applied and had no objection. */
  decision: AnyDecision['kind'] | 'error' | 'none';
  /** What the host is told, after the rule's mode and the host's abilities. */
  applied: AnyDecision['kind'] | 'none';
  text: string;
  /** The host's own form of a rewritten input, a replaced output or a native reply. */
  value?: unknown;
}

/** What matched and why, and what came of it. */
export interface Trace {
  /** The call as it was last judged. Where the payload could not be decoded, only what all events share. */
  event: Omit<AnyEvent, 'name'>;
  /** Of that call's command line. Empty for other tools. */
  analysis(): ShellAnalysis;
  /** The rules that matched the call as it came, or had a subject excused. */
  matches: Match[];
  /** In the order in which they were reached. A rule after a denial has none. */
  results: RuleResult[];
  outcome: Outcome;
}
