import type { AnyEvent } from '../../model/codec.ts';
import type { AnyDecision } from '../../model/decisions.ts';
import type { Rule } from '../../model/policy.ts';
import type { Subject } from '../../model/subjects.ts';
import type { Result } from '../../sdk/script.ts';
import type { Call } from '../call.ts';

/** One rule's action on one event. */
export interface Task {
  rule: Rule;
  event: AnyEvent;
  subjects: Subject[];
  call: Call;
  /** The host whose policy has the rule. Another program may have made the call. */
  host: string;
  /** The policy's folder. */
  folder: string;
  /** The folder of the hook's shipped files. */
  hookFolder: string;
  timeoutMs: number;
  /** For a `background` rule. */
  outcome?: Result;
}

/** Carries out a script or a command. Rejects when it fails, runs out of time or is cancelled. */
export type Perform = (task: Task) => Promise<AnyDecision[]>;
