import { type Outcome, SILENCE } from '../../model/outcome.ts';
import type { TestSpec } from '../../model/test-spec.ts';
import type { JsonObject } from '../../model/values.ts';
import { parseObject } from '../../support/json.ts';

/** How one handler ended. */
export interface HookOutput {
  stdout: string;
  stderr?: string;
  /** Default: 0. Null when a signal ended it. */
  code?: number | null;
}

/** What a host does after a hook has run. */
export interface Reaction extends Outcome {
  /** Why the host takes the hook for failed, or throws its reply away. */
  fault?: string;
}

export const discarded = (fault: string): Reaction => ({ ...SILENCE, fault });

export const refused = (reason: string): Reaction => ({ ...SILENCE, verdict: 'deny', reason });

export const crashed = ({ code, stderr = '' }: HookOutput): Reaction =>
  discarded(`the hook ${code === null ? 'was killed' : `exited with ${code}`}. ${stderr.slice(-500)}`.trim());

/** The one JSON object that is all of `text`. No text is an empty reply. */
export const replyIn = (text: string): JsonObject | undefined => (/^[ \t\r\n]*$/.test(text) ? {} : parseObject(text));

/** Text that is no reply is dropped. That is a fault when it holds one, such as a denial after a log line. */
export const unread = (text: string): Reaction =>
  text.includes('{"') ? discarded('stdout is not one JSON object') : SILENCE;

const STRICTEST_FIRST = ['deny', 'ask', 'approve', 'pass'] as const;

/** What a host does after several handlers of one event. */
export function combined(reactions: Reaction[]): Reaction {
  const verdict = STRICTEST_FIRST.find((one) => reactions.some((reaction) => reaction.verdict === one)) ?? 'pass';
  const joined = (key: 'reason' | 'context' | 'notice' | 'fault'): string =>
    reactions
      .map((reaction) => reaction[key])
      .filter(Boolean)
      .join('\n');
  return {
    verdict,
    reason: joined('reason'),
    context: joined('context'),
    notice: joined('notice'),
    input: reactions.findLast(({ input }) => input !== undefined)?.input,
    output: reactions.findLast(({ output }) => output !== undefined)?.output,
    fault: joined('fault') || undefined,
  };
}

export type Expectation = TestSpec['expect'];

/** The one word for what a host does. */
export function decisionOf({ verdict, input, output, context, notice }: Reaction): Expectation {
  if (verdict !== 'pass') return verdict;
  if (input !== undefined) return 'rewrite';
  if (output !== undefined) return 'replace-output';
  if (context) return notice ? 'warn' : 'context';
  return notice ? 'tell' : 'pass';
}
