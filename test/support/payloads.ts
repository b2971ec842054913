import { readFileSync } from 'node:fs';

/** A captured payload, moved from /repo to `root`. */
export const captured = (host, name, root = '/repo') =>
  JSON.parse(
    readFileSync(`test/fixtures/payloads/${host}/${name}.json`, 'utf8').replaceAll(
      '"/repo',
      JSON.stringify(root).slice(0, -1),
    ),
  );

export const HOST_EVENTS = {
  'session-start': { claude: 'SessionStart', codex: 'SessionStart', copilot: 'sessionStart' },
  prompt: { claude: 'UserPromptSubmit', codex: 'UserPromptSubmit', copilot: 'userPromptSubmitted' },
  'before-tool': { claude: 'PreToolUse', codex: 'PreToolUse', copilot: 'preToolUse' },
  'after-tool': { claude: 'PostToolUse', codex: 'PostToolUse', copilot: 'postToolUse' },
  stop: { claude: 'Stop', codex: 'Stop', copilot: 'agentStop' },
};

const SHELL_CAPTURE = { claude: 'PreToolUse.Bash', codex: 'PreToolUse.shell', copilot: 'camel.preToolUse.shell' };

function toolCall(host, root, name, input) {
  const call = host === 'copilot' ? { toolName: name, toolArgs: input } : { tool_name: name, tool_input: input };
  return { ...captured(host, SHELL_CAPTURE[host], root), ...call };
}

export const shellCall = (host, root, command) =>
  toolCall(host, root, host === 'copilot' ? 'bash' : 'Bash', { command });

export function readCall(host, root, path) {
  const [name, key] = { claude: ['Read', 'file_path'], codex: ['view_image', 'path'], copilot: ['view', 'path'] }[host];
  return toolCall(host, root, name, { [key]: path });
}

export function writeCall(host, root, path, content = 'x\n') {
  if (host === 'claude') return toolCall(host, root, 'Write', { file_path: path, content });
  if (host === 'copilot') return toolCall(host, root, 'create', { path, file_text: content });
  const lines = content.replace(/\n$/, '').replace(/^/gm, '+');
  return toolCall(host, root, 'apply_patch', {
    command: `*** Begin Patch\n*** Add File: ${path}\n${lines}\n*** End Patch\n`,
  });
}

export const stopCall = (host, root, continued = false) => ({
  ...captured(host, host === 'copilot' ? 'camel.agentStop' : 'Stop', root),
  stop_hook_active: continued,
});

export const promptCall = (host, root, prompt) => ({
  ...captured(host, host === 'copilot' ? 'camel.userPromptSubmitted' : 'UserPromptSubmit', root),
  prompt,
});

export const startCall = (host, root) =>
  captured(host, { claude: 'SessionStart.startup', codex: 'SessionStart', copilot: 'camel.sessionStart' }[host], root);
