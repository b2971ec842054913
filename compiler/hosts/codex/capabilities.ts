import type { Capabilities } from '../../model/codec.ts';

export const capabilities: Capabilities = {
  'session-start': { SessionStart: ['context', 'tell'] },
  prompt: { UserPromptSubmit: ['deny', 'context', 'tell'] },
  'before-tool': { PreToolUse: ['deny', 'context', 'tell', 'rewrite'] },
  'permission-request': { PermissionRequest: ['deny', 'approve', 'tell'] },
  'after-tool': { PostToolUse: ['deny', 'context', 'tell', 'replace-output'] },
  stop: { Stop: ['deny', 'tell'] },
  'subagent-start': { SubagentStart: ['context'] },
  'subagent-stop': { SubagentStop: ['deny'] },
  'before-compact': { PreCompact: ['tell'] },
  'session-end': { SessionEnd: [] },
};
