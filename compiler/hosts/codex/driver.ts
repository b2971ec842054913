// The OpenAI Responses API, as far as Codex uses it.

import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '../../model/values.ts';
import { objectsIn } from '../../support/json.ts';
import { shellWord } from '../../support/text.ts';
import {
  type Driver,
  type ModelRequest,
  messagesSince,
  namedEvent,
  patchText,
  type Scene,
  type SessionOptions,
  SUBAGENT_TASK,
  type ToolCall,
  type ToolStep,
  type Turn,
} from '../kit/driver.ts';

function read(body: JsonObject, headers: JsonObject): ModelRequest {
  const isModels = ({ role, type }: JsonObject): boolean => role === 'assistant' || String(type).endsWith('_call');
  const news = messagesSince(objectsIn(body.input), isModels);
  const { request_kind: kind, thread_source: source = 'user' } = JSON.parse(
    String(headers['x-codex-turn-metadata'] ?? '{}'),
  );
  if (kind === 'compaction') return { from: 'compaction', news };
  if (kind === 'turn' && source === 'subagent') return { from: 'subagent', news };
  return { from: kind === 'turn' && source === 'user' ? 'agent' : 'housekeeping', news };
}

function directCall(step: Exclude<ToolStep, { subagent: unknown }>, scene: Scene): ToolCall {
  if ('shell' in step) {
    const request = scene.asksPermission && { sandbox_permissions: 'require_escalated', justification: 'Scripted' };
    return { name: 'exec_command', input: { cmd: step.shell, login: false, ...request } };
  }
  if ('read' in step) return directCall({ shell: `cat ${shellWord(step.read)}` }, scene);
  return { name: 'apply_patch', input: patchText('patch' in step ? step.patch : [step]) };
}

function callsFor(step: ToolStep, scene: Scene, body: JsonObject): ToolCall[] {
  if ('subagent' in step) {
    const task = { task_name: 'scripted', message: SUBAGENT_TASK, fork_turns: 'none' };
    return [
      { namespace: 'collaboration', name: 'spawn_agent', input: task },
      { namespace: 'collaboration', name: 'wait_agent', input: {} },
    ];
  }
  const call = directCall(step, scene);
  if (objectsIn(body.tools).some(({ name }) => name === call.name)) return [call];
  // Most models reach their tools only from JavaScript.
  return [{ name: 'exec', input: `text(await tools.${call.name}(${JSON.stringify(call.input)}));` }];
}

function itemFor({ id, output }: Turn): JsonObject {
  if (typeof output === 'string') {
    return { type: 'message', role: 'assistant', id: `msg_${id}`, content: [{ type: 'output_text', text: output }] };
  }
  const { input, ...tool } = output;
  const form =
    typeof input === 'string'
      ? { type: 'custom_tool_call', input }
      : { type: 'function_call', arguments: JSON.stringify(input) };
  return { call_id: `call_${id}`, ...tool, ...form };
}

function events(turn: Turn): string[] {
  const id = `resp_${turn.id}`;
  const usage = { input_tokens: turn.tokens, output_tokens: 1, total_tokens: turn.tokens + 1 };
  return [
    namedEvent('response.created', { response: { id } }),
    namedEvent('response.output_item.done', { item: itemFor(turn) }),
    namedEvent('response.completed', { response: { id, usage } }),
  ];
}

/** As arguments, so that the home's config.toml holds only what a user's would. */
function configArguments({ modelUrl, asksPermission }: SessionOptions): string[] {
  return [
    'model_provider="scripted"',
    `model_providers.scripted={name="scripted",base_url="${modelUrl}/v1",wire_api="responses"}`,
    `approval_policy="${asksPermission ? 'on-request' : 'never'}"`,
    // Codex's own sandbox cannot start in many containers, and the steps are harmless.
    `sandbox_mode="${asksPermission ? 'read-only' : 'danger-full-access'}"`,
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'features.shell_snapshot=false',
  ].flatMap((setting) => ['--config', setting]);
}

export const driver: Driver = {
  host: 'codex',
  program: 'codex',
  tested: { name: '@openai/codex', version: '0.177.4' },
  hasPatchTool: true,
  model: { path: '/responses', read, callsFor, events },
  env: {},
  switches: { '.codex/config.toml': ['features.hooks', 'features.codex_hooks'] },

  trust(home, folder) {
    mkdirSync(join(home, '.codex'), { recursive: true });
    appendFileSync(join(home, '.codex/config.toml'), `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`);
  },

  launch: (launch) => ({
    args: [
      ...(launch.interactive ? ['--no-daemon'] : ['exec', '--skip-git-repo-check']),
      ...(launch.needsReview ? [] : ['--dangerously-bypass-hook-trust']),
      ...configArguments(launch),
      '--',
      launch.prompt,
    ],
    env: {},
  }),
};
