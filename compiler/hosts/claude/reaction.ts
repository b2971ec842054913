import { SILENCE, type Verdict } from '../../model/outcome.ts';
import { isObject, type JsonObject, stringOr, valueAt } from '../../model/values.ts';
import { objectOr } from '../../support/json.ts';
import { crashed, discarded, type HookOutput, type Reaction, refused, replyIn, unread } from '../kit/reaction.ts';
import type { Sample } from '../kit/samples.ts';

const TAKES_PERMISSION = /^(?:PreToolUse|PreSkillShellCommand|PreModelSwitch)$/;
const TAKES_BLOCK =
  /^(?:PreToolUse|PreSkill.*|UserPrompt.*|PostTool.*|(?:Subagent)?Stop|PreCompact|Task.*|TeammateIdle|ConfigChange)$/;
const TAKES_CONTEXT = /^(?:SessionStart|UserPrompt.*|PreToolUse|PostTool.*|SubagentStart|PostModelSwitch|.*Stop)$/;
const TAKES_PLAIN_TEXT = /^(?:SessionStart|UserPromptSubmit)$/;

const PERMISSIONS: Record<string, Verdict> = { deny: 'deny', ask: 'ask', allow: 'approve', defer: 'pass' };

function faultIn(event: string, reply: JsonObject, specific: JsonObject): string | undefined {
  if ([...Object.values(reply), ...Object.values(specific)].includes(null)) return 'a field is null';
  if (reply.hookSpecificOutput && specific.hookEventName !== event) return `hookEventName is not ${event}`;
  if (!['block', 'approve', undefined].includes(reply.decision as string)) return 'decision has an unknown value';
  const { permissionDecision = 'allow' } = specific;
  return Object.hasOwn(PERMISSIONS, String(permissionDecision)) ? undefined : 'permissionDecision has an unknown value';
}

function decisionIn(event: string, reply: JsonObject, specific: JsonObject): [Verdict | undefined, unknown] {
  if (reply.decision === 'block' && TAKES_BLOCK.test(event)) return ['deny', reply.reason];
  if (TAKES_PERMISSION.test(event))
    return [PERMISSIONS[stringOr(specific.permissionDecision)], specific.permissionDecisionReason];
  if (event.startsWith('Elicitation')) return [specific.action === 'decline' ? 'deny' : 'pass', ''];
  const { behavior, message } = objectOr(event === 'PermissionRequest' && specific.decision);
  return [PERMISSIONS[stringOr(behavior)], message];
}

function read({ event, payload }: Sample, reply: JsonObject): Reaction {
  const specific = objectOr(reply.hookSpecificOutput);
  const fault = faultIn(event, reply, specific);
  if (fault) return discarded(fault);
  const [verdict = 'pass', reason] = decisionIn(event, reply, specific);
  const replacement = event === 'PostToolUse' ? specific.updatedToolOutput : undefined;
  return {
    verdict,
    reason: stringOr(reason),
    context: TAKES_CONTEXT.test(event) ? stringOr(specific.additionalContext) : '',
    notice: stringOr(reply.systemMessage),
    input: TAKES_PERMISSION.test(event) ? specific.updatedInput : valueAt(specific, 'decision.updatedInput'),
    // A replacement counts only when it is shaped like the tool's own response.
    output: isObject(replacement) === isObject(payload.tool_response) ? replacement : undefined,
  };
}

export function react(sample: Sample, output: HookOutput): Reaction {
  const { event } = sample;
  const { stdout, stderr = '', code = 0 } = output;
  const reply = replyIn(stdout.trim());
  const reaction = reply ? read(sample, reply) : unread(stdout);
  if (reaction.verdict === 'deny' && code !== null) return reaction;
  if (code === 2) return TAKES_BLOCK.test(event) || TAKES_PERMISSION.test(event) ? refused(stderr) : SILENCE;
  if (code !== 0) return crashed(output);
  if (event === 'WorktreeCreate') return stdout.trim() ? SILENCE : discarded('the hook printed no path');
  return !reply && TAKES_PLAIN_TEXT.test(event) ? { ...SILENCE, context: stdout.trim() } : reaction;
}
