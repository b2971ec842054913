import type { ConfigEntry } from '../../model/output.ts';
import { isObject, type JsonObject } from '../../model/values.ts';
import { appendEntry, type Containers, releaseContainer } from './containers.ts';
import { type Handler, handlersOf, handlersOfEntry, handlersOfEvent, isGroup, takeFrom } from './handlers.ts';
import type { JsonText } from './json-text.ts';

/** What hookc owns in one shared config. */
export interface Ownership extends Containers {
  /** Fingerprints. */
  handlers: string[];
}

export interface EntryRules {
  /** Recognises a handler of hookc's that the manifest does not list, such as one edited by hand. */
  isGenerated(handler: unknown): boolean;
  /** Leave a vacant entry wherever a removal would move a later handler. */
  keepsPositions: boolean;
}

/** Has no handler, so it runs nothing and needs no review. */
export const VACANT_ENTRY = { matcher: 'vacated_by_hookc', hooks: [] };

export const isVacant = (entry: unknown): boolean =>
  isGroup(entry) && entry.matcher === VACANT_ENTRY.matcher && entry.hooks.length === 0;

export function listOf(json: JsonText, event: string): unknown[] {
  const list = json.value(['hooks', event]);
  return Array.isArray(list) ? list : [];
}

/** Of two equal handlers the later one is hookc's, since hookc appends. */
export function ownedAmong(present: Handler[], listed: string[], rules: EntryRules): Handler[] {
  const pool = [...listed];
  const isOwned = ({ fingerprint, value }: Handler): boolean =>
    takeFrom(pool, (one) => one === fingerprint) !== undefined || rules.isGenerated(value);
  return present.toReversed().filter(isOwned).reverse();
}

/** An equal handler of the user's serves as well as hookc's own would, and stays theirs. */
function compare(event: string, wanted: JsonObject[], present: Handler[], owned: Handler[]) {
  const stale = [...owned];
  const foreign = present.filter((handler) => !owned.includes(handler));
  const fingerprints: string[] = [];
  const missing = wanted.flatMap((entry) => {
    const absent = handlersOfEntry(event, entry).filter(({ fingerprint }) => {
      const isEqual = (handler: Handler): boolean => handler.fingerprint === fingerprint;
      const kept = takeFrom(stale, isEqual);
      if (!kept && takeFrom(foreign, isEqual)) return false;
      fingerprints.push(fingerprint);
      return !kept;
    });
    if (absent.length === 0) return [];
    return isGroup(entry) ? { ...entry, hooks: absent.map(({ value }) => value) } : entry;
  });
  return { stale, missing, fingerprints };
}

function updateEvent(
  json: JsonText,
  event: string,
  wanted: JsonObject[],
  record: Ownership,
  rules: EntryRules,
): string[] {
  const entries = [...listOf(json, event)];
  const present = handlersOfEvent(event, entries);
  const { stale, missing, fingerprints } = compare(event, wanted, present, ownedAmong(present, record.handlers, rules));
  const staying = new Set(present.filter((handler) => !stale.includes(handler)).map(({ entryIndex }) => entryIndex));
  for (const { entryIndex, index } of stale.toReversed()) {
    if (staying.has(entryIndex)) json.remove(['hooks', event, entryIndex, 'hooks', index as number]);
  }

  const leaving = new Set(stale.map(({ entryIndex }) => entryIndex));
  const free = [...entries.keys()].filter((at) => isVacant(entries[at]) || (leaving.has(at) && !staying.has(at)));
  for (const entry of missing) {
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
  const hooks = json.value(['hooks']);
  const events = new Set([...(isObject(hooks) ? Object.keys(hooks) : []), ...wanted.map(({ event }) => event)]);
  const inUse = new Set<string>();
  record.handlers = [...events].flatMap((event) => {
    const entries = wanted.filter((one) => one.event === event).map(({ entry }) => entry);
    const fingerprints = updateEvent(json, event, entries, record, rules);
    if (fingerprints.length > 0 || listOf(json, event).some(isVacant)) inUse.add(event);
    else releaseContainer(json, ['hooks', event], record);
    return fingerprints;
  });
  if (inUse.size > 0) return;
  releaseContainer(json, ['hooks'], record);
  releaseContainer(json, [], record);
}

/** The handlers that are new, changed or in another place, which a host with positional trust wants reviewed. */
export function displacedHandlers(hooksBefore: unknown, hooksAfter: unknown): Handler[] {
  const keyOf = ({ fingerprint, entryIndex, index }: Handler): string => `${fingerprint}:${entryIndex}:${index}`;
  const before = new Set(handlersOf(hooksBefore).map(keyOf));
  return handlersOf(hooksAfter).filter((handler) => !before.has(keyOf(handler)));
}
