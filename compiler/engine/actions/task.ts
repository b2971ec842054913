import type { AnyEvent } from '../../model/codec.ts';
import type { Decision } from '../../model/decisions.ts';
import type { Rule } from '../../model/policy.ts';
import type { Subject } from '../../model/subjects.ts';
import type { JsonObject } from '../../model/values.ts';
import type { CommandResult, Result } from '../../sdk/script.ts';
import type { AnalyseShell } from '../shell/analysis.ts';

/** One rule's action on one event. Plain data, so that it can be handed to another process. */
export interface Task {
  rule: Rule;
  event: AnyEvent;
  subjects: Subject[];
  /** The absolute path of the hook's shipped folder. */
  hookFolder: string;
  timeoutMs: number;
  outcome?: Result;
}

/** A portable decision, or a native event's own reply. */
export type Answer = Decision | { kind: 'reply'; reply: JsonObject };

/** How the dispatcher reaches the world. `hookc explain` swaps it for one that has no effects. */
export interface Services {
  analyseShell: AnalyseShell;
  /** Carries out a script or command action. Rejects when it fails or runs out of time. */
  perform(task: Task): Promise<Answer[]>;
  /** Counts a refused stop; false once the rule has used up its rounds. */
  spendRound(rule: Rule, event: AnyEvent): boolean;
}

/** Lets a command written as a hook for one host run on every host. */
export interface Protocol {
  /** The payloads that the command would get on its own host; none when `matcher` rules the event out. */
  payloads(event: AnyEvent, matcher: string | undefined): JsonObject[];
  /** The variables that its own host would set. */
  environment(event: AnyEvent, hookFolder: string): Record<string, string>;
  /** What its exit code and output mean. Throws where its own host would report a failed hook. */
  decisions(event: AnyEvent, payload: JsonObject, result: CommandResult): Decision[];
}
