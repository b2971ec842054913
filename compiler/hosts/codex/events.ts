import { asText } from '../../model/values.ts';
import {
  block,
  blockable,
  context,
  deny,
  type EventTable,
  orElse,
  PERMISSION_ANSWERS,
  specific,
  tell,
} from '../kit/event-table.ts';

export const COMMON_INPUT = {
  session_id: 'string',
  transcript_path: 'string|null',
  cwd: 'string',
  hook_event_name: 'string',
} as const;

const TURN = { turn_id: 'string', model: 'string', 'agent_id?': 'string', 'agent_type?': 'string' } as const;
const ACTING = { ...TURN, permission_mode: 'string' } as const;
const TOOL = { ...ACTING, tool_name: 'string', tool_input: 'object' } as const;
const CALL = {
  ...TOOL,
  tool_use_id: 'string',
  'parent_tool_use_id?': 'string',
  'workspace_cwd?': 'string',
  'tool_target_is_remote?': 'boolean',
} as const;
const SUBAGENT = {
  turn_id: 'string',
  model: 'string',
  permission_mode: 'string',
  agent_id: 'string',
  agent_type: 'string',
} as const;
const STOPPING = { stop_hook_active: 'boolean', last_assistant_message: 'string|null' } as const;
const COMPACTING = { ...TURN, trigger: ['manual', 'auto'] } as const;

const NOTICE = { 'systemMessage?': 'string' } as const;
const HALT = { ...NOTICE, 'continue?': 'boolean', 'stopReason?': 'string' } as const;
const CONTEXT = { 'additionalContext?': 'string' } as const;
const WITH_CONTEXT = { 'hookSpecificOutput?': CONTEXT } as const;

const STOPPED = { reply: blockable(HALT), says: { deny: block, tell } } as const;

/** Codex discards a whole reply, denial included, for one field that it does not expect. */
export const EVENTS = {
  SessionStart: {
    carries: 'session-start',
    input: { model: 'string', permission_mode: 'string', source: ['startup', 'resume', 'clear', 'compact', 'fork'] },
    reply: { ...HALT, ...WITH_CONTEXT },
    says: { context, tell },
  },
  UserPromptSubmit: {
    carries: 'prompt',
    input: { ...ACTING, prompt: 'string' },
    reply: blockable({ ...HALT, ...WITH_CONTEXT }),
    says: { deny: block, context, tell },
  },
  PreToolUse: {
    carries: 'before-tool',
    input: { ...CALL, 'review_only?': 'boolean' },
    reply: {
      ...NOTICE,
      'hookSpecificOutput?': [
        CONTEXT,
        { ...CONTEXT, permissionDecision: ['deny'], permissionDecisionReason: 'text' },
        { ...CONTEXT, permissionDecision: ['allow'], updatedInput: 'object' },
      ],
    },
    says: {
      deny,
      context,
      tell,
      // A rewrite is refused without `allow`, which here does not skip the approval prompt.
      rewrite: (updatedInput: unknown) => specific({ permissionDecision: 'allow', updatedInput }),
    },
  },
  PermissionRequest: {
    carries: 'permission-request',
    input: TOOL,
    reply: {
      ...NOTICE,
      'hookSpecificOutput?': { decision: [{ behavior: ['allow'] }, { behavior: ['deny'], 'message?': 'string' }] },
    },
    says: { ...PERMISSION_ANSWERS, tell },
  },
  PostToolUse: {
    carries: 'after-tool',
    input: { ...CALL, tool_response: 'any' },
    reply: blockable({ ...NOTICE, ...WITH_CONTEXT }),
    says: {
      deny: block,
      context,
      tell,
      'replace-output': (output: unknown) => block(orElse(asText(output), '(no output)')),
    },
  },
  Stop: { carries: 'stop', input: { ...ACTING, ...STOPPING }, ...STOPPED },
  SubagentStart: {
    carries: 'subagent-start',
    portable: ['context'],
    input: SUBAGENT,
    reply: { ...NOTICE, ...WITH_CONTEXT },
    says: { context, tell },
  },
  SubagentStop: {
    carries: 'subagent-stop',
    portable: ['deny'],
    input: { ...SUBAGENT, ...STOPPING, agent_transcript_path: 'string|null' },
    ...STOPPED,
  },
  PreCompact: {
    carries: 'before-compact',
    portable: ['tell'],
    input: COMPACTING,
    reply: HALT,
    says: { deny: (stopReason: string) => ({ continue: false, stopReason }), tell },
  },
  PostCompact: { input: COMPACTING, reply: HALT, says: { tell } },
  Interrupt: { input: ACTING, reply: NOTICE, says: { tell } },
  SessionEnd: { carries: 'session-end', input: { reason: 'string' }, reply: {}, says: {} },
} as const satisfies EventTable;
