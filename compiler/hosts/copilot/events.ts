import { block, blockable, type EventTable } from '../kit/event-table.ts';

export const COMMON_INPUT = {
  sessionId: 'string',
  timestamp: 'number',
  cwd: 'string',
  'agentId?': 'string',
  'agentType?': 'string',
  'parentAgentId?': 'string',
} as const;

/** `toolArgs` is an object, or the text of a patch. */
const CALL = { toolName: 'string', toolArgs: 'any' } as const;
const AGENT = { transcriptPath: 'string', agentName: 'string', agentId: 'string', agentType: 'string' } as const;
const STOPPING = { transcriptPath: 'string', stopReason: 'string', stop_hook_active: 'boolean' } as const;
const RESULT = { resultType: 'string', textResultForLlm: 'string' } as const;

const CONTEXT = { 'additionalContext?': 'string' } as const;

/** A notice is no part of the reply: the codec prints it as a progress line. */
const tell = () => ({});
const context = (additionalContext: string) => ({ additionalContext });

const OBSERVED = { reply: {}, says: {} } as const;
const INFORMED = { reply: CONTEXT, says: { context, tell } } as const;

export const EVENTS = {
  sessionStart: { carries: 'session-start', input: { source: 'string', 'initialPrompt?': 'string' }, ...INFORMED },
  userPromptSubmitted: {
    carries: 'prompt',
    input: { prompt: 'string' },
    reply: [...blockable({ ...CONTEXT, 'modifiedPrompt?': 'string' }), { handled: [true], responseContent: 'text' }],
    says: { deny: block, context, tell },
  },
  userPromptTransformed: {
    input: { prompt: 'string', transformedPrompt: 'string' },
    reply: { 'modifiedTransformedPrompt?': 'text' },
    says: { tell },
  },
  preToolUse: {
    carries: 'before-tool',
    input: CALL,
    reply: {
      ...CONTEXT,
      'permissionDecision?': ['allow', 'deny', 'ask'],
      'permissionDecisionReason?': 'string',
      'modifiedArgs?': 'any',
    },
    says: {
      deny: (reason: string) => ({ permissionDecision: 'deny', permissionDecisionReason: reason }),
      ask: (reason: string) => ({ permissionDecision: 'ask', permissionDecisionReason: reason }),
      context,
      tell,
      rewrite: (modifiedArgs: unknown) => ({ modifiedArgs }),
    },
  },
  permissionRequest: {
    carries: 'permission-request',
    input: { hookName: 'string', toolName: 'string', toolInput: 'object', 'permissionSuggestions?': 'object[]' },
    reply: [{}, { behavior: ['allow'] }, { behavior: ['deny'], 'message?': 'string', 'interrupt?': 'boolean' }],
    says: {
      deny: (message: string) => ({ behavior: 'deny', message }),
      approve: () => ({ behavior: 'allow' }),
      tell,
    },
  },
  preMcpToolCall: {
    input: { serverName: 'string', toolName: 'string', arguments: 'object', toolCallId: 'string' },
    ...OBSERVED,
  },
  postToolUse: {
    carries: 'after-tool',
    input: { ...CALL, toolResult: RESULT },
    reply: blockable({ ...CONTEXT, 'modifiedResult?': RESULT }),
    says: { deny: block, context, tell, 'replace-output': (modifiedResult: unknown) => ({ modifiedResult }) },
  },
  postToolUseFailure: { carries: 'after-tool', input: { ...CALL, error: 'string' }, ...INFORMED },
  agentStop: { carries: 'stop', input: STOPPING, reply: blockable({}), says: { deny: block, tell } },
  subagentStart: { carries: 'subagent-start', input: AGENT, ...INFORMED },
  subagentStop: {
    carries: 'subagent-stop',
    input: { ...STOPPING, ...AGENT, response: 'string' },
    reply: [...blockable({}), { modifiedResponse: 'string' }],
    says: { deny: block, tell },
  },
  preCompact: {
    carries: 'before-compact',
    input: { transcriptPath: 'string', trigger: ['manual', 'auto'], customInstructions: 'string' },
    reply: {},
    says: { tell },
  },
  notification: {
    input: { hook_event_name: 'string', notification_type: 'string', 'title?': 'string', message: 'string' },
    reply: CONTEXT,
    says: { context },
  },
  errorOccurred: {
    input: {
      error: { name: 'string', message: 'string', 'stack?': 'string' },
      errorContext: 'string',
      recoverable: 'boolean',
    },
    ...OBSERVED,
  },
  sessionEnd: { carries: 'session-end', input: { reason: 'string' }, ...OBSERVED },
} as const satisfies EventTable;

/** The other spelling of an event's key. */
export function pascalName(event: string): string {
  const irregular = event === 'agentStop' ? 'Stop' : event === 'userPromptSubmitted' ? 'UserPromptSubmit' : undefined;
  return irregular ?? event.charAt(0).toUpperCase() + event.slice(1);
}
