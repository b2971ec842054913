import type { JsonObject } from '../../model/values.ts';
import { stringsIn } from '../../support/json.ts';

/** Creates a file, or replaces whole lines of one. Paths are absolute or relative to the launch folder. */
export type FileChange = { write: string; content: string } | { edit: string; old: string; new: string };

/** One thing that the scripted model does. A host really carries it out, so it must be harmless. */
export type Step = (
  | { shell: string }
  | FileChange
  | { patch: FileChange[] }
  | { read: string }
  | { subagent: Step[] }
  /** For a tool that only one host has. */
  | { call: ToolCall }
  /** Ends the agent's turn. Later steps are played only if a hook refuses the stop. */
  | { say: string }
) & {
  /** The model reports a full context window, so the host compacts before the next step. */
  fillsContext?: boolean;
};

export type ToolStep = Exclude<Step, { say: string } | { call: ToolCall }>;

/** The task that every scripted subagent is given. */
export const SUBAGENT_TASK = 'Play the scripted subagent.';

/** A call of one of the host's tools. Text input goes to a free-form tool. */
export interface ToolCall {
  name: string;
  input: JsonObject | string;
  namespace?: string;
}

/** One answer of the model. */
export interface Turn {
  id: string;
  output: ToolCall | string;
  /** How much of the context window the model claims to have used. */
  tokens: number;
}

/** A request to the model, in terms that are the same for every API. */
export interface ModelRequest {
  from: 'agent' | 'subagent' | 'compaction' | 'housekeeping';
  /** The messages since the model last spoke. */
  news: unknown[];
}

/** The model API that a host speaks. */
export interface ModelProtocol {
  /** How the path of a request for a turn ends. */
  path: string;
  read(body: JsonObject, headers: JsonObject): ModelRequest;
  /** The calls, one per turn, with which a model would carry out the step. */
  callsFor(step: ToolStep, scene: Scene, body: JsonObject): ToolCall[];
  /** The server-sent events of an answer. */
  events(turn: Turn, body: JsonObject): string[];
}

/** How a session is set up. The defaults are those of a user who trusts the repo and lets the agent work. */
export interface Settings {
  /** Pre-approves nothing, so that tool calls need permission. Nobody is there to give it. */
  asksPermission?: boolean;
  /** Picks a model that changes files by patch. */
  patches?: boolean;
  /** Runs only the hooks that the user has reviewed, on a host that has reviews. */
  needsReview?: boolean;
  /** Starts the host's full-screen interface, which needs a terminal. Only that shows a hook's notices. */
  interactive?: boolean;
}

export interface Scene extends Settings {
  /** The folder that the host is started in. */
  cwd: string;
}

export interface SessionOptions extends Settings {
  prompt: string;
  modelUrl: string;
}

export interface ProgramStart {
  args: string[];
  env: Record<string, string>;
}

/** Runs one host's real program against a scripted model. It writes only inside the throwaway home. */
export interface Driver {
  host: string;
  program: string;
  /** The npm package and the version that the real-host suite runs. */
  tested: { name: string; version: string };
  /** Whether one call can change several files. */
  hasPatchTool: boolean;
  model: ModelProtocol;
  /** Variables that keep any run of the program offline and away from the user's accounts. */
  env: Record<string, string>;
  /** The booleans that can switch hooks off, by the file in a repo that holds them beside a hook config. */
  switches: Record<string, string[]>;
  /** Records what the user's "yes" to the folder-trust question would. */
  trust(home: string, folder: string): void;
  launch(launch: SessionOptions): ProgramStart;
}

/** Where any host reads a tool's new arguments from. */
export const REWRITE_KEY = /input|args/i;

// What the hosts' model protocols have in common.

export const messagesSince = (messages: JsonObject[], isModels: (message: JsonObject) => boolean): JsonObject[] =>
  messages.slice(messages.findLastIndex(isModels) + 1);

/** Every string in a JSON value, a line each. */
export const textIn = (value: unknown): string => stringsIn(value).join('\n');

export const namedEvent = (type: string, data: JsonObject = {}): string =>
  `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}`;

const marked = (mark: string, text: string): string[] =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => mark + line);

export function patchText(changes: FileChange[]): string {
  const sections = changes.flatMap((change) =>
    'write' in change
      ? [`*** Add File: ${change.write}`, ...marked('+', change.content)]
      : [`*** Update File: ${change.edit}`, '@@', ...marked('-', change.old), ...marked('+', change.new)],
  );
  return ['*** Begin Patch', ...sections, '*** End Patch', ''].join('\n');
}
