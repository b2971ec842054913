import type { Effect } from './decisions.ts';
import type { Outcome } from './outcome.ts';

export type Reply = Record<string, unknown>;

/** A host's own events, for rules with `event: <host>:<name>`. Bundled into hooks, so it has no dependencies. */
export interface NativeSurface {
  /** The host's stable events, in its own spelling. */
  eventNames: readonly string[];
  /** Which portable decisions this event honours. */
  effects(event: string): readonly Effect[];
  /** Whether a hook on this event takes over the host's own work, which then fails without a script's reply. */
  needsReply?(event: string): boolean;
  /** Portable decisions as this event's reply. Empty when there is nothing to say. */
  encode(event: string, outcome: Outcome): Reply;
  /** Why the host would reject or ignore a script's reply; undefined when it is sound. */
  problemWith(event: string, reply: Reply): string | undefined;
  /** The hook's stdout for a sound, non-empty reply. */
  print(event: string, reply: Reply): string;
}
