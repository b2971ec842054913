export const EFFECTS = ['deny', 'ask', 'context', 'tell', 'rewrite', 'replace-output', 'approve'] as const;
/** Something a host can do with a hook's answer. A warning is `context` and `tell` together. */
export type Effect = (typeof EFFECTS)[number];

/** A new shell command, new text for a single written file, or the host's own arguments in full. */
export type InputChange = { command: string } | { content: string } | { input: unknown };

export interface TextDecision<Kind extends string> {
  kind: Kind;
  text: string;
}

export type Decision =
  | TextDecision<'deny'>
  | TextDecision<'ask'>
  | TextDecision<'warn'>
  | TextDecision<'context'>
  | TextDecision<'tell'>
  | TextDecision<'replace-output'>
  | { kind: 'rewrite'; change: InputChange }
  | { kind: 'approve' };

/** Blocks the action. On `stop` it means "keep working". */
export const deny = (reason: string): TextDecision<'deny'> => ({ kind: 'deny', text: reason });

/** Has the user confirm the tool call. A host that cannot ask denies. */
export const ask = (reason: string): TextDecision<'ask'> => ({ kind: 'ask', text: reason });

/** Text for both the agent and the user. */
export const warn = (text: string): TextDecision<'warn'> => ({ kind: 'warn', text });

/** Text for the agent. */
export const context = (text: string): TextDecision<'context'> => ({ kind: 'context', text });

/** Text for the user. */
export const tell = (text: string): TextDecision<'tell'> => ({ kind: 'tell', text });

/** Changes a tool's input on `before-tool`. Every guard then judges the new input too. */
export const rewrite = (change: InputChange): Extract<Decision, { kind: 'rewrite' }> => ({ kind: 'rewrite', change });

/** Shows the agent this text instead of the tool's output, on `after-tool`. */
export const replaceOutput = (text: string): TextDecision<'replace-output'> => ({ kind: 'replace-output', text });

/** Answers a `permission-request` with yes, so the user is not asked. */
export const approve = (): Extract<Decision, { kind: 'approve' }> => ({ kind: 'approve' });
