import type { EventName } from '../../model/event.ts';
import { isObject, type JsonObject, stringOr } from '../../model/values.ts';
import { resolvePath } from '../../support/paths.ts';
import { selects } from '../kit/matcher.ts';
import { defineSamples, type Sample } from '../kit/samples.ts';
import { AGENT_ID, addedLines, matchedNameIn, type SampleCall, SESSION_ID, type Situation } from '../kit/situation.ts';
import { EVENT_KEYS, hasMatcher, PASCAL_TOOLS, SYNTAX } from './config.ts';
import { react } from './reaction.ts';

const TRANSCRIPT = { transcriptPath: `/home/user/.copilot/session-state/${SESSION_ID}/events.jsonl` };
const AGENT = { agentName: 'task', agentId: AGENT_ID, agentType: 'task', parentAgentId: SESSION_ID };

function toolFor(call: SampleCall): [name: string, input: JsonObject] {
  switch (call.kind) {
    case 'shell':
      return [call.shell, { command: call.command, description: 'Run a command' }];
    case 'read':
      return ['view', { path: call.path }];
    case 'write':
      return ['create', { path: call.path, file_text: call.content }];
    case 'search':
      return ['grep', { pattern: call.pattern }];
    case 'fetch':
      return ['web_fetch', { url: call.url }];
    case 'mcp':
      return [`${call.server}-${call.tool}`, call.input];
    case 'agent':
      return ['task', { description: 'Delegate', prompt: call.prompt, agent_type: AGENT.agentType, name: 'child' }];
  }
}

/** A permission request names and shapes some tools differently. */
function requestFor(call: SampleCall): [name: string, input: JsonObject] {
  if (call.kind === 'shell') return [call.shell, { command: call.command }];
  if (call.kind === 'mcp') return [`${call.server}/${call.tool}`, call.input];
  if (call.kind !== 'write') return toolFor(call);
  const added = addedLines(call.content);
  const diff = `\n--- a/dev/null\n+++ b${call.path}\n@@ -1,0 +1,${added.split('\n').length - 1} @@\n${added}`;
  return ['edit', { file_path: call.path, diff }];
}

/** A command that fails still counts as a success. */
function afterCall(tool: JsonObject, { call, ok, output }: Situation): [string, JsonObject] {
  if (!ok && call.kind !== 'shell') return ['postToolUseFailure', { ...tool, error: output }];
  const text = call.kind === 'shell' ? `${output}\n<shellId: 0 completed with exit code ${ok ? 0 : 1}>` : output;
  return ['postToolUse', { ...tool, toolResult: { resultType: 'success', textResultForLlm: text } }];
}

function sample(event: EventName, situation: Situation): Sample | undefined {
  const { call, source, prompt, continued, message, planMode, waitingFor } = situation;
  // The payloads show neither.
  if (planMode || waitingFor !== 'nothing') return undefined;
  if (event === 'permission-request' && call.kind === 'read') return undefined;
  if (event === 'session-start' && source === 'compact') return undefined;
  const [toolName, toolArgs] = toolFor(call);
  const [requested, toolInput] = requestFor(call);
  const stopping = { ...TRANSCRIPT, stopReason: 'end_turn', stop_hook_active: continued };
  const firings: Record<EventName, [string, JsonObject]> = {
    'session-start': ['sessionStart', { source: source === 'resume' ? source : 'new', initialPrompt: prompt }],
    prompt: ['userPromptSubmitted', { prompt }],
    'before-tool': ['preToolUse', { toolName, toolArgs }],
    'permission-request': [
      'permissionRequest',
      { hookName: 'permissionRequest', toolName: requested, toolInput, permissionSuggestions: [] },
    ],
    'after-tool': afterCall({ toolName, toolArgs }, situation),
    stop: ['agentStop', stopping],
    'subagent-start': ['subagentStart', { ...TRANSCRIPT, ...AGENT }],
    'subagent-stop': ['subagentStop', { ...stopping, ...AGENT, response: message }],
    'before-compact': ['preCompact', { ...TRANSCRIPT, trigger: 'auto', customInstructions: '' }],
    'session-end': ['sessionEnd', { reason: 'complete' }],
  };
  return { event: firings[event][0], payload: firings[event][1] };
}

const ALWAYS_CAMEL = ['permissionRequest', 'preMcpToolCall', 'notification'];
const IRREGULAR_KEYS: Record<string, string> = { toolArgs: 'tool_input', response: 'last_assistant_message' };

const pascalTool = (name: string): string =>
  Object.keys(PASCAL_TOOLS).find((pascal) => PASCAL_TOOLS[pascal]?.split('|').includes(name)) ?? name;

/** A tool's own arguments keep their names. */
const inSnakeCase = (fields: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      IRREGULAR_KEYS[key] ?? key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
      key === 'toolResult' && isObject(value) ? inSnakeCase(value) : value,
    ]),
  );

function underPascalKey({ event, payload }: Sample, key: string): Sample {
  if (ALWAYS_CAMEL.includes(event)) return { event, payload };
  const toolName = typeof payload.toolName === 'string' ? pascalTool(payload.toolName) : undefined;
  const timestamp = new Date().toISOString();
  return { event, payload: inSnakeCase({ ...payload, hook_event_name: key, timestamp, toolName }) };
}

function deliver(sample: Sample, key: string, matcher: string | undefined): Sample | undefined {
  if ((EVENT_KEYS.get(key) ?? key) !== sample.event) return undefined;
  const sent = key === sample.event ? sample : underPascalKey(sample, key);
  const names = hasMatcher(key) ? [sample, sent].map(({ payload }) => matchedNameIn(payload)) : [undefined];
  return names.some((name) => name === undefined || selects(SYNTAX, matcher, name)) ? sent : undefined;
}

export const samples = defineSamples({
  common: (_, cwd) => ({ sessionId: SESSION_ID, timestamp: Date.now(), cwd }),
  sample,
  deliver,
  react,
  shell: ['bash', '--norc', '--noprofile', '-c'],
  commands: ({ linux, osx, windows, bash, powershell, command }) => ({
    sh: (process.platform === 'darwin' ? osx : linux) ?? bash ?? command,
    powershell: windows ?? powershell ?? command,
  }),
  seconds: ({ timeoutSec, timeout }) => Number(timeoutSec ?? timeout) || undefined,
  launch: ({ cwd, env }, { root }) => ({
    cwd: resolvePath(root, stringOr(cwd)),
    env: { COPILOT_CLI: '1', COPILOT_PROJECT_DIR: root, CLAUDE_PROJECT_DIR: root, ...(env as Record<string, string>) },
  }),
});
