import {
  block,
  blockable,
  context,
  deny,
  type EventTable,
  PERMISSION_ANSWERS,
  specific,
  tell,
} from '../kit/event-table.ts';

export const COMMON_INPUT = {
  session_id: 'string',
  transcript_path: 'string',
  cwd: 'string',
  hook_event_name: 'string',
  'prompt_id?': 'string',
  'permission_mode?': 'string',
  'agent_id?': 'string',
  'agent_type?': 'string',
  'model?': 'string',
  'effort?': { level: 'string' },
  'context_window?': { context_window_size: 'number' },
} as const;

const TOOL = {
  tool_name: 'string',
  tool_input: 'object',
  'mcp_server?': { name: 'string', source: 'string' },
} as const;
const CALL = { ...TOOL, tool_use_id: 'string' } as const;
const AGENT = { agent_id: 'string', agent_type: 'string' } as const;
const TEAM = { 'teammate_name?': 'string', 'team_name?': 'string' } as const;
const TASK = { task_id: 'string', task_subject: 'string', 'task_description?': 'string', ...TEAM } as const;
const FORM = { mcp_server_name: 'string', 'mode?': ['form', 'url'], 'elicitation_id?': 'string' } as const;
const FORM_ANSWER = { action: ['accept', 'decline', 'cancel'], 'content?': 'object' } as const;
const STOPPING = {
  stop_hook_active: 'boolean',
  'last_assistant_message?': 'string',
  'background_tasks?': 'object[]',
  'session_crons?': 'object[]',
} as const;
const MODEL_SWITCH = {
  from_model: 'string',
  to_model: 'string',
  requested_model: 'string|null',
  source: 'string',
  context_tokens: 'number',
  prompt_cache_warm: 'boolean',
  cache_ttl: 'string',
  estimated_cache_write_usd: 'number',
  pricing: 'string',
} as const;

const TERMINAL = { 'terminalSequence?': 'string' } as const;
const NOTICE = { ...TERMINAL, 'systemMessage?': 'string' } as const;
const HALT = { 'continue?': 'boolean', 'stopReason?': 'string' } as const;
const TURN = { ...NOTICE, ...HALT } as const;
const CONTEXT = { 'additionalContext?': 'string' } as const;
const WITH_CONTEXT = { 'hookSpecificOutput?': CONTEXT } as const;
const WATCH = { 'watchPaths?': 'string[]' } as const;
const PERMISSION = { 'permissionDecision?': ['allow', 'deny', 'ask'], 'permissionDecisionReason?': 'string' } as const;
const PROMPT_OUTPUT = { ...CONTEXT, 'suppressOriginalPrompt?': 'boolean' } as const;

const rewrite = (updatedInput: unknown) => specific({ updatedInput });
const ask = (reason: string) => specific({ permissionDecision: 'ask', permissionDecisionReason: reason });

const OBSERVED = { reply: TERMINAL, says: {} } as const;
const BLOCKED = { reply: blockable(TERMINAL), says: { deny: block } } as const;
// `continue: false` stops a teammate, and does nothing to the main agent.
const TEAM_GATE = { reply: blockable({ ...TERMINAL, ...HALT }), says: { deny: block }, loops: true } as const;
const INFORMED = { reply: { ...NOTICE, ...WITH_CONTEXT }, says: { context, tell } } as const;
const WATCHED = { reply: { ...NOTICE, 'hookSpecificOutput?': WATCH }, says: { tell } } as const;
// Context on a stop forces another turn, so it is not offered as the portable `context`.
const STOPPED = { reply: blockable({ ...TURN, ...WITH_CONTEXT }), says: { deny: block, tell } } as const;
const ANSWERED = {
  reply: { ...TERMINAL, 'hookSpecificOutput?': FORM_ANSWER },
  says: { deny: () => specific({ action: 'decline' }) },
} as const;

