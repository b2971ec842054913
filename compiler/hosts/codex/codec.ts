import type { Codec } from '../../model/codec.ts';
import {
  type Dialect,
  decodeFields,
  isContinued,
  mcpNameOf,
  originOf,
  responseText,
  withInput,
} from '../kit/snake-payload.ts';
import { changeInput, type ToolSpec, type ToolTable } from '../kit/tools.ts';
import { capabilities } from './capabilities.ts';
import { native } from './native.ts';

const spawnAgent: ToolSpec = { kind: 'agent', prompt: 'message', agentType: 'agent_type' };

const tools: ToolTable = {
  nameKey: 'tool_name',
  inputKey: 'tool_input',
  mcp: mcpNameOf,
  specs: {
    Bash: { kind: 'shell', command: 'command', shell: 'unknown' },
    apply_patch: { kind: 'patch', patch: 'command' },
    view_image: { kind: 'read', path: 'path' },
    spawn_agent: spawnAgent,
    collaborationspawn_agent: spawnAgent,
  },
};

// A shell call's exit code is not in the payload; other tools fire the event only when they succeed.
const dialect: Dialect = {
  tools,
  result: ({ tool_response }, kind) => ({ ok: kind === 'shell' ? null : true, output: responseText(tool_response) }),
};

export const codec: Codec = {
  host: 'codex',
  capabilities,
  native,
  tools,
  blocksOnExit: ['PreToolUse', 'PermissionRequest', 'UserPromptSubmit', 'PostToolUse', 'Stop', 'SubagentStop'],
  origin: originOf,
  decode: (name, payload, folders) => decodeFields(dialect, name, payload, folders),
  isContinued,
  changeInput: (tool, change) => changeInput(tools, tool, change),
  withInput,
  shapeOutput: (_, text) => text,
};
