export type Verdict = 'deny' | 'ask' | 'approve' | 'pass';

/** All hooks' decisions on one event, merged, and reduced to what the host can honour. A codec turns it into a reply. */
export interface Outcome {
  verdict: Verdict;
  /** Why, for `deny` and `ask`. */
  reason: string;
  /** Text for the agent. */
  context: string;
  /** Text for the user. */
  notice: string;
  /** The tool's new arguments, in the host's own shape. */
  input?: unknown;
  /** What the agent sees instead of the tool's output, in the host's own shape. */
  output?: unknown;
}

export const SILENCE: Outcome = { verdict: 'pass', reason: '', context: '', notice: '' };
