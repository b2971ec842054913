// The OpenAI Chat Completions API, as far as Copilot CLI uses it with a model of one's own.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type JsonObject, valueAt } from '../../model/values.ts';
import { objectsIn } from '../../support/json.ts';
import {
  type Driver,
  type ModelRequest,
  messagesSince,
  patchText,
  type Scene,
  SUBAGENT_TASK,
  type ToolCall,
  type ToolStep,
  type Turn,
  textIn,
} from '../kit/driver.ts';

function read(body: JsonObject): ModelRequest {
  const messages = objectsIn(body.messages);
  const news = messagesSince(messages, ({ role }) => role === 'assistant');
  if (textIn(news.at(-1)).includes('detailed summary')) return { from: 'compaction', news };
  if (objectsIn(body.tools).length === 0) return { from: 'housekeeping', news };
  const isSubagent = messages.some(({ role, content }) => role === 'user' && textIn(content).includes(SUBAGENT_TASK));
  return { from: isSubagent ? 'subagent' : 'agent', news };
}

function callFor(step: ToolStep, cwd: string, offered: unknown[]): ToolCall {
  const description = 'Scripted';
  if ('shell' in step) return { name: 'bash', input: { command: step.shell, description } };
  if ('read' in step) return { name: 'view', input: { path: resolve(cwd, step.read) } };
  if ('subagent' in step) {
    return { name: 'task', input: { description, prompt: SUBAGENT_TASK, agent_type: 'task', name: 'scripted' } };
  }
  if ('patch' in step) return { name: 'apply_patch', input: patchText(step.patch) };
  if (offered.includes('apply_patch')) return callFor({ patch: [step] }, cwd, offered);
  if ('write' in step) return { name: 'create', input: { path: resolve(cwd, step.write), file_text: step.content } };
  return { name: 'edit', input: { path: resolve(cwd, step.edit), old_str: step.old, new_str: step.new } };
}

function callsFor(step: ToolStep, { cwd }: Scene, body: JsonObject): ToolCall[] {
  const offered = objectsIn(body.tools).map((tool) => valueAt(tool, `${tool.type}.name`));
  return [callFor(step, cwd, offered)];
}

function deltaFor({ id, output }: Turn): JsonObject {
  if (typeof output === 'string') return { role: 'assistant', content: output };
  const { name, input } = output;
  const form =
    typeof input === 'string'
      ? { type: 'custom', custom: { name, input } }
      : { type: 'function', function: { name, arguments: JSON.stringify(input) } };
  return { role: 'assistant', tool_calls: [{ index: 0, id: `call_${id}`, ...form }] };
}

function events(turn: Turn, body: JsonObject): string[] {
  const head = { id: turn.id, object: 'chat.completion.chunk', created: 0, model: body.model };
  const usage = { prompt_tokens: turn.tokens, completion_tokens: 1, total_tokens: turn.tokens + 1 };
  const reason = typeof turn.output === 'string' ? 'stop' : 'tool_calls';
  const chunks = [
    { ...head, choices: [{ index: 0, delta: deltaFor(turn), finish_reason: null }] },
    { ...head, choices: [{ index: 0, delta: {}, finish_reason: reason }], usage },
  ];
  return [...chunks.map((chunk) => `data: ${JSON.stringify(chunk)}`), 'data: [DONE]'];
}

export const driver: Driver = {
  host: 'copilot',
  program: 'copilot',
  tested: { name: '@github/copilot', version: '1.0.102' },
  hasPatchTool: true,
  model: { path: '/chat/completions', read, callsFor, events },
  env: { COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' },
  switches: {
    '.github/copilot/settings.json': ['disableAllHooks'],
    '.github/copilot/settings.local.json': ['disableAllHooks'],
  },

  trust(home, folder) {
    mkdirSync(join(home, '.copilot'), { recursive: true });
    writeFileSync(join(home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [folder] }));
  },

  launch: ({ prompt, modelUrl, asksPermission, patches, interactive }) => ({
    args: [
      `${interactive ? '--interactive' : '--prompt'}=${prompt}`,
      ...(asksPermission ? [] : ['--allow-all-tools', '--allow-all-paths']),
    ],
    // The model's name picks the tools: the GPT family patches, and any other creates and edits.
    env: { COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`, COPILOT_MODEL: patches ? 'gpt-5.4' : 'scripted' },
  }),
};
