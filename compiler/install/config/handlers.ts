import { createHash } from 'node:crypto';
import { isObject, type JsonObject } from '../../model/values.ts';
import { sortKeys } from '../../support/json.ts';

/** One handler of an event's list. An entry is a group with a `hooks` list, or else is itself the handler. */
export interface Handler {
  event: string;
  entryIndex: number;
  /** Its place in the group; absent when the entry is the handler. */
  index?: number;
  value: unknown;
  /** Covers its event, its group's matcher and all of its own fields, whatever their order and layout. */
  fingerprint: string;
}

export const isGroup = (entry: unknown): entry is JsonObject & { hooks: unknown[] } =>
  isObject(entry) && Array.isArray(entry.hooks);

function fingerprintOf(event: string, value: unknown): string {
  return `${event}:${createHash('sha256').update(JSON.stringify(value, sortKeys)).digest('hex').slice(0, 16)}`;
}

export function handlersOfEntry(event: string, entry: unknown, entryIndex = 0): Handler[] {
  if (!isGroup(entry)) return [{ event, entryIndex, value: entry, fingerprint: fingerprintOf(event, entry) }];
  return entry.hooks.map((value, index) => ({
    event,
    entryIndex,
    index,
    value,
    fingerprint: fingerprintOf(event, { ...entry, hooks: [value] }),
  }));
}

export const handlersOfEvent = (event: string, list: unknown): Handler[] =>
  Array.isArray(list) ? list.flatMap((entry, index) => handlersOfEntry(event, entry, index)) : [];

/** Every handler under a config's `hooks` key. */
export const handlersOf = (hooks: unknown): Handler[] =>
  isObject(hooks) ? Object.entries(hooks).flatMap(([event, list]) => handlersOfEvent(event, list)) : [];

/** Takes one `item` out of `pool`, if it is there. */
export function takeFrom<T>(pool: T[], matches: (item: T) => boolean): T | undefined {
  const index = pool.findIndex(matches);
  return index < 0 ? undefined : pool.splice(index, 1)[0];
}
