import { asList, valueAt } from '../../model/values.ts';
import { type CodecSpec, responseText } from '../kit/codec.ts';
import { EVENTS } from './events.ts';
/** Cursor runs Claude Code's hook files with a payload of its own, and understands the replies. */
export const CURSOR: CodecSpec = {
  host: 'cursor',
  // Cursor would run the tool unprompted after an `ask`.
  events: { ...EVENTS, PreToolUse: { ...EVENTS.PreToolUse, portable: ['deny', 'context', 'tell', 'rewrite'] } },
  toolSpecs: {
    Shell: { kind: 'shell', command: 'command', shell: 'unknown' },
    Read: { kind: 'read', path: 'file_path' },
    Write: { kind: 'write', path: 'file_path', content: 'content', form: 'whole' },
    Delete: { kind: 'write', path: 'file_path', removes: true },
    Grep: { kind: 'search', pattern: 'pattern', path: 'path', filter: 'glob' },
    Task: { kind: 'agent', prompt: 'prompt', agentType: 'subagent_type' },
  },
  mcp: (name) => (name.startsWith('MCP:') ? { server: '', tool: name.slice(4) } : undefined),
  blocksOnExit: ['PreToolUse'],
  normalise: (payload) => ({
    ...payload,
    session_id: payload.conversation_id ?? payload.session_id,
    cwd: valueAt(payload, 'tool_input.cwd') || payload.cwd || asList(payload.workspace_roots)[0],
    stop_hook_active: typeof payload.loop_count === 'number' ? payload.loop_count > 0 : undefined,
  }),
  // A turn that the user cut short, or that failed, is not the agent's wish to stop.
  ignores: (name, { status }) => name.endsWith('stop') && (status === 'aborted' || status === 'error'),
  result: ({ tool_output }) => ({ ok: null, output: responseText(tool_output) }),
  shapeOutput() {
    throw new Error("Cursor cannot replace a tool's output");
  },
};
