import type { Codec, Folders, NativeEvents, Origin, OwnFields, Reply } from '../../model/codec.ts';
import type { EventName, PendingWork } from '../../model/event.ts';
import { asList, asText, isObject, type JsonObject, stringOr, valueAt } from '../../model/values.ts';
import { capabilitiesOf, type EventTable, nativeEventsOf, withEventName } from './event-table.ts';
import { changeInput, decodeTool, requiredText, type ToolSpecs, type ToolTable } from './tools.ts';

/** How a host's payloads and replies differ from the snake_case ones that most hosts share. */
export interface CodecSpec extends Partial<Omit<Codec, 'capabilities' | 'native' | 'origin' | 'decode'>> {
  host: string;
  events: EventTable;
  toolSpecs: ToolSpecs;
  /** Splits the name of an MCP tool. Default: `mcp__<server>__<tool>`. */
  mcp?: ToolTable['mcp'];
  /** The payload with the shared keys. */
  normalise?(payload: JsonObject): JsonObject;
  /** Whether a payload only looks like this portable event. */
  ignores?(name: EventName, payload: JsonObject): boolean;
  /** How a tool call of this kind ended. */
  result(payload: JsonObject, kind: string): { ok: boolean | null; output: string };
  /** Gives a reply its last touches, and must be safe to apply twice. Default: names the event. */
  finish?(event: string, reply: Reply): Reply;
  native?: Partial<NativeEvents>;
}

function originOf(payload: JsonObject): Origin {
  const id = stringOr(payload.agent_id);
  const agent = id ? { agent: { id, type: stringOr(payload.agent_type) } } : {};
  return { sessionId: stringOr(payload.session_id), cwd: stringOr(payload.cwd), ...agent };
}

function mcpNameOf(name: string): { server: string; tool: string } | undefined {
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

function decodeFields(
  tools: ToolTable,
  result: CodecSpec['result'],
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
      const isDone = name === 'after-tool';
      const tool = decodeTool(tools, requiredText(payload, 'tool_name'), payload.tool_input, folders, isDone);
      return isDone ? { tool, planMode, ...result(payload, tool.kind) } : { tool, planMode };
    }
  }
}

export function defineCodec(spec: CodecSpec): Codec {
  const {
    events,
    toolSpecs,
    mcp = mcpNameOf,
    normalise = (payload) => payload,
    ignores,
    result,
    finish,
    ...own
  } = spec;
  const table = { specs: toolSpecs, mcp };
  return {
    capabilities: capabilitiesOf(events),
    tools: { nameKey: 'tool_name', inputKey: 'tool_input' },
    blocksOnExit: [],
    origin: (payload) => originOf(normalise(payload)),
    decode: (name, payload, folders) =>
      ignores?.(name, payload) ? undefined : decodeFields(table, result, name, normalise(payload), folders),
    isContinued: (payload) => normalise(payload).stop_hook_active === true,
    changeInput: (tool, change) => changeInput(table, tool, change),
    withInput: (payload, input) => ({ ...payload, tool_input: input }),
    shapeOutput: (_, text) => text,
    ...own,
    native: { ...nativeEventsOf(events, finish ?? withEventName), ...own.native },
  };
}
