import { isDeepStrictEqual } from 'node:util';
import type { AnyEvent } from '../../../model/codec.ts';
import { approve, ask, context, type Decision, deny, replaceOutput, rewrite, tell } from '../../../model/decisions.ts';
import type { CommandResult } from '../../../model/program.ts';
import { asText, isObject, type JsonObject, stringOr, valueAt } from '../../../model/values.ts';
import { parseObject } from '../../../support/json.ts';

const BLOCKING_EXIT = 2;
const NO_REASON = 'Blocked by a hook that gave no reason.';
const PLAIN_TEXT_IS_CONTEXT = ['SessionStart', 'UserPromptSubmit'];
const STOPS = ['Stop', 'SubagentStop'];

/** Where a block does not deny: after a call it only adds feedback, and on the others only the user hears of it. */
const BLOCK_MEANS: Record<string, (text: string) => Decision> = {
  PostToolUse: context,
  PostToolUseFailure: context,
  SessionStart: tell,
  SubagentStart: tell,
  SessionEnd: tell,
};

const reasonFrom = (text: unknown): string => stringOr(text).trim() || NO_REASON;
const block = (name: string, reason: unknown): Decision => (BLOCK_MEANS[name] ?? deny)(reasonFrom(reason));

function rewriteOf({ host, tool }: AnyEvent, payload: JsonObject, input: JsonObject): Decision[] {
  if (isDeepStrictEqual(input, payload.tool_input)) return [];
  if (host === 'claude' || tool?.kind === 'mcp') return [rewrite({ input })];
  if (typeof input.command === 'string') return [rewrite({ command: input.command })];
  const content = input.content ?? input.new_string;
  const isSameFile = input.file_path === valueAt(payload, 'tool_input.file_path');
  if (typeof content === 'string' && isSameFile) return [rewrite({ content })];
  throw new Error('on this host, updatedInput can change only a command or the text being written');
}

/** `permissionDecision: "allow"` counts as no objection: elsewhere it would override the user's own deny rules. */
function specificDecisions(event: AnyEvent, payload: JsonObject, output: JsonObject): Decision[] {
  const name = stringOr(payload.hook_event_name);
  if (output.hookEventName !== name) throw new Error(`hookSpecificOutput needs "hookEventName": "${name}"`);
  const { permissionDecision, permissionDecisionReason, updatedInput, additionalContext } = output;
  const behavior = valueAt(output, 'decision.behavior');
  const replacement = output.updatedToolOutput ?? output.updatedMCPToolOutput;
  if (permissionDecision === 'deny') return [deny(reasonFrom(permissionDecisionReason))];
  if (behavior === 'deny') return [deny(reasonFrom(valueAt(output, 'decision.message')))];
  const found: Decision[] = [];
  if (permissionDecision === 'ask') found.push(ask(reasonFrom(permissionDecisionReason)));
  if (behavior === 'allow') found.push(approve());
  if (isObject(updatedInput)) found.push(...rewriteOf(event, payload, updatedInput));
  if (replacement) found.push(replaceOutput(asText(valueAt(replacement, 'stdout') ?? replacement)));
  if (additionalContext) found.push((STOPS.includes(name) ? deny : context)(asText(additionalContext)));
  return found;
}

function replyDecisions(event: AnyEvent, payload: JsonObject, reply: JsonObject): Decision[] {
  const name = stringOr(payload.hook_event_name);
  const notices = reply.systemMessage ? [tell(asText(reply.systemMessage))] : [];
  if (reply.continue === false) return STOPS.includes(name) ? notices : [block(name, reply.stopReason), ...notices];
  if (reply.decision === 'block') return [block(name, reply.reason), ...notices];
  const output = reply.hookSpecificOutput;
  return [...(isObject(output) ? specificDecisions(event, payload, output) : []), ...notices];
}

export function decisions(event: AnyEvent, payload: JsonObject, { code, stdout, stderr }: CommandResult): Decision[] {
  const name = stringOr(payload.hook_event_name);
  const reply = parseObject(stdout.trim());
  if (code === BLOCKING_EXIT) {
    const stated = valueAt(reply, 'hookSpecificOutput.permissionDecisionReason') ?? reply?.reason;
    return [block(name, stderr.trim() || stated)];
  }
  const found = reply ? replyDecisions(event, payload, reply) : [];
  if (found.some(({ kind }) => kind === 'deny')) return found;
  if (code !== 0)
    throw new Error(`the command failed (${code === null ? 'killed' : `exit ${code}`}): ${stderr.trim()}`);
  return !reply && stdout.trim() && PLAIN_TEXT_IS_CONTEXT.includes(name) ? [context(stdout.trim())] : found;
}
