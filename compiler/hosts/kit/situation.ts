import type { PendingWork } from '../../model/event.ts';
import type { ShellDialect } from '../../model/subjects.ts';
import type { TestSpec } from '../../model/test-spec.ts';
import type { JsonObject } from '../../model/values.ts';
import { resolvePath, withHome } from '../../support/paths.ts';

/** The part of a test case that says what is there beforehand. */
export type Setting = Pick<TestSpec, 'files' | 'programs' | 'env'>;

/** The part of a test case that says what happens. */
export type SampleInput = Omit<TestSpec, 'expect' | 'name' | 'rule' | 'text' | 'hosts' | 'options' | keyof Setting>;

/** Absolute paths. */
export interface SamplePaths {
  root: string;
  home: string;
  /** Default: the root. */
  cwd?: string;
}

/** What the agent does, whichever tool its host has for that. Paths are absolute. */
export type SampleCall =
  | { kind: 'shell'; command: string; shell: ShellDialect }
  | { kind: 'read'; path: string }
  | { kind: 'write'; path: string; content: string }
  | { kind: 'search'; pattern: string }
  | { kind: 'fetch'; url: string }
  | { kind: 'mcp'; server: string; tool: string; input: JsonObject }
  | { kind: 'agent'; prompt: string };

/** A test case with every default filled in. */
export interface Situation {
  cwd: string;
  call: SampleCall;
  prompt: string;
  ok: boolean;
  output: string;
  continued: boolean;
  message: string;
  planMode: boolean;
  waitingFor: PendingWork;
  source: string;
}

/** The keys of a test case that each make a tool call. */
export const TOOL_INPUTS = ['shell', 'powershell', 'read', 'write', 'search', 'fetch', 'mcp', 'agent'] as const;

/** The keys that say what happens in a test case. A sound one has at most one. */
export const inputsOf = (test: SampleInput): (keyof SampleInput)[] =>
  [...TOOL_INPUTS, 'prompt' as const].filter((key) => test[key] !== undefined);

export const SESSION_ID = '00000000-0000-4000-8000-000000000000';
export const AGENT_ID = '00000000-0000-4000-8000-000000000001';

export const eventOf = ({ event, prompt }: SampleInput): string =>
  event ?? (prompt === undefined ? 'before-tool' : 'prompt');

function callOf(input: SampleInput, absolute: (path: string) => string): SampleCall {
  const { shell = 'true', powershell, read, write, content = 'text\n', search, fetch, mcp, agent } = input;
  if (powershell !== undefined) return { kind: 'shell', command: powershell, shell: 'powershell' };
  if (read !== undefined) return { kind: 'read', path: absolute(read) };
  if (write !== undefined) return { kind: 'write', path: absolute(write), content };
  if (search !== undefined) return { kind: 'search', pattern: search };
  if (fetch !== undefined) return { kind: 'fetch', url: fetch };
  if (agent !== undefined) return { kind: 'agent', prompt: agent };
  if (mcp === undefined) return { kind: 'shell', command: shell, shell: 'bash' };
  const [server = '', tool = ''] = mcp.split('/');
  return { kind: 'mcp', server, tool, input: input.input ?? {} };
}

export function situationOf(input: SampleInput, { root, home, cwd: start = root }: SamplePaths): Situation {
  const { prompt = 'Go on.', ok = true, output = '', continued = false, message = 'Done.', source = 'startup' } = input;
  const { planMode = false, waitingFor = 'nothing' } = input;
  const cwd = resolvePath(start, input.cwd ?? '.');
  const absolute = (path: string): string => resolvePath(cwd, withHome(path, home));
  return { cwd, call: callOf(input, absolute), prompt, ok, output, continued, message, planMode, waitingFor, source };
}

const MATCHED_FIELDS =
  'tool_name toolName notification_type command_name mcp_server_name load_reason source trigger reason agent_type agentName error'.split(
    ' ',
  );

/** The name in a payload that a config's matcher is tested on, where the payload has one. */
export const matchedNameIn = (payload: JsonObject): string | undefined =>
  MATCHED_FIELDS.map((field) => payload[field]).find((value) => typeof value === 'string');

/** Each line of `content`, marked as added in a patch or diff. */
export const addedLines = (content: string): string =>
  content && `+${content.replace(/\n$/, '').replaceAll('\n', '\n+')}\n`;
