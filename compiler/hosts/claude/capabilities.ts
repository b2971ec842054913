import type { Capabilities } from '../../model/codec.ts';

export const capabilities: Capabilities = {
  'session-start': { SessionStart: ['context', 'tell'] },
  prompt: { UserPromptSubmit: ['deny', 'context', 'tell'] },
  'before-tool': {
    PreToolUse: ['deny', 'ask', 'context', 'tell', 'rewrite'],
    // A skill's inline shell command bypasses PreToolUse.
    PreSkillShellCommand: ['deny', 'tell'],
  },
  'permission-request': { PermissionRequest: ['deny', 'approve'] },
  'after-tool': {
    PostToolUse: ['deny', 'context', 'tell', 'replace-output'],
    PostToolUseFailure: ['deny', 'context', 'tell'],
  },
  stop: { Stop: ['deny', 'tell'] },
  'subagent-start': { SubagentStart: ['context'] },
  'subagent-stop': { SubagentStop: ['deny'] },
  'before-compact': { PreCompact: ['deny'] },
  'session-end': { SessionEnd: [] },
};
