import type { Capabilities } from '../../model/codec.ts';

export const capabilities: Capabilities = {
  'session-start': { sessionStart: ['context', 'tell'] },
  prompt: { userPromptSubmitted: ['deny', 'context', 'tell'] },
  'before-tool': { preToolUse: ['deny', 'ask', 'context', 'tell', 'rewrite'] },
  'permission-request': { permissionRequest: ['deny', 'approve', 'tell'] },
  'after-tool': {
    postToolUse: ['deny', 'context', 'tell', 'replace-output'],
    postToolUseFailure: ['context', 'tell'],
  },
  stop: { agentStop: ['deny', 'tell'] },
  'subagent-start': { subagentStart: ['context', 'tell'] },
  'subagent-stop': { subagentStop: ['deny', 'tell'] },
  'before-compact': { preCompact: ['tell'] },
  'session-end': { sessionEnd: [] },
};
