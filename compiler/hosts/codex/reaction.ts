import { SILENCE, type Verdict } from '../../model/outcome.ts';
import { type JsonObject, stringOr } from '../../model/values.ts';
import { objectOr } from '../../support/json.ts';
import { crashed, discarded, type HookOutput, type Reaction, refused, replyIn, unread } from '../kit/reaction.ts';
import type { Sample } from '../kit/samples.ts';

const TAKES_BLOCK = /^(?:PreToolUse|PostToolUse|UserPromptSubmit|(?:Subagent)?Stop)$/;
const TAKES_PLAIN_TEXT = /^(?:SessionStart|UserPromptSubmit|SubagentStart)$/;
const CANCELLED_BY_HALT = /^(?:UserPromptSubmit|PreCompact)$/;

const COMMON_FIELDS = ['continue', 'stopReason', 'suppressOutput', 'systemMessage'];
const SPECIFIC_FIELDS: Record<string, string[]> = {
  SessionStart: ['additionalContext'],
  UserPromptSubmit: ['additionalContext'],
  SubagentStart: ['additionalContext'],
  PostToolUse: ['additionalContext'],
  PreToolUse: ['additionalContext', 'permissionDecision', 'permissionDecisionReason', 'updatedInput'],
  PermissionRequest: ['decision'],
};

const withoutNulls = (fields: unknown): JsonObject =>
  Object.fromEntries(Object.entries(objectOr(fields)).filter(([, value]) => value !== null));

function permissionFault({ permissionDecision, permissionDecisionReason, updatedInput }: JsonObject): string | false {
  if (updatedInput !== undefined) return permissionDecision !== 'allow' && 'updatedInput needs "allow"';
  if (permissionDecision === 'deny') return !stringOr(permissionDecisionReason).trim() && 'a denial needs a reason';
  return permissionDecision !== undefined && `permissionDecision "${permissionDecision}" is not supported here`;
}

/** Any of these makes Codex throw the whole reply away. */
function faultIn(event: string, reply: JsonObject, specific: JsonObject): string | false {
  const inner = SPECIFIC_FIELDS[event];
  const outer = [...COMMON_FIELDS, ...(TAKES_BLOCK.test(event) ? ['decision', 'reason'] : [])];
  const [stray] = [
    ...Object.keys(reply).filter((key) => !outer.includes(key) && !(inner && key === 'hookSpecificOutput')),
    ...Object.keys(specific).filter((key) => key !== 'hookEventName' && !inner?.includes(key)),
  ];
  if (stray) return `${event} takes no field "${stray}"`;
  if (reply.hookSpecificOutput && specific.hookEventName !== event) return `hookEventName is not ${event}`;
  if (reply.decision !== undefined && reply.decision !== 'block') return 'decision is not "block"';
  if (reply.decision === 'block' && !stringOr(reply.reason).trim()) return 'a block needs a reason';
  if (event.endsWith('ToolUse') && reply.suppressOutput === true) return `${event} cannot suppress output`;
  if (event === 'PreToolUse' && reply.continue === false) return 'PreToolUse cannot end the turn';
  return permissionFault(specific);
}

function decisionIn(event: string, reply: JsonObject, specific: JsonObject): [Verdict, unknown] {
  const { behavior, message } = objectOr(specific.decision);
  if (reply.decision === 'block') return ['deny', reply.reason];
  if (reply.continue === false && CANCELLED_BY_HALT.test(event)) return ['deny', reply.stopReason];
  if (specific.permissionDecision === 'deny') return ['deny', specific.permissionDecisionReason];
  return behavior === 'deny' ? ['deny', message] : [behavior === 'allow' ? 'approve' : 'pass', ''];
}

function read(event: string, reply: JsonObject): Reaction {
  const specific = withoutNulls(reply.hookSpecificOutput);
  const fault = faultIn(event, reply, specific);
  if (fault) return discarded(fault);
  const [verdict, reason] = decisionIn(event, reply, specific);
  return {
    verdict,
    reason: stringOr(reason),
    context: stringOr(specific.additionalContext),
    notice: stringOr(reply.systemMessage),
    input: specific.updatedInput,
    // After a call, the reason of a block takes the place of the tool's output.
    output: event === 'PostToolUse' && verdict === 'deny' ? reason : undefined,
  };
}

export function react({ event }: Sample, output: HookOutput): Reaction {
  const { stdout, stderr = '', code = 0 } = output;
  if (code === 2 && stderr.trim() && (TAKES_BLOCK.test(event) || event === 'PermissionRequest')) return refused(stderr);
  if (code !== 0) return crashed(output);
  const reply = replyIn(stdout);
  if (reply) return read(event, withoutNulls(reply));
  if (/^\s*[[{]/.test(stdout) || event.endsWith('Stop')) return discarded('stdout is not one JSON object');
  return TAKES_PLAIN_TEXT.test(event) ? { ...SILENCE, context: stdout.trim() } : unread(stdout);
}