export const EVENTS = {
  PreToolUse: {
    carries: 'before-tool',
    input: CALL,
    reply: {
      ...TURN,
      'hookSpecificOutput?': {
        ...PERMISSION,
        ...CONTEXT,
        'permissionDecision?': ['allow', 'deny', 'ask', 'defer'],
        'updatedInput?': 'object',
      },
    },
    says: { deny, ask, context, tell, rewrite },
  },
  // A skill's inline shell command bypasses PreToolUse.
  PreSkillShellCommand: {
    carries: 'before-tool',
    portable: ['deny', 'tell'],
    input: {
      ...CALL,
      tool_input: { command: 'string' },
      command_name: 'string',
      'command_source?': 'string',
      invoked_by: ['user', 'claude', 'other'],
    },
    reply: { ...NOTICE, 'hookSpecificOutput?': { ...PERMISSION, 'updatedInput?': 'object' } },
    says: { deny, ask, tell, rewrite },
  },
  PermissionRequest: {
    carries: 'permission-request',
    input: { ...TOOL, 'permission_suggestions?': 'object[]' },
    reply: {
      ...TERMINAL,
      'hookSpecificOutput?': {
        decision: [
          { behavior: ['allow'], 'updatedInput?': 'object', 'updatedPermissions?': 'object[]' },
          { behavior: ['deny'], 'message?': 'string', 'interrupt?': 'boolean' },
        ],
      },
    },
    says: PERMISSION_ANSWERS,
  },
  PermissionDenied: {
    input: { ...CALL, reason: 'string' },
    reply: { ...TERMINAL, 'hookSpecificOutput?': { 'retry?': 'boolean' } },
    says: {},
  },
  PostToolUse: {
    carries: 'after-tool',
    input: { ...CALL, tool_response: 'any', 'duration_ms?': 'number' },
    reply: blockable({
      ...TURN,
      'hookSpecificOutput?': {
        ...CONTEXT,
        'classifierContext?': 'string',
        'updatedToolOutput?': 'any',
        'updatedMCPToolOutput?': 'any',
      },
    }),
    says: {
      deny: block,
      context,
      tell,
      'replace-output': (output: unknown) => specific({ updatedToolOutput: output }),
    },
  },
  PostToolUseFailure: {
    carries: 'after-tool',
    input: { ...CALL, error: 'string', 'is_interrupt?': 'boolean', 'duration_ms?': 'number' },
    reply: blockable(INFORMED.reply),
    says: { deny: block, context, tell },
  },
  PostToolBatch: {
    input: { tool_calls: 'object[]' },
    reply: STOPPED.reply,
    says: { deny: block, context, tell },
  },

  UserPromptSubmit: {
    carries: 'prompt',
    input: { prompt: 'string', 'source?': 'string', 'session_title?': 'string', 'attachments?': 'object[]' },
    reply: blockable({ ...TURN, 'hookSpecificOutput?': { ...PROMPT_OUTPUT, 'sessionTitle?': 'string' } }),
    says: { deny: block, context, tell },
  },
  UserPromptExpansion: {
    input: {
      expansion_type: ['slash_command', 'mcp_prompt'],
      command_name: 'string',
      command_args: 'string',
      'command_source?': 'string',
      prompt: 'string',
    },
    reply: blockable({ ...TURN, 'hookSpecificOutput?': PROMPT_OUTPUT }),
    says: { deny: block, context, tell },
  },
  MessageDisplay: {
    input: { turn_id: 'string', message_id: 'string', index: 'number', final: 'boolean', delta: 'string' },
    reply: { ...TERMINAL, 'hookSpecificOutput?': { 'displayContent?': 'string' } },
    says: {},
  },
  Notification: { input: { message: 'string', 'title?': 'string', notification_type: 'string' }, ...OBSERVED },
  Stop: { carries: 'stop', input: STOPPING, ...STOPPED },
  StopFailure: {
    input: { error: 'string', 'error_details?': 'string', 'last_assistant_message?': 'string' },
    ...OBSERVED,
  },
  Interrupt: { input: { source: 'string', reason: 'string', 'via?': 'string' }, ...OBSERVED },

  SessionStart: {
    carries: 'session-start',
    input: {
      source: ['startup', 'resume', 'clear', 'compact', 'fork'],
      'session_title?': 'string',
      'seconds_since_last_response?': 'number',
      'context_tokens?': 'number',
      'prompt_cache_likely_expired?': 'boolean',
      'estimated_cache_write_usd?': 'number',
    },
    reply: {
      ...NOTICE,
      'hookSpecificOutput?': {
        ...CONTEXT,
        ...WATCH,
        'initialUserMessage?': 'string',
        'sessionTitle?': 'string',
        'reloadSkills?': 'boolean',
      },
    },
    says: { context, tell },
  },
  Setup: { input: { trigger: ['init', 'maintenance'] }, ...OBSERVED },
  SessionEnd: { carries: 'session-end', input: { reason: 'string' }, ...OBSERVED },
  PreCompact: {
    carries: 'before-compact',
    input: { trigger: ['manual', 'auto'], custom_instructions: 'string|null' },
    ...BLOCKED,
  },
  PostCompact: { input: { trigger: ['manual', 'auto'], compact_summary: 'string' }, ...OBSERVED },
  PreModelSwitch: {
    input: MODEL_SWITCH,
    reply: { ...NOTICE, 'hookSpecificOutput?': PERMISSION },
    says: { deny, ask, tell },
  },
  PostModelSwitch: { input: MODEL_SWITCH, ...INFORMED },

  // A subagent's notice goes only into its own transcript, so `tell` is not offered.
  SubagentStart: { carries: 'subagent-start', input: AGENT, ...INFORMED, says: { context } },
  SubagentStop: {
    carries: 'subagent-stop',
    input: { ...STOPPING, ...AGENT, agent_transcript_path: 'string' },
    ...STOPPED,
    says: { deny: block },
  },
  TaskCreated: { input: TASK, ...BLOCKED },
  TaskCompleted: { input: TASK, ...TEAM_GATE },
  TeammateIdle: { input: { teammate_name: 'string', team_name: 'string' }, ...TEAM_GATE },

  InstructionsLoaded: {
    input: {
      file_path: 'string',
      memory_type: 'string',
      load_reason: ['session_start', 'nested_traversal', 'path_glob_match', 'include', 'compact'],
      'globs?': 'string[]',
      'trigger_file_path?': 'string',
      'parent_file_path?': 'string',
    },
    ...OBSERVED,
  },
  ConfigChange: {
    input: {
      source: ['user_settings', 'project_settings', 'local_settings', 'policy_settings', 'skills'],
      'file_path?': 'string',
    },
    ...BLOCKED,
  },
  CwdChanged: { input: { old_cwd: 'string', new_cwd: 'string' }, ...WATCHED },
  FileChanged: { input: { file_path: 'string', event: ['change', 'add', 'unlink'] }, ...WATCHED },
  DirectoryAdded: { input: { directory: 'string', source: 'string' }, ...OBSERVED },
  WorktreeCreate: { input: { name: 'string' }, reply: { hookSpecificOutput: { worktreePath: 'text' } }, says: {} },
  WorktreeRemove: { input: { worktree_path: 'string' }, ...OBSERVED },

  Elicitation: { input: { ...FORM, message: 'string', 'url?': 'string', 'requested_schema?': 'object' }, ...ANSWERED },
  ElicitationResult: { input: { ...FORM, ...FORM_ANSWER }, ...ANSWERED },
} as const satisfies EventTable;
