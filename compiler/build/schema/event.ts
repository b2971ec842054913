// biome-ignore-all lint/suspicious/noThenProperty: `then` is a JSON Schema keyword
import { EVENT_NAMES, type EventName, PENDING_WORK, TOOL_KINDS } from '../../model/event.ts';

/** The part of JSON Schema that describes an event. An object without `properties` holds the host's own data. */
export interface Field {
  description: string;
  type?: string | string[];
  enum?: readonly string[];
  items?: Field;
  properties?: Record<string, Field>;
  required?: string[];
}

const text = (description: string): Field => ({ description, type: 'string' });
const flag = (description: string): Field => ({ description, type: 'boolean' });

const file: Field = {
  description: 'One file.',
  type: 'object',
  required: ['access', 'path'],
  properties: {
    access: { description: 'What is done to it.', enum: ['read', 'write'] },
    path: text('Absolute, with forward slashes.'),
    content: text('The text being added. Of an edit or a patch, only the new lines.'),
    whole: flag("`content` is the file's whole new text."),
    removed: flag('It is deleted or moved away.'),
    recursive: flag('If it is a folder, everything in it is affected.'),
  },
};

const tool: Field = {
  description: 'The tool call.',
  type: 'object',
  required: ['kind', 'name', 'input', 'files'],
  properties: {
    kind: {
      description: 'What kind of tool it is. Codex reads, searches and fetches through the shell.',
      enum: TOOL_KINDS,
    },
    name: text("The host's own name for the tool."),
    input: { description: "The host's own arguments." },
    files: { description: 'What a file tool touches.', type: 'array', items: file },
    command: text('shell: the command line.'),
    shell: { description: 'shell: its language.', enum: ['bash', 'powershell'] },
    pattern: text('search: what is looked for.'),
    url: text('fetch: the address.'),
    server: text('mcp: the server.'),
    tool: text('mcp: the tool.'),
    prompt: text("agent: the subagent's task."),
    agentType: text('agent: the kind of subagent.'),
  },
};

const planMode = flag('The agent may only plan, so it cannot change files. False where the host does not say.');

const waitingFor: Field = {
  description:
    'What can wake the session again; the first that applies. A `subagent` will end, while a background `task`, such as a dev server, or a `schedule` may not. `nothing` where the host does not say.',
  enum: PENDING_WORK,
};

const stopping = {
  planMode,
  continued: flag('The agent is only still working because a hook refused an earlier stop.'),
  message: text("The agent's last words, where the host gives them."),
};

export const COMMON_FIELDS: Record<string, Field> = {
  name: text('The event.'),
  host: text('The host that fired it.'),
  sessionId: text("The host's id for the session."),
  cwd: text("The agent's working directory."),
  root: text("The repository's root."),
  agent: {
    description: 'Present inside a subagent, and on the subagent events.',
    type: 'object',
    properties: { id: text("The subagent's id."), type: text('The kind of subagent.') },
  },
  raw: { description: "The host's payload, untouched.", type: 'object' },
};

export const OWN_FIELDS: Record<EventName, Record<string, Field>> = {
  'session-start': {
    source: { description: 'How the session came to start.', enum: ['startup', 'resume', 'clear', 'compact', 'fork'] },
  },
  prompt: { prompt: text('What the person wrote.'), planMode },
  'before-tool': { tool, planMode },
  'permission-request': { tool, planMode },
  'after-tool': {
    tool,
    planMode,
    ok: {
      description: 'Whether the call succeeded; null (`unknown` in `match`) where the host does not say.',
      type: ['boolean', 'null'],
    },
    output: text('What the tool returned.'),
  },
  stop: { ...stopping, waitingFor },
  'subagent-start': {},
  'subagent-stop': stopping,
  'before-compact': { trigger: text('`auto` or `manual`.') },
  'session-end': { reason: text("The host's own word for why.") },
};

export const eventSchema = {
  title: 'hookc event',
  description: 'What a script gets, and what a command reads on stdin.',
  type: 'object',
  properties: COMMON_FIELDS,
  required: Object.keys(COMMON_FIELDS).filter((key) => key !== 'agent'),
  allOf: EVENT_NAMES.map((name) => ({
    if: { properties: { name: { const: name } } },
    then: { properties: OWN_FIELDS[name], required: Object.keys(OWN_FIELDS[name]) },
  })),
};
