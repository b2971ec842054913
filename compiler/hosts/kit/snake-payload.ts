import type { Folders, Origin, OwnFields } from '../../model/codec.ts';
import type { EventName, PendingWork } from '../../model/event.ts';
import { asList, asText, isObject, type JsonObject, stringOr, valueAt } from '../../model/values.ts';
import { decodeTool, requiredText, type ToolTable } from './tools.ts';

// The snake_case payload that most hosts share, give or take their tools.

export function originOf(payload: JsonObject): Origin {
  const id = stringOr(payload.agent_id);
  const agent = id ? { agent: { id, type: stringOr(payload.agent_type) } } : {};
  return { sessionId: stringOr(payload.session_id), cwd: stringOr(payload.cwd), ...agent };
}

export const withInput = (payload: JsonObject, input: unknown): JsonObject => ({ ...payload, tool_input: input });

export const isContinued = (payload: JsonObject): boolean => payload.stop_hook_active === true;

/** Splits `mcp__<server>__<tool>`. */
export function mcpNameOf(name: string): { server: string; tool: string } | undefined {
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? { server, tool } : undefined;
}

/** A tool's response as text: itself, the text of MCP content blocks, or else its JSON. */
export function responseText(response: unknown): string {
  const blocks = Array.isArray(response) ? response : valueAt(response, 'content');
  if (!Array.isArray(blocks)) return asText(response ?? '');
  return blocks.map((block) => stringOr(isObject(block) ? block.text : block)).join('\n');
}

function stopping(payload: JsonObject): { continued: boolean; message: string } {
  // Without the flag, refusing a stop could loop for ever.
  if (typeof payload.stop_hook_active !== 'boolean') throw new Error('the host\'s payload has no "stop_hook_active"');
  return { continued: payload.stop_hook_active, message: stringOr(payload.last_assistant_message) };
}

/** Background tasks that end by themselves and then wake the session. */
const SUBAGENT_TASKS: unknown[] = ['subagent', 'workflow'];

function pendingWork({ background_tasks, session_crons }: JsonObject): PendingWork {
  const tasks = asList(background_tasks).filter(isObject);
  if (tasks.some(({ type }) => SUBAGENT_TASKS.includes(type))) return 'subagent';
  if (tasks.length > 0) return 'task';
  return asList(session_crons).some(isObject) ? 'schedule' : 'nothing';
}

export interface Dialect {
  tools: ToolTable;
  result(payload: JsonObject, kind: string): { ok: boolean | null; output: string };
}

export function decodeFields(
  { tools, result }: Dialect,
  name: EventName,
  payload: JsonObject,
  folders: Folders,
): OwnFields | undefined {
  const inSubagent = Boolean(payload.agent_id);
  const planMode = payload.permission_mode === 'plan';
  switch (name) {
    case 'session-start':
      return { source: stringOr(payload.source, 'startup') };
    case 'prompt':
      return inSubagent ? undefined : { prompt: requiredText(payload, 'prompt'), planMode };
    case 'stop':
      return inSubagent ? undefined : { ...stopping(payload), planMode, waitingFor: pendingWork(payload) };
    case 'subagent-start':
      return {};
    case 'subagent-stop':
      return { ...stopping(payload), planMode };
    case 'before-compact':
      return { trigger: stringOr(payload.trigger) };
    case 'session-end':
      return { reason: stringOr(payload.reason) };
    default: {
      const tool = decodeTool(
        tools,
        requiredText(payload, 'tool_name'),
        payload.tool_input,
        folders,
        name === 'after-tool',
      );
      return name === 'after-tool' ? { tool, planMode, ...result(payload, tool.kind) } : { tool, planMode };
    }
  }
}
