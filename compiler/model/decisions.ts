export const EFFECTS = ['deny', 'ask', 'context', 'tell', 'rewrite', 'replace-output', 'approve'] as const;
/** Something a host can do with a hook's answer. A warning is `context` and `tell` together. */
export type Effect = (typeof EFFECTS)[number];

/** A new shell command, text in place of what the call adds to a single file, or the host's own arguments in full. */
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

/** A portable decision, or a native event's own reply. */
export type AnyDecision = Decision | { kind: 'reply'; reply: Record<string, unknown> };

/** The nearest thing to `kind` that a host with these effects honours. */
export function honouredAs(
  kind: AnyDecision['kind'],
  event: string,
  effects: readonly Effect[],
): AnyDecision['kind'] | undefined {
  if (kind === 'warn') return effects.includes('context') || effects.includes('tell') ? kind : undefined;
  if (kind === 'reply' || effects.includes(kind)) return kind;
  if (kind === 'ask' && event === 'before-tool') return honouredAs('deny', event, effects);
  // A call that has already failed can only be commented on.
  if (kind === 'deny' && event === 'after-tool') return honouredAs('warn', event, effects);
  return undefined;
}
