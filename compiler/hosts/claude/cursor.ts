import type { Codec } from '../../model/codec.ts';
import { asList, stringOr, valueAt } from '../../model/values.ts';
import { type Dialect, decodeFields, isContinued, originOf, responseText, withInput } from '../kit/snake-payload.ts';
import { changeInput, type ToolTable } from '../kit/tools.ts';
import { capabilities } from './capabilities.ts';
import { native } from './native.ts';

const tools: ToolTable = {
  nameKey: 'tool_name',
  inputKey: 'tool_input',
  mcp: (name) => (name.startsWith('MCP:') ? { server: '', tool: name.slice(4) } : undefined),
  specs: {
    Shell: { kind: 'shell', command: 'command', shell: 'unknown' },
    Read: { kind: 'read', path: 'file_path' },
    Write: { kind: 'write', path: 'file_path', content: 'content', form: 'whole' },
    Delete: { kind: 'write', path: 'file_path', removes: true },
    Grep: { kind: 'search', pattern: 'pattern', path: 'path', filter: 'glob' },
    Task: { kind: 'agent', prompt: 'prompt', agentType: 'subagent_type' },
  },
};

const dialect: Dialect = { tools, result: ({ tool_output }) => ({ ok: null, output: responseText(tool_output) }) };

/** Cursor runs Claude Code's hook files with a payload of its own, and understands the replies. */
export const cursorCodec: Codec = {
  host: 'cursor',
  // Cursor would run the tool unprompted after an `ask`.
  capabilities: { ...capabilities, 'before-tool': { PreToolUse: ['deny', 'context', 'tell', 'rewrite'] } },
  native,
  tools,
  blocksOnExit: ['PreToolUse'],
  origin: (payload) => ({
    ...originOf(payload),
    sessionId: stringOr(payload.conversation_id ?? payload.session_id),
    cwd: stringOr(valueAt(payload, 'tool_input.cwd') || payload.cwd || asList(payload.workspace_roots)[0]),
  }),
  decode(name, payload, folders) {
    const { loop_count: loops, status } = payload;
    // A turn that the user cut short, or that failed, is not the agent's wish to stop.
    if (name.endsWith('stop') && (status === 'aborted' || status === 'error')) return undefined;
    return decodeFields(
      dialect,
      name,
      { ...payload, stop_hook_active: typeof loops === 'number' ? loops > 0 : undefined },
      folders,
    );
  },
  isContinued,
  changeInput: (tool, change) => changeInput(tools, tool, change),
  withInput,
  shapeOutput() {
    throw new Error("Cursor cannot replace a tool's output");
  },
};
