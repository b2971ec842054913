import type { EventName } from '../../../model/event.ts';

/** The Claude Code event that a command on each portable event believes it is serving. */
export const PROTOCOL_EVENTS: Record<EventName, string> = {
  'session-start': 'SessionStart',
  prompt: 'UserPromptSubmit',
  'before-tool': 'PreToolUse',
  'permission-request': 'PermissionRequest',
  'after-tool': 'PostToolUse',
  stop: 'Stop',
  'subagent-start': 'SubagentStart',
  'subagent-stop': 'SubagentStop',
  'before-compact': 'PreCompact',
  'session-end': 'SessionEnd',
};
