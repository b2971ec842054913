import type { FileAccess, ShellDialect } from './subjects.ts';

export const EVENT_NAMES = [
  'session-start',
  'prompt',
  'before-tool',
  'permission-request',
  'after-tool',
  'stop',
  'subagent-start',
  'subagent-stop',
  'before-compact',
  'session-end',
] as const;
export type EventName = (typeof EVENT_NAMES)[number];

export const TOOL_EVENTS: readonly string[] = ['before-tool', 'permission-request', 'after-tool'] satisfies EventName[];

export const TOOL_KINDS = ['shell', 'read', 'write', 'search', 'fetch', 'mcp', 'agent', 'other'] as const;
export type ToolKind = (typeof TOOL_KINDS)[number];

export const PENDING_WORK = ['nothing', 'subagent', 'task', 'schedule'] as const;
export type PendingWork = (typeof PENDING_WORK)[number];

/** A tool call in portable terms. `files` holds what a file tool touches; a shell call's files are in its commands. */
export type Tool = {
  /** The host's own name for the tool. */
  name: string;
  /** The host's own arguments. */
  input: unknown;
  files: FileAccess[];
} & (
  | { kind: 'shell'; command: string; shell: ShellDialect }
  | { kind: 'read' }
  | { kind: 'write' }
  | { kind: 'search'; pattern: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'mcp'; server: string; tool: string }
  | { kind: 'agent'; prompt: string; agentType: string }
  | { kind: 'other' }
);

export interface EventBase<Name extends string, Raw = Record<string, unknown>> {
  name: Name;
  /** The host that fired the event. */
  host: string;
  sessionId: string;
  /** The agent's working directory. */
  cwd: string;
  /** The repository's root. */
  root: string;
  /** Present inside a subagent, and on the subagent events. */
  agent?: { id: string; type: string };
  /** The host's payload, untouched. */
  raw: Raw;
}

interface Turn {
  /** The agent may only plan, so it cannot change files. False where the host does not say. */
  planMode: boolean;
}

interface Stopping extends Turn {
  /** The agent is only still working because a hook refused an earlier stop. */
  continued: boolean;
  /** The agent's last words, where the host gives them. */
  message: string;
}

interface EventFields {
  'session-start': { source: string };
  prompt: Turn & { prompt: string };
  'before-tool': Turn & { tool: Tool };
  'permission-request': Turn & { tool: Tool };
  /** `ok` is null where the host does not say whether the call succeeded. */
  'after-tool': Turn & { tool: Tool; ok: boolean | null; output: string };
  stop: Stopping & {
    /**
     * What can wake the session again; the first that applies. A `subagent` will end, while a background `task`,
     * such as a dev server, or a `schedule` may not. `nothing` where the host does not say.
     */
    waitingFor: PendingWork;
  };
  'subagent-start': unknown;
  'subagent-stop': Stopping;
  'before-compact': { trigger: string };
  'session-end': { reason: string };
}

/** The neutral event: the same shape on every host. */
export type HookEvent<Name extends EventName = EventName> = { [N in Name]: EventBase<N> & EventFields[N] }[Name];
