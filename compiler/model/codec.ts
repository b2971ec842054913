import type { Decision, Effect, InputChange } from './decisions.ts';
import { EVENT_NAMES, type EventBase, type EventName, type HookEvent, type Tool } from './event.ts';
import type { Outcome } from './outcome.ts';
import { isNativeEvent } from './policy.ts';
import type { CommandResult } from './program.ts';
import type { JsonObject } from './values.ts';

/** A portable or native event, as the engine handles it. */
export type AnyEvent = EventBase<string> & { tool?: Tool; continued?: boolean };

export type OwnFields = { [N in EventName]: Omit<HookEvent<N>, keyof EventBase<N>> }[EventName];

/** For each portable event: the host's events that carry it, the main one first, and what each honours. */
export type Capabilities = Record<EventName, Record<string, readonly Effect[]>>;

export interface Origin {
  sessionId: string;
  /** Empty when the payload has none. */
  cwd: string;
  agent?: { id: string; type: string };
}

/** The folders that a payload's relative paths and `~` start at. */
export interface Folders {
  cwd: string;
  home: string;
}

export type Reply = Record<string, unknown>;

/** A host's own events, for rules with `event: <host>:<name>`. */
export interface NativeEvents {
  /** The host's stable events, in its own spelling. */
  eventNames: readonly string[];
  /** Which portable decisions this event honours. */
  effects(event: string): readonly Effect[];
  /** Whether a hook on this event takes over the host's own work, which then fails without a script's reply. */
  needsReply?(event: string): boolean;
  /** Portable decisions as this event's reply. Empty when there is nothing to say. */
  encode(event: string, outcome: Outcome): Reply;
  /** Why the host would reject or ignore a script's reply; undefined when it is sound. */
  problemWith(event: string, reply: Reply): string | undefined;
  /** The hook's stdout for a sound, non-empty reply. */
  print(event: string, reply: Reply): string;
}

/** Translates between one host's payloads and replies and the neutral event and outcome. */
export interface Codec {
  host: string;
  capabilities: Capabilities;
  /** Also words the replies to portable events. */
  native: NativeEvents;
  /** The payload's keys for a tool's name and arguments. */
  tools: { nameKey: string; inputKey: string };
  /** Names the folder that the session started in, on a host whose hooks follow the agent's `cd`. */
  launchFolderVariable?: string;
  /** Is set by a host that may change its session id while it runs. */
  processVariable?: string;
  /** The host events on which exit code 2 denies, whatever is on stdout. */
  blocksOnExit: readonly string[];
  /**
   * The codec of another program that runs this host's hook files, when the payload is that program's.
   * `none` for a program that has hook files of its own, where these rules would fire twice.
   */
  guestFor?(payload: JsonObject): Codec | 'none' | undefined;
  origin(payload: JsonObject): Origin;
  /** The event's own fields; undefined when this payload is not the portable event. Throws on an unexpected one. */
  decode(name: EventName, payload: JsonObject, folders: Folders): OwnFields | undefined;
  /** Whether the agent is only still working because a hook refused an earlier stop. */
  isContinued(payload: JsonObject): boolean;
  /** The host's own arguments after a portable change. Throws when the tool cannot take it. */
  changeInput(tool: Tool, change: InputChange): unknown;
  /** The payload as it would be with other tool arguments. */
  withInput(payload: JsonObject, input: unknown): JsonObject;
  /** `text` in the form that replaces this call's output. Throws when the host cannot replace it. */
  shapeOutput(payload: JsonObject, text: string): unknown;
  /** A line to print ahead of the reply, on a host that shows notices that way. */
  noticeLine?(notice: string, payload: JsonObject): Reply | undefined;
}

/** Lets a command written as a hook for one host run on every host. */
export interface Protocol {
  /** The payloads that the command would get on its own host; none when `matcher` rules the event out. */
  payloads(event: AnyEvent, matcher: string | undefined): JsonObject[];
  /** The variables that its own host would set. */
  environment(event: AnyEvent, hookFolder: string): Record<string, string>;
  /** What its exit code and output mean. Throws where its own host would report a failed hook. */
  decisions(event: AnyEvent, payload: JsonObject, result: CommandResult): Decision[];
}

/** What the host honours when `hostEvent` carries a rule's `event`. */
export const effectsOf = (codec: Codec, event: string, hostEvent: string): readonly Effect[] =>
  isNativeEvent(event) ? codec.native.effects(hostEvent) : (codec.capabilities[event as EventName][hostEvent] ?? []);

/** The host's own events that carry an event of a rule, the main one first. None for another host's native event. */
export function hostEventsFor({ host, capabilities }: Codec, event: string): string[] {
  if (!isNativeEvent(event)) return Object.keys(capabilities[event as EventName]);
  return event.startsWith(`${host}:`) ? [event.slice(host.length + 1)] : [];
}

/** The portable event that one of a host's own events carries. */
export const portableEventOf = ({ capabilities }: Codec, hostEvent: string): EventName | undefined =>
  EVENT_NAMES.find((name) => Object.hasOwn(capabilities[name], hostEvent));
