import type { RuleResult } from '../../engine/trace.ts';
import type { Expectation, Reaction } from '../../hosts/kit/reaction.ts';
import type { Mode } from '../../model/policy.ts';
import type { FileAccess, ShellCommand } from '../../model/subjects.ts';

/** How one rule bears on the call. */
export interface RuleNote {
  hook: string;
  rule: string;
  /** Where the rule is written. */
  file: string;
  line: number;
  mode: Mode;
  /**
   * What the rule said, or why it said nothing: `would-act` and `afterwards` are held back by `explain`,
   * `not-reached` follows another rule's denial, `excused` is by its `unless`, and `off` is by hookc.yaml.
   */
  status: RuleResult['decision'] | 'would-act' | 'afterwards' | 'not-reached' | 'excused' | 'off';
  /** The commands and files that it matched. */
  subjects: string[];
  /** The condition that matched, or excused, as its author wrote it. */
  condition?: unknown;
  /** Its words, or what it would do. */
  text: string;
  hosts: string[];
  /** Its hook is installed with `--user`. */
  user?: boolean;
}

export interface HostNote extends Reaction {
  host: string;
  /** The host's own name for the event. */
  event: string;
  decision: Expectation;
  /** The rules that could still change the decision, had they been carried out. */
  undecided: string[];
  /** What the hook would print. */
  stdout: string;
}

export interface Explanation {
  root: string;
  cwd: string;
  commands: Pick<ShellCommand, 'shell' | 'program' | 'argv' | 'operands' | 'flags' | 'cwd'>[];
  files: Omit<FileAccess, 'content'>[];
  /** Why the command could not be analysed in full. */
  refusal?: string;
  /** The hooks that are on. */
  hooks: string[];
  /** Hooks are installed with `--user` from a list that is not known here, and are left out. */
  omitsUserHooks: boolean;
  /** The hooks that have handlers of their own for this call, which were not run. */
  ownHandlers: string[];
  rules: RuleNote[];
  hosts: HostNote[];
}
