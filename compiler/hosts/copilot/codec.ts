import type { Codec } from '../../model/codec.ts';
import { isObject, type JsonObject, stringOr } from '../../model/values.ts';
import { type Dialect, decodeFields, isContinued, originOf, responseText } from '../kit/snake-payload.ts';
import { changeInput } from '../kit/tools.ts';
import { capabilities } from './capabilities.ts';
import { native } from './native.ts';
import { tools } from './tools.ts';

const inputKeyOf = (payload: JsonObject): string =>
  ['toolArgs', 'toolInput'].find((key) => key in payload) ?? 'tool_input';

/** Arguments come as an object, as that object's JSON, or as the text of a patch. */
function parsed(input: unknown): unknown {
  if (typeof input !== 'string' || !/^\s*["{]/.test(input)) return input;
  try {
    return JSON.parse(input);
  } catch {
    return input;
  }
}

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

const dialect: Dialect = {
  tools,
  result(payload, kind) {
    if (payload.error !== undefined) return { ok: false, output: stringOr(payload.error) };
    const result = payload.toolResult ?? payload.tool_result;
    if (!isObject(result)) return { ok: null, output: responseText(payload.tool_response) };
    const output = stringOr(result.textResultForLlm ?? result.text_result_for_llm);
    if ((result.resultType ?? result.result_type) !== 'success') return { ok: false, output };
    // A command that fails still counts as a success; only the last line tells.
    const code = /exit code (\d+)>\s*$/.exec(output.slice(-100))?.[1];
    return { ok: kind === 'shell' ? (code === undefined ? null : code === '0') : true, output };
  },
};

export const codec: Codec = {
  host: 'copilot',
  capabilities,
  native,
  tools,
  blocksOnExit: ['preToolUse', 'permissionRequest'],
  origin: (payload) => originOf(inSnakeCase(payload)),
  decode: (name, payload, folders) => decodeFields(dialect, name, inSnakeCase(payload), folders),
  isContinued,
  changeInput: (tool, change) => changeInput(tools, tool, change),
  withInput: (payload, input) => ({ ...payload, [inputKeyOf(payload)]: input }),
  shapeOutput: (_, text) => ({ resultType: 'success', textResultForLlm: text }),
  // VS Code would take a second line as invalid output, and lose the decision.
  noticeLine: (message, payload) => ('session_id' in payload ? undefined : { type: 'progress', message }),
};
