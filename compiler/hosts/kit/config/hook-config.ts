// The shape that all command-hook configs share: `hooks.<event>[]`, whose entries are groups or handlers themselves.
// Only this folder knows it. Reading is in file.ts, checking in check.ts, and placing hookc's handlers in update.ts.

import { createHash } from 'node:crypto';
import type { ConfigEntry } from '../../../model/output.ts';
import { isObject, type JsonObject, type JsonPath } from '../../../model/values.ts';
import { groupBy } from '../../../support/groups.ts';
import { objectOr, sortKeys } from '../../../support/json.ts';
import type { ConfigFormat } from './spec.ts';

export interface Handler {
  event: string;
  /** Its group's, or its own where it has no group. */
  matcher: string | undefined;
  fields: JsonObject;
  /** False for an element that no host would take for a handler. It still holds a place in its list. */
  isSound: boolean;
  /** The entry that lists it; absent when the entry is the handler. */
  group?: JsonObject;
  entryIndex: number;
  /** Its place in the group. */
  index?: number;
  path: JsonPath;
  /** Covers its event, its group's matcher and all of its own fields, whatever their order and layout. */
  fingerprint: string;
}

/** Keys that people add as notes, which no host reads. */
export const NOTE_KEY = /^(?:name|id|description|comment|[_$/].*)$/;

export const isGroup = (entry: unknown): entry is JsonObject & { hooks: unknown[] } =>
  isObject(entry) && Array.isArray(entry.hooks);

export const isCommand = ({ type = 'command' }: JsonObject): boolean => type === 'command';

export const entryPathOf = ({ event, entryIndex }: Handler): JsonPath => ['hooks', event, entryIndex];

function fingerprintOf(event: string, group: JsonObject | undefined, value: unknown): string {
  const text = JSON.stringify(group ? { ...group, hooks: [value] } : value, sortKeys);
  return `${event}:${createHash('sha256').update(text).digest('hex').slice(0, 16)}`;
}

export function handlersOfEntry(event: string, entry: unknown, entryIndex = 0): Handler[] {
  const { matcher, hooks } = objectOr(entry);
  const group = isGroup(entry) ? entry : undefined;
  return (group?.hooks ?? [entry]).map((value, index) => ({
    event,
    matcher: typeof matcher === 'string' ? matcher : undefined,
    fields: objectOr(value),
    isSound: isObject(value) && (group !== undefined || hooks === undefined),
    group,
    entryIndex,
    index: group && index,
    path: ['hooks', event, entryIndex, ...(group ? ['hooks', index] : [])],
    fingerprint: fingerprintOf(event, group, value),
  }));
}

/** The entries that hold these handlers. Those that shared a group still do. */
export const entriesHolding = (handlers: Handler[]): ConfigEntry[] =>
  [...groupBy(handlers, (handler) => handler.group ?? handler).values()].map((members) => {
    const { event, group, fields } = members[0] as Handler;
    return { event, entry: group ? { ...group, hooks: members.map((member) => member.fields) } : fields };
  });

/** An entry for one handler. It gets a group where the host needs one. */
export function entryFor({ isFlat }: ConfigFormat, event: string, fields: JsonObject, matcher?: string): ConfigEntry {
  return { event, entry: { ...(matcher && { matcher }), ...(isFlat ? fields : { hooks: [fields] }) } };
}

/**
 * A host may drop some of hookc's keys when it saves a file. A handler that was one of `known` before then gets that
 * fingerprint back, unless another handler still has it.
 */
export function asBeforeSave(handlers: Handler[], known: string[], { droppedOnSave }: ConfigFormat): Handler[] {
  return handlers.map((handler) => {
    const fingerprint = fingerprintOf(handler.event, handler.group, { ...droppedOnSave, ...handler.fields });
    const isLost = known.includes(fingerprint) && !handlers.some((other) => other.fingerprint === fingerprint);
    return isLost ? { ...handler, fingerprint } : handler;
  });
}

/** For a host that drops notes when it saves a file, which would make hookc's handlers look like someone else's. */
export function withoutNotes({ event, entry }: ConfigEntry): ConfigEntry {
  const bare = (object: unknown): JsonObject =>
    Object.fromEntries(Object.entries(objectOr(object)).filter(([key]) => !NOTE_KEY.test(key)));
  return { event, entry: { ...bare(entry), ...(isGroup(entry) && { hooks: entry.hooks.map(bare) }) } };
}

/** The hooks in a parsed config of any host. */
export class HookConfig {
  readonly value: JsonObject;

  constructor(value: unknown) {
    this.value = objectOr(value);
  }

  /** A config with these entries, and with the keys that a file of this format needs beside them. */
  static of(entries: ConfigEntry[], format?: ConfigFormat): HookConfig {
    const lists = [...groupBy(entries, ({ event }) => event)].map(([event, own]) => [
      event,
      own.map(({ entry }) => entry),
    ]);
    return new HookConfig({ ...format?.header, hooks: Object.fromEntries(lists) });
  }

  get events(): string[] {
    return Object.keys(objectOr(this.value.hooks));
  }

  /** The event's entries; none unless they are a list. */
  listOf(event: string): unknown[] {
    const list = objectOr(this.value.hooks)[event];
    return Array.isArray(list) ? list : [];
  }

  /** Every element that stands where a handler does, sound or not. */
  get elements(): Handler[] {
    return this.events.flatMap((event) => this.listOf(event).flatMap((entry, at) => handlersOfEntry(event, entry, at)));
  }

  get handlers(): Handler[] {
    return this.elements.filter(({ isSound }) => isSound);
  }

  /** The places of events that hold an object where their list should be. */
  get misshapenEvents(): JsonPath[] {
    const lists = Object.entries(objectOr(this.value.hooks));
    return lists
      .filter(([, list]) => typeof list === 'object' && !Array.isArray(list))
      .map(([event]) => ['hooks', event]);
  }

  /** Its entries, with each command handler changed. */
  mapCommands(change: (fields: JsonObject) => JsonObject): ConfigEntry[] {
    return entriesHolding(
      this.handlers.map((one) => (isCommand(one.fields) ? { ...one, fields: change(one.fields) } : one)),
    );
  }
}

/** Whether a finding at `path` is about this handler, its entry's own keys, or something that holds it. */
export function concerns(path: JsonPath, handler: Handler): boolean {
  const isWithin = (inner: JsonPath, outer: JsonPath): boolean => outer.every((step, at) => inner[at] === step);
  const isAboutEntry = isWithin(path, entryPathOf(handler)) && path[3] !== 'hooks';
  return isAboutEntry || isWithin(path, handler.path) || isWithin(handler.path, path);
}
