import type { RegisteredHost } from '../hosts/index.ts';
import type { HostTypes } from '../hosts/kit/host.ts';
import type { KeysIn, TypeOf } from '../hosts/kit/shape.ts';

type EventsOf<Host extends string, Common, Table> = {
  [Event in keyof Table & string as `${Host}:${Event}`]: Table[Event] & { common: Common; event: Event };
};

type TableOf<Host> =
  Host extends HostTypes<infer Name extends string, infer Common, infer Table> ? EventsOf<Name, Common, Table> : never;

type Joined<Union> = (Union extends unknown ? (part: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

type Events = Joined<TableOf<RegisteredHost>>;

/** One of a host's own events, such as `claude:WorktreeCreate`. */
export type NativeEventName = keyof Events;

/** The host's payload for this event. */
export type NativeInput<Name extends NativeEventName> = Name extends unknown
  ? TypeOf<Events[Name]['common']> & TypeOf<Events[Name]['input']>
  : never;

/** The fields that mean something on some event, and `kind`, which marks a portable decision. */
type ReplyKey = KeysIn<Events[NativeEventName]['reply']> | 'suppressOutput' | 'kind';

/** `hookEventName` is filled in, but a reply may give it. */
type Named<Reply, Event> = Reply extends { hookSpecificOutput?: undefined }
  ? Reply
  : {
      [K in keyof Reply]: K extends 'hookSpecificOutput' ? NonNullable<Reply[K]> & { hookEventName?: Event } : Reply[K];
    };

/** The replies, in the host's own format, that this event acts on. */
export type NativeReply<Name extends NativeEventName> = Name extends unknown
  ? Named<TypeOf<Events[Name]['reply'], ReplyKey>, Events[Name]['event']>
  : never;

type WithWarn<Effect> = Effect | (Effect extends 'context' | 'tell' ? 'warn' : never);

/** The portable decisions that this event honours. */
export type NativeEffect<Name extends NativeEventName> = Name extends unknown
  ? WithWarn<keyof Events[Name]['says']>
  : never;
