import type { ToolTable } from '../hosts/kit/tools.ts';
import type { Effect } from './decisions.ts';
import type { EventBase, EventName, HookEvent, Tool } from './event.ts';
import type { NativeSurface, Reply } from './native.ts';
import type { JsonObject } from './values.ts';

/** A portable or native event, as the runtime handles it. */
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

/** Translates between one host's payloads and replies and the neutral event and outcome. */
export interface Codec {
  host: string;
  capabilities: Capabilities;
  /** Also words the replies to portable events. */
  native: NativeSurface;
  tools: ToolTable;
  /** Names the folder that the session started in, on a host whose hooks follow the agent's `cd`. */
  launchFolderVariable?: string;
  /** The codec of another program that runs this host's hook files, when the payload is that program's. */
  guestFor?(payload: JsonObject): Codec | undefined;
  origin(payload: JsonObject): Origin;
  /** The event's own fields; undefined when this firing is not the portable event. Throws on an unexpected payload. */
  decode(name: EventName, payload: JsonObject, cwd: string): OwnFields | undefined;
  /** The payload as it would be with other tool arguments. */
  withInput(payload: JsonObject, input: unknown): JsonObject;
  /** `text` in the form that replaces this call's output. Throws when the host cannot replace it. */
  shapeOutput(payload: JsonObject, text: string): unknown;
  /** A line to print ahead of the reply, on a host that shows notices that way. */
  noticeLine?(notice: string, payload: JsonObject): Reply | undefined;
}
