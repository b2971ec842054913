import type { Verdict } from '../../model/outcome.ts';
import { type JsonObject, stringOr } from '../../model/values.ts';
import { objectOr } from '../../support/json.ts';
import { crashed, type HookOutput, type Reaction, refused, replyIn, unread } from '../kit/reaction.ts';
import type { Sample } from '../kit/samples.ts';

const DENIES_ON_CRASH = /^(?:preToolUse|permissionRequest)$/;
const TAKES_BLOCK = /^(?:userPromptSubmitted|postToolUse|agentStop|subagentStop)$/;
const TAKES_CONTEXT = /^(?:sessionStart|subagentStart|userPromptSubmitted|preToolUse|postToolUse.*|notification)$/;

const PERMISSIONS: Record<string, Verdict> = { deny: 'deny', ask: 'ask', allow: 'approve' };

function decisionIn(event: string, reply: JsonObject): [Verdict | undefined, unknown] {
  if (event === 'preToolUse') return [PERMISSIONS[stringOr(reply.permissionDecision)], reply.permissionDecisionReason];
  if (event === 'permissionRequest') return [PERMISSIONS[stringOr(reply.behavior)], reply.message];
  return TAKES_BLOCK.test(event) && reply.decision === 'block' ? ['deny', reply.reason] : ['pass', ''];
}

/** The CLI reads a reply's top level, after any progress lines. Only `PreToolUse` also reads Claude Code's form. */
export function react({ event, payload }: Sample, output: HookOutput): Reaction {
  const { stdout, code = 0 } = output;
  const lines = stdout.split('\n');
  const progress = lines.filter((line) => replyIn(line)?.type === 'progress');
  const rest = lines.filter((line) => !progress.includes(line)).join('\n');
  const reply = replyIn(rest);
  if (code === 2 && DENIES_ON_CRASH.test(event)) return refused(stringOr(reply?.permissionDecisionReason));
  if (code !== 0) return { ...crashed(output), verdict: DENIES_ON_CRASH.test(event) ? 'deny' : 'pass' };
  if (!reply) return unread(rest);
  const specific = objectOr(payload.hook_event_name === 'PreToolUse' && reply.hookSpecificOutput);
  Object.assign(reply, specific, specific.updatedInput && { modifiedArgs: specific.updatedInput });
  const [verdict = 'pass', reason] = decisionIn(event, reply);
  return {
    verdict,
    reason: stringOr(reason),
    context: TAKES_CONTEXT.test(event) ? stringOr(reply.additionalContext) : '',
    notice: progress.map((line) => stringOr(replyIn(line)?.message)).join('\n'),
    input: event === 'preToolUse' ? reply.modifiedArgs : (reply.modifiedPrompt ?? reply.modifiedTransformedPrompt),
    output: event === 'postToolUse' ? reply.modifiedResult : reply.modifiedResponse,
  };
}
