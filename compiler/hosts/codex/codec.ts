import type { Reply } from '../../model/codec.ts';
import { isObject } from '../../model/values.ts';
import { defineCodec, responseText } from '../kit/codec.ts';
import { specific, withEventName } from '../kit/event-table.ts';
import type { ToolSpec } from '../kit/tools.ts';
import { EVENTS } from './events.ts';

const spawnAgent: ToolSpec = { kind: 'agent', prompt: 'message', agentType: 'agent_type' };

/** Merged with another script's denial, a rewrite would make Codex discard both. */
function withoutDeniedRewrite(reply: Reply): Reply {
  if (!isObject(reply.hookSpecificOutput)) return reply;
  const { updatedInput: _, ...fields } = reply.hookSpecificOutput;
  return fields.permissionDecision === 'deny' ? { ...reply, ...specific(fields) } : reply;
}

export const codec = defineCodec({
  host: 'codex',
  events: EVENTS,
  toolSpecs: {
    Bash: { kind: 'shell', command: 'command', shell: 'unknown' },
    apply_patch: { kind: 'patch', patch: 'command' },
    view_image: { kind: 'read', path: 'path' },
    spawn_agent: spawnAgent,
    collaborationspawn_agent: spawnAgent,
  },
  blocksOnExit: ['PreToolUse', 'PermissionRequest', 'UserPromptSubmit', 'PostToolUse', 'Stop', 'SubagentStop'],
  // A shell call's exit code is not in the payload; other tools fire the event only when they succeed.
  result: ({ tool_response }, kind) => ({ ok: kind === 'shell' ? null : true, output: responseText(tool_response) }),
  finish: (event, reply) => withEventName(event, withoutDeniedRewrite(reply)),
});
