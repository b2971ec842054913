import type { Codec } from '../../model/codec.ts';
import { isObject, type JsonObject, stringOr, valueAt } from '../../model/values.ts';
import {
  type Dialect,
  decodeFields,
  isContinued,
  mcpNameOf,
  originOf,
  responseText,
  withInput,
} from '../kit/snake-payload.ts';
import { changeInput, type ToolTable } from '../kit/tools.ts';
import { capabilities } from './capabilities.ts';
import { cursorCodec } from './cursor.ts';
import { native } from './native.ts';

const tools: ToolTable = {
  nameKey: 'tool_name',
  inputKey: 'tool_input',
  mcp: mcpNameOf,
  specs: {
    Bash: { kind: 'shell', command: 'command', shell: 'bash' },
    PowerShell: { kind: 'shell', command: 'command', shell: 'powershell' },
    Monitor: { kind: 'shell', command: 'command', shell: 'bash' },
    Read: { kind: 'read', path: 'file_path' },
    Write: { kind: 'write', path: 'file_path', content: 'content', form: 'whole' },
    Edit: { kind: 'write', path: 'file_path', content: 'new_string', old: 'old_string' },
    MultiEdit: { kind: 'write', path: 'file_path', content: 'new_string', old: 'old_string', each: 'edits' },
    NotebookEdit: { kind: 'write', path: 'notebook_path', content: 'new_source' },
    Grep: { kind: 'search', pattern: 'pattern', path: 'path', filter: 'glob' },
    Glob: { kind: 'search', pattern: 'pattern' },
    WebFetch: { kind: 'fetch', url: 'url' },
    Agent: { kind: 'agent', prompt: 'prompt', agentType: 'subagent_type' },
    Task: { kind: 'agent', prompt: 'prompt', agentType: 'subagent_type' },
  },
};

function outputOf(response: unknown): string {
  if (!isObject(response)) return responseText(response);
  if ('stdout' in response) return [response.stdout, response.stderr].filter(Boolean).join('\n');
  return responseText(valueAt(response, 'file.content') ?? response.result ?? response.content ?? response);
}

const dialect: Dialect = {
  tools,
  result: ({ error, tool_response }) =>
    error === undefined ? { ok: true, output: outputOf(tool_response) } : { ok: false, output: stringOr(error) },
};

/** The host ignores a replacement that is not shaped like the tool's own response. */
function shapeOutput({ tool_response: response, tool_name }: JsonObject, text: string): unknown {
  const blocks = [{ type: 'text', text }];
  if (Array.isArray(response)) return blocks;
  if (!isObject(response)) return text;
  if ('stdout' in response) return { ...response, stdout: text, stderr: '' };
  if (isObject(response.file) && 'content' in response.file)
    return { ...response, file: { ...response.file, content: text } };
  if (typeof response.result === 'string') return { ...response, result: text };
  if (Array.isArray(response.content)) return { ...response, content: blocks };
  if (tool_name === 'Grep') return { ...response, mode: 'content', filenames: [], content: text };
  throw new Error(`Claude Code cannot replace the output of ${tool_name}`);
}

export const codec: Codec = {
  host: 'claude',
  capabilities,
  native,
  tools,
  launchFolderVariable: 'CLAUDE_PROJECT_DIR',
  processVariable: 'CLAUDE_PID',
  guestFor(payload) {
    if (typeof payload.cursor_version === 'string') return cursorCodec;
    // Copilot and VS Code read this host's settings too. Only their payloads have a time.
    return 'timestamp' in payload ? 'none' : undefined;
  },
  blocksOnExit: [
    'PreToolUse',
    'PreSkillShellCommand',
    'UserPromptSubmit',
    'PostToolUse',
    'PostToolUseFailure',
    'Stop',
    'SubagentStop',
    'PreCompact',
  ],
  origin: originOf,
  decode(name, payload, folders) {
    if (name === 'prompt' && stringOr(payload.prompt).startsWith('<task-notification>')) return undefined;
    // Compaction runs as a nameless subagent.
    if (name === 'subagent-stop' && payload.agent_type === '') return undefined;
    return decodeFields(dialect, name, payload, folders);
  },
  isContinued,
  changeInput: (tool, change) => changeInput(tools, tool, change),
  withInput,
  shapeOutput,
};
