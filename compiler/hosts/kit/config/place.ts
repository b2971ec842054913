// Puts hookc's entries into a config's text, and takes them out again.

import type { ConfigEntry } from '../../../model/output.ts';
import type { JsonObject, JsonPath } from '../../../model/values.ts';
import type { JsonText } from '../../../support/json-text.ts';
import { asBeforeSave, entriesHolding, type Handler, HookConfig, isGroup } from './hook-config.ts';
import type { ConfigFormat } from './spec.ts';

/** What hookc did to a config's containers, by JSON pointer, so that it can be undone. */
export interface Containers {
  created: string[];
  /** The white space that was inside a container which hookc found empty. */
  blanks: Record<string, string>;
}

const pointerTo = (path: JsonPath): string => `/${path.join('/')}`;

function appendTo(json: JsonText, path: JsonPath, containers: Containers, value: unknown, key?: string): void {
  const blank = json.blankInside(path);
  if (blank) containers.blanks[pointerTo(path)] = blank;
  json.append(path, value, key);
}

/** Creates the event's list, holding `entries`, and `hooks` around it if need be. False when the list is there. */
export function createEventList(json: JsonText, event: string, entries: unknown[], containers: Containers): boolean {
  const create = (parent: JsonPath, key: string, value: object): boolean => {
    if (json.node([...parent, key])) return false;
    appendTo(json, parent, containers, value, key);
    containers.created.push(pointerTo([...parent, key]));
    return true;
  };
  create([], 'hooks', {});
  return create(['hooks'], event, entries);
}

function appendEntry(json: JsonText, event: string, entry: unknown, containers: Containers): void {
  if (!createEventList(json, event, [entry], containers)) appendTo(json, ['hooks', event], containers, entry);
}

/** Gives back a container that holds nothing of hookc's any more: gone if hookc made it, else as it was found. */
function releaseContainer(json: JsonText, path: JsonPath, containers: Containers): void {
  const pointer = pointerTo(path);
  const blank = containers.blanks[pointer];
  if (json.blankInside(path) !== undefined) {
    if (path.length > 0 && containers.created.includes(pointer) && !json.isDuplicate(path)) json.remove(path);
    else if (blank) json.setBlankInside(path, json.withOwnLineEnds(blank));
  }
  containers.created = containers.created.filter((one) => one !== pointer);
  delete containers.blanks[pointer];
}

/** What hookc owns in one shared config. */
export interface Ownership extends Containers {
  /** Fingerprints. */
  handlers: string[];
}

export interface EntryRules {
  /** Recognises a handler of hookc's that the manifest does not list, such as one edited by hand. */
  isGenerated(fields: JsonObject): boolean;
  format: ConfigFormat;
  /** Leave a vacant entry wherever a removal would move a later handler. */
  keepsPositions: boolean;
}

/** Has no handler, so it runs nothing and needs no review. */
export const VACANT_ENTRY = { matcher: 'vacated_by_hookc', hooks: [] };

export const isVacant = (entry: unknown): boolean =>
  isGroup(entry) && entry.matcher === VACANT_ENTRY.matcher && entry.hooks.length === 0;

export const configIn = (json: JsonText): HookConfig => new HookConfig(json.value([]));

/** The config's handlers, each with the fingerprint that hookc knows it by. */
export function handlersNow(json: JsonText, wanted: ConfigEntry[], listed: string[], rules: EntryRules): Handler[] {
  const known = [...listed, ...HookConfig.of(wanted).elements.map(({ fingerprint }) => fingerprint)];
  return asBeforeSave(configIn(json).elements, known, rules.format);
}

/** Takes one item out of `pool`, if it is there. */
function takeFrom<T>(pool: T[], matches: (item: T) => boolean): T | undefined {
  const index = pool.findIndex(matches);
  return index < 0 ? undefined : pool.splice(index, 1)[0];
}

/** Of two equal handlers the later one is hookc's, since hookc appends. */
export function ownedAmong(present: Handler[], listed: string[], rules: EntryRules): Handler[] {
  const pool = [...listed];
  const isOwned = ({ fingerprint, fields }: Handler): boolean =>
    takeFrom(pool, (one) => one === fingerprint) !== undefined || rules.isGenerated(fields);
  return present.toReversed().filter(isOwned).reverse();
}

/** An equal handler of the user's serves as well as hookc's own would, and stays theirs. */
function compare(wanted: Handler[], present: Handler[], owned: Handler[]) {
  const stale = [...owned];
  const foreign = present.filter((handler) => !owned.includes(handler));
  const fingerprints: string[] = [];
  const absent = wanted.filter(({ fingerprint }) => {
    const isEqual = (handler: Handler): boolean => handler.fingerprint === fingerprint;
    const kept = takeFrom(stale, isEqual);
    if (!kept && takeFrom(foreign, isEqual)) return false;
    fingerprints.push(fingerprint);
    return !kept;
  });
  return { stale, missing: entriesHolding(absent), fingerprints };
}

/** Gives the fingerprints of hookc's handlers on this event afterwards. */
function updateEvent(
  json: JsonText,
  event: string,
  [present, wanted]: [Handler[], Handler[]],
  record: Ownership,
  rules: EntryRules,
): string[] {
  const entries = [...configIn(json).listOf(event)];
  const { stale, missing, fingerprints } = compare(wanted, present, ownedAmong(present, record.handlers, rules));
  const staying = new Set(present.filter((handler) => !stale.includes(handler)).map(({ entryIndex }) => entryIndex));
  for (const { entryIndex, path } of stale.toReversed()) if (staying.has(entryIndex)) json.remove(path);

  const leaving = new Set(stale.map(({ entryIndex }) => entryIndex));
  const free = [...entries.keys()].filter((at) => isVacant(entries[at]) || (leaving.has(at) && !staying.has(at)));
  for (const { entry } of missing) {
    const at = free.shift();
    if (at === undefined) appendEntry(json, event, entry, record);
    else json.replace(['hooks', event, at], entry);
  }
  for (const at of free.reverse()) {
    const isFollowed = [...staying].some((other) => other > at);
    if (!rules.keepsPositions || !isFollowed) json.remove(['hooks', event, at]);
    else if (!isVacant(entries[at])) json.replace(['hooks', event, at], VACANT_ENTRY);
  }
  return fingerprints;
}

/** Makes hookc's entries the wanted ones, touching no other and moving none that stays. Updates `record`. */
export function updateEntries(json: JsonText, wanted: ConfigEntry[], record: Ownership, rules: EntryRules): void {
  const events = new Set([...configIn(json).events, ...wanted.map(({ event }) => event)]);
  const [present, ours] = [handlersNow(json, wanted, record.handlers, rules), HookConfig.of(wanted).elements];
  const inUse = new Set<string>();
  record.handlers = [...events].flatMap((event) => {
    const onEvent = (handler: Handler): boolean => handler.event === event;
    const fingerprints = updateEvent(json, event, [present.filter(onEvent), ours.filter(onEvent)], record, rules);
    if (fingerprints.length > 0 || configIn(json).listOf(event).some(isVacant)) inUse.add(event);
    else releaseContainer(json, ['hooks', event], record);
    return fingerprints;
  });
  if (inUse.size > 0) return;
  releaseContainer(json, ['hooks'], record);
  releaseContainer(json, [], record);
}
