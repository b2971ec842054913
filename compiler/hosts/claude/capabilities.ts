import type { Capabilities } from '../../runtime/codec.ts';

export const capabilities: Capabilities = {
  'session-start': { SessionStart: ['context', 'tell'] },
  prompt: { UserPromptSubmit: ['deny', 'context', 'tell'] },
  'before-tool': {
    PreToolUse: ['deny', 'ask', 'context', 'tell', 'rewrite'],
    // A skill's inline shell command bypasses PreToolUse.
    PreSkillShellCommand: ['deny', 'tell'],
  },
  'permission-request': { PermissionRequest: ['deny', 'approve', 'tell'] },
  'after-tool': {
    PostToolUse: ['deny', 'context', 'tell', 'replace-output'],
    PostToolUseFailure: ['context', 'tell'],
  },
  stop: { Stop: ['deny', 'tell'] },
  'subagent-start': { SubagentStart: ['context', 'tell'] },
  'subagent-stop': { SubagentStop: ['deny', 'tell'] },
  'before-compact': { PreCompact: ['deny', 'tell'] },
  'session-end': { SessionEnd: [] },
};
