import type { NativeEvents } from '../../model/codec.ts';
import { asciiJson, isObject, type JsonObject, stringOr, valueAt } from '../../model/values.ts';
import { defineCodec, responseText } from '../kit/codec.ts';
import { withEventName } from '../kit/event-table.ts';
import type { ToolSpecs } from '../kit/tools.ts';
import { CURSOR } from './cursor.ts';
import { EVENTS } from './events.ts';

const toolSpecs: ToolSpecs = {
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
};

function outputOf(response: unknown): string {
  if (!isObject(response)) return responseText(response);
  if ('stdout' in response) return [response.stdout, response.stderr].filter(Boolean).join('\n');
  return responseText(valueAt(response, 'file.content') ?? response.result ?? response.content ?? response);
}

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

const native: Partial<NativeEvents> = {
  needsReply: (event) => event === 'WorktreeCreate',
  print(event, reply) {
    // A command hook gives the new worktree's path as plain text.
    if (event === 'WorktreeCreate') return String(valueAt(reply, 'hookSpecificOutput.worktreePath'));
    return asciiJson(withEventName(event, reply));
  },
};

const cursorCodec = defineCodec({ ...CURSOR, native });

export const codec = defineCodec({
  host: 'claude',
  events: EVENTS,
  toolSpecs,
  native,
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
  ignores(name, { prompt, agent_type }) {
    if (name === 'prompt') return stringOr(prompt).startsWith('<task-notification>');
    // Compaction runs as a nameless subagent.
    return name === 'subagent-stop' && agent_type === '';
  },
  result: ({ error, tool_response }) =>
    error === undefined ? { ok: true, output: outputOf(tool_response) } : { ok: false, output: stringOr(error) },
  shapeOutput,
});
