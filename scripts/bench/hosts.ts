import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type JsonObject, valueAt } from '../../compiler/model/values.ts';
import { inPackage } from '../../compiler/package.ts';
import type { Job } from './measure.ts';
import { ENV } from './workspace.ts';

export type Call = { shell: string } | { read: string } | { write: string; content: string };

/** How a host starts its pre-tool hook, as observed on the real program. */
export interface Spawner {
  title: string;
  shell: string[];
  config: string;
  commandAt: string;
  capture: string;
  peerFlag: string;
  fields(call: Call, root: string): JsonObject;
}

const patchAdding = (path: string, content: string): string =>
  `*** Begin Patch\n*** Add File: ${path}\n${content.replace(/^/gm, '+')}\n*** End Patch\n`;

export const SPAWNERS: Spawner[] = [
  {
    title: 'Claude Code',
    shell: ['/bin/sh', '-c'],
    config: '.claude/settings.json',
    commandAt: 'hooks.PreToolUse.0.hooks.0.command',
    capture: 'claude/PreToolUse.Bash',
    peerFlag: '--coding-cli',
    fields(call, root) {
      if ('shell' in call) return { tool_input: { command: call.shell, description: 'Run the next step' } };
      if ('read' in call) return { tool_name: 'Read', tool_input: { file_path: join(root, call.read) } };
      return { tool_name: 'Write', tool_input: { file_path: join(root, call.write), content: call.content } };
    },
  },
  {
    title: 'Codex',
    shell: ['/bin/bash', '-c'],
    config: '.codex/hooks.json',
    commandAt: 'hooks.PreToolUse.0.hooks.0.command',
    capture: 'codex/PreToolUse.shell',
    peerFlag: '--codex',
    fields(call) {
      if ('write' in call)
        return { tool_name: 'apply_patch', tool_input: { command: patchAdding(call.write, call.content) } };
      return { tool_input: { command: 'shell' in call ? call.shell : `cat ${call.read}` } };
    },
  },
  {
    title: 'Copilot',
    shell: ['/bin/bash', '--norc', '--noprofile', '-c'],
    config: '.github/hooks/hookc.json',
    commandAt: 'hooks.preToolUse.0.bash',
    capture: 'copilot/camel.preToolUse.shell',
    peerFlag: '--copilot-cli',
    fields(call, root) {
      if ('shell' in call) return { toolArgs: { command: call.shell, description: 'Run the next step' } };
      if ('read' in call) return { toolName: 'view', toolArgs: { path: join(root, call.read) } };
      return { toolName: 'create', toolArgs: { path: join(root, call.write), file_text: call.content } };
    },
  },
];

const readJson = (path: string): JsonObject => JSON.parse(readFileSync(path, 'utf8'));

/** One call to the installed hook, or to another command in its place. */
export function hookCall(spawner: Spawner, root: string, call: Call, command?: string): Job {
  const payload = {
    ...readJson(inPackage('test/fixtures/payloads', `${spawner.capture}.json`)),
    cwd: root,
    ...spawner.fields(call, root),
  };
  const installed = String(valueAt(readJson(join(root, spawner.config)), spawner.commandAt));
  // Without SHLVL, bash takes the socket that Node gives it for a remote login, and reads its rc files.
  const env = { ...ENV, CLAUDE_PROJECT_DIR: root, SHLVL: '1' };
  return { argv: [...spawner.shell, command ?? installed], cwd: root, env, input: JSON.stringify(payload) };
}

/** The same host, once the tool has run. */
export function afterTheCall(spawner: Spawner): Spawner {
  const renamed = (text: string): string => text.replace('reToolUse', 'ostToolUse');
  return { ...spawner, commandAt: renamed(spawner.commandAt), capture: renamed(spawner.capture) };
}
