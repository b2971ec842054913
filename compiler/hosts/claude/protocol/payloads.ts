import { existsSync } from 'node:fs';
import { type AnyEvent, hostEventsFor } from '../../../model/codec.ts';
import type { HookEvent } from '../../../model/event.ts';
import { type JsonObject, stringOr, valueAt } from '../../../model/values.ts';
import { codec } from '../codec.ts';
import { isSelected, MATCHED } from '../matchers.ts';
import { type ClaudeCall, callsFor } from './calls.ts';

/** The payload fields that a matcher tests on events without a tool, the most specific first. */
const MATCHED_FIELDS = ['notification_type', 'source', 'trigger', 'reason', 'agent_type'];

function ownFields(event: HookEvent): JsonObject {
  switch (event.name) {
    case 'session-start':
      return { source: event.source };
    case 'prompt':
      return { prompt: event.prompt };
    case 'stop':
    case 'subagent-stop':
      return { stop_hook_active: event.continued, last_assistant_message: event.message };
    case 'before-compact':
      return { trigger: event.trigger, custom_instructions: null };
    case 'session-end':
      return { reason: event.reason };
    default:
      return {};
  }
}

function translated(event: HookEvent): JsonObject {
  const { sessionId, cwd, agent, raw } = event;
  return {
    session_id: sessionId,
    transcript_path: stringOr(raw.transcript_path ?? raw.transcriptPath),
    cwd,
    permission_mode: stringOr(raw.permission_mode, 'default'),
    ...(agent && { agent_id: agent.id, agent_type: agent.type }),
    ...ownFields(event),
  };
}

function responseTo({ names, input }: ClaudeCall, output: string): unknown {
  if (names.includes('Bash')) return { stdout: output, stderr: '', interrupted: false, isImage: false };
  const filePath = valueAt(input, 'file_path');
  if (names.includes('Read')) return { type: 'text', file: { filePath, content: output } };
  return filePath ? { filePath } : output;
}

function translatedCalls(event: HookEvent): (ClaudeCall & { fields?: JsonObject })[] | undefined {
  if (!('tool' in event)) return undefined;
  if (event.name !== 'after-tool') return callsFor(event.tool, event.cwd);
  // Commands such as formatters expect the file to be there.
  const files = event.tool.files.filter(({ path, removed }) => !removed || existsSync(path));
  return callsFor({ ...event.tool, files }, event.cwd).map((call) => ({
    ...call,
    fields: { tool_response: responseTo(call, event.output) },
  }));
}

function ownCalls({ tool_name: name, tool_input: input }: JsonObject): ReturnType<typeof translatedCalls> {
  if (typeof name !== 'string') return undefined;
  return [{ names: name === 'Monitor' ? [name, 'Bash'] : [name], input }];
}

export function payloads(anyEvent: AnyEvent, matcher: string | undefined): JsonObject[] {
  const event = anyEvent as HookEvent;
  // PostToolUse does not fire for a call that failed.
  if (event.name === 'after-tool' && event.ok === false) return [];
  const isOwn = event.host === 'claude';
  const name = hostEventsFor(codec, event.name)[0] ?? String(event.raw.hook_event_name);
  const payload: JsonObject = { ...(isOwn ? event.raw : translated(event)), hook_event_name: name };
  const calls = isOwn ? ownCalls(event.raw) : translatedCalls(event);
  if (!calls) {
    const subject = MATCHED_FIELDS.map((field) => payload[field]).find((value) => typeof value === 'string');
    return subject === undefined || !MATCHED[name] || isSelected(matcher, subject) ? [payload] : [];
  }
  return calls.flatMap(({ names, input, fields }) => {
    const selected = names.find((one) => isSelected(matcher, one));
    return selected ? [{ ...payload, tool_name: selected, tool_input: input, ...fields }] : [];
  });
}
