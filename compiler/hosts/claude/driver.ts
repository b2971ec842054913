// The Anthropic Messages API, as far as Claude Code uses it.

import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { JsonObject } from '../../model/values.ts';
import { objectsIn } from '../../support/json.ts';
import {
  type Driver,
  type ModelRequest,
  messagesSince,
  namedEvent,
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
  if (textIn(news).includes('create a detailed summary')) return { from: 'compaction', news };
  if (objectsIn(body.tools).length === 0) return { from: 'housekeeping', news };
  return { from: textIn(messages[0]).includes(SUBAGENT_TASK) ? 'subagent' : 'agent', news };
}

function callsFor(step: ToolStep, { cwd }: Scene): ToolCall[] {
  if ('shell' in step) return [{ name: 'Bash', input: { command: step.shell } }];
  if ('read' in step) return [{ name: 'Read', input: { file_path: resolve(cwd, step.read) } }];
  if ('write' in step)
    return [{ name: 'Write', input: { file_path: resolve(cwd, step.write), content: step.content } }];
  if ('patch' in step) throw new Error('Claude Code has no tool that changes several files');
  if ('edit' in step) {
    return [
      { name: 'Edit', input: { file_path: resolve(cwd, step.edit), old_string: step.old, new_string: step.new } },
    ];
  }
  const input = { description: 'Scripted', prompt: SUBAGENT_TASK, subagent_type: 'general-purpose' };
  return [{ name: 'Agent', input: { ...input, run_in_background: false } }];
}

function events({ id, output, tokens }: Turn, body: JsonObject): string[] {
  const usage = { input_tokens: tokens, output_tokens: 1 };
  const [block, delta, reason] =
    typeof output === 'string'
      ? [{ type: 'text', text: '' }, { type: 'text_delta', text: output }, 'end_turn']
      : [
          { type: 'tool_use', id: `toolu_${id}`, name: output.name, input: {} },
          { type: 'input_json_delta', partial_json: JSON.stringify(output.input) },
          'tool_use',
        ];
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: body.model, content: [], usage };
  return [
    namedEvent('message_start', { message }),
    namedEvent('content_block_start', { index: 0, content_block: block }),
    namedEvent('content_block_delta', { index: 0, delta }),
    namedEvent('content_block_stop', { index: 0 }),
    namedEvent('message_delta', { delta: { stop_reason: reason }, usage }),
    namedEvent('message_stop'),
  ];
}

export const driver: Driver = {
  host: 'claude',
  program: 'claude',
  tested: { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  hasPatchTool: false,
  model: { path: '/v1/messages', read, callsFor, events },
  env: { ANTHROPIC_AUTH_TOKEN: 'scripted', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  switches: { '.claude/settings.local.json': ['disableAllHooks'] },

  trust(home, folder) {
    const state = { hasCompletedOnboarding: true, projects: { [folder]: { hasTrustDialogAccepted: true } } };
    writeFileSync(join(home, '.claude.json'), JSON.stringify(state));
  },

  launch: ({ prompt, modelUrl, asksPermission, interactive }) => ({
    args: [
      ...(interactive ? [] : ['--print']),
      '--permission-mode=manual',
      // An allow list, because the mode that skips permissions is refused to root.
      ...(asksPermission ? [] : ['--allowedTools=Bash,Read,Write,Edit,Agent,Skill']),
      '--',
      prompt,
    ],
    env: { ANTHROPIC_BASE_URL: modelUrl },
  }),
};
