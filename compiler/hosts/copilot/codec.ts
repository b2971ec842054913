import type { Reply } from '../../model/codec.ts';
import { isObject, type JsonObject, stringOr, withoutEmpty } from '../../model/values.ts';
import { attempt } from '../../support/probe.ts';
import { type CodecSpec, defineCodec, responseText } from '../kit/codec.ts';
import { specific } from '../kit/event-table.ts';
import { EVENTS, pascalName } from './events.ts';
import { mcp, toolSpecs } from './tools.ts';

const inputKeyOf = (payload: JsonObject): string =>
  ['toolArgs', 'toolInput'].find((key) => key in payload) ?? 'tool_input';

/** Arguments come as an object, as that object's JSON, or as the text of a patch. */
const parsed = (input: unknown): unknown =>
  typeof input === 'string' && /^\s*["{]/.test(input) ? (attempt(() => JSON.parse(input)) ?? input) : input;

/** The CLI speaks camelCase; VS Code, and the CLI under a Pascal key, speak snake_case. */
const inSnakeCase = (payload: JsonObject): JsonObject => ({
  ...payload,
  session_id: payload.sessionId ?? payload.session_id,
  agent_id: payload.agentId ?? payload.agent_id,
  agent_type: payload.agentType ?? payload.agent_type,
  tool_name: payload.toolName ?? payload.tool_name,
  tool_input: parsed(payload[inputKeyOf(payload)]),
  last_assistant_message: payload.response ?? payload.last_assistant_message,
  source: payload.source === 'new' ? 'startup' : payload.source,
});

function result(payload: JsonObject, kind: string): ReturnType<CodecSpec['result']> {
  if (payload.error !== undefined) return { ok: false, output: stringOr(payload.error) };
  const outcome = payload.toolResult ?? payload.tool_result;
  if (!isObject(outcome)) return { ok: null, output: responseText(payload.tool_response) };
  const output = stringOr(outcome.textResultForLlm ?? outcome.text_result_for_llm);
  if ((outcome.resultType ?? outcome.result_type) !== 'success') return { ok: false, output };
  // A command that fails still counts as a success; only the last line tells.
  const code = /exit code (\d+)>\s*$/.exec(output.slice(-100))?.[1];
  return { ok: kind === 'shell' ? (code === undefined ? null : code === '0') : true, output };
}

/** The CLI reads only a reply's top level, and VS Code reads these fields only inside `hookSpecificOutput`. */
function sayTwice(event: string, reply: Reply): Reply {
  const { permissionDecision, permissionDecisionReason, modifiedArgs, additionalContext, decision, reason } = reply;
  const repeated = withoutEmpty({
    permissionDecision,
    permissionDecisionReason,
    updatedInput: modifiedArgs,
    additionalContext,
    ...(event.endsWith('Stop') && { decision, reason }),
  });
  if (Object.keys(repeated).length === 0) return reply;
  return { ...reply, ...specific({ hookEventName: pascalName(event), ...repeated }) };
}

export const codec = defineCodec({
  host: 'copilot',
  events: EVENTS,
  tools: { nameKey: 'toolName', inputKey: 'toolArgs' },
  toolSpecs,
  mcp,
  blocksOnExit: ['preToolUse', 'permissionRequest'],
  normalise: inSnakeCase,
  result,
  finish: sayTwice,
  withInput: (payload, input) => ({ ...payload, [inputKeyOf(payload)]: input }),
  shapeOutput: (_, text) => ({ resultType: 'success', textResultForLlm: text }),
  // VS Code would take a second line as invalid output, and lose the decision.
  noticeLine: (message, payload) => ('session_id' in payload ? undefined : { type: 'progress', message }),
});
