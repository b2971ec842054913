import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type JsonObject, valueAt } from '../../compiler/model/values.ts';
import { inPackage } from '../../compiler/package.ts';
import type { Job } from './measure.ts';
import { ENV } from './workspace.ts';

/** One line of a file of calls. Its paths take the repo to be at /repo. */
export interface ToolCall {
  tool: 'shell' | 'read' | 'write' | 'mcp';
  command?: string;
  shell?: string;
  path?: string;
  content?: string;
}

/** How a host starts its pre-tool hook, as observed on the real program. */
export interface Spawner {
  title: string;
  shell: string[];
  config: string;
  commandAt: string;
  capture: string;
  peerFlag: string;
  fields(call: Required<ToolCall>): JsonObject;
}

export function repeatedTo(size: number, piece: (at: number) => string): string {
  let text = '';
  for (let at = 0; text.length < size; at++) text += piece(at);
  return text;
}

export const sourceCode = (size: number): string =>
  repeatedTo(size, (at) => `export const value${at} = compute("item ${at}", { retries: ${at % 7} });\n`);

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
    fields({ tool, command, shell, path, content }) {
      const description = 'Run the next step';
      if (tool === 'shell')
        return { tool_name: shell === 'bash' ? 'Bash' : 'PowerShell', tool_input: { command, description } };
      if (tool === 'mcp') return { tool_name: 'mcp__tracker__search', tool_input: { query: description } };
      return tool === 'read'
        ? { tool_name: 'Read', tool_input: { file_path: path } }
        : { tool_name: 'Write', tool_input: { file_path: path, content } };
    },
  },
  {
    title: 'Codex',
    shell: ['/bin/bash', '-c'],
    config: '.codex/hooks.json',
    commandAt: 'hooks.PreToolUse.0.hooks.0.command',
    capture: 'codex/PreToolUse.shell',
    peerFlag: '--codex',
    fields({ tool, command, path, content }) {
      if (tool === 'write') return { tool_name: 'apply_patch', tool_input: { command: patchAdding(path, content) } };
      if (tool === 'mcp') return { tool_name: 'mcp__tracker__search', tool_input: { query: 'Run the next step' } };
      return { tool_input: { command: tool === 'shell' ? command : `cat ${path}` } };
    },
  },
  {
    title: 'Copilot',
    shell: ['/bin/bash', '--norc', '--noprofile', '-c'],
    config: '.github/hooks/hookc.json',
    commandAt: 'hooks.preToolUse.0.bash',
    capture: 'copilot/camel.preToolUse.shell',
    peerFlag: '--copilot-cli',
    fields({ tool, command, shell, path, content }) {
      const description = 'Run the next step';
      if (tool === 'shell') return { toolName: shell, toolArgs: { command, description } };
      if (tool === 'mcp') return { toolName: 'tracker-search', toolArgs: { query: description } };
      return tool === 'read'
        ? { toolName: 'view', toolArgs: { path } }
        : { toolName: 'create', toolArgs: { path, file_text: content } };
    },
  },
];

const readJson = (path: string): JsonObject => JSON.parse(readFileSync(path, 'utf8'));

/** One call to the installed hook, or to another command in its place. */
export function hookCall(spawner: Spawner, root: string, call: ToolCall, command?: string): Job {
  const moved = (text = ''): string => text.replace(/(?<![\w.])\/repo\b/g, root);
  const { tool, shell = 'bash', content = sourceCode(2000) } = call;
  const payload = {
    ...readJson(inPackage('test/fixtures/payloads', `${spawner.capture}.json`)),
    cwd: root,
    ...spawner.fields({ tool, shell, content, command: moved(call.command), path: moved(call.path) }),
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
