import { parse } from 'jsonc-parser';
import { groupBy } from '../../../support/groups.ts';
import { type Gaps, JsonText } from '../../../support/json-text.ts';
import { type Handler, handlersOfEntry } from './hook-config.ts';
import { type Containers, configIn, createEventList, isVacant, VACANT_ENTRY } from './place.ts';

/** A hand-written handler that an imported hook stands in for, as the hook's `replaces` names it. */
export interface Replacement {
  hook: string;
  file: string;
  event: string;
  fingerprint: string;
  /** Its script or command, by which it is still recognised after an edit. */
  runs: string;
}

/** Handlers taken out of one entry of a config, with all that is needed to put them back. */
export interface Original extends Gaps {
  file: string;
  event: string;
  index: number;
  /** The entry's text before the cut. */
  entry: string;
  /** Fingerprints. */
  handlers: string[];
}

const fingerprintsOf = (event: string, entry: unknown): string[] =>
  handlersOfEntry(event, entry).map(({ fingerprint }) => fingerprint);

function narrowed(source: string, event: string, keeps: (handler: Handler) => boolean): string {
  const entry = new JsonText(source);
  for (const handler of handlersOfEntry(event, entry.value([])).reverse()) {
    if (!keeps(handler)) entry.remove(['hooks', handler.index as number]);
  }
  return entry.result();
}

/** Takes handlers out of a config, the last first. */
export function cutOriginals(json: JsonText, file: string, handlers: Handler[], keepsPositions: boolean): Original[] {
  const entries = groupBy(handlers, ({ event, entryIndex }) => `${event}/${entryIndex}`);
  return [...entries.values()].reverse().map((cut): Original => {
    const { event, entryIndex: index } = cut[0] as Handler;
    const path = ['hooks', event, index];
    const original = { file, event, index, entry: json.source(path), handlers: cut.map((one) => one.fingerprint) };
    if (cut.length < handlersOfEntry(event, json.value(path)).length) {
      const stays = (handler: Handler): boolean => !cut.some((one) => one.index === handler.index);
      json.replaceSource(path, narrowed(original.entry, event, stays));
      return { ...original, before: '', after: '' };
    }
    const isFollowed = index < configIn(json).listOf(event).length - 1;
    const gaps = json.remove(path);
    if (keepsPositions && isFollowed) json.insert(['hooks', event], index, JSON.stringify(VACANT_ENTRY), gaps);
    return { ...original, ...gaps };
  });
}

/** Where the handlers that were left in an original's entry are now; -1 when they are gone or have company. */
function placeOfRest(list: unknown[], { event, index, entry, handlers }: Original): number {
  const rest = fingerprintsOf(event, parse(entry)).filter((one) => !handlers.includes(one));
  const holdsRest = (candidate: unknown): boolean => {
    const own = fingerprintsOf(event, candidate);
    return own.length > 0 && own.every((one) => rest.includes(one));
  };
  return index < list.length && holdsRest(list[index]) ? index : list.findIndex(holdsRest);
}

/** Puts back the handlers that are not there, in the reverse order of their cuts. */
export function restoreOriginals(
  json: JsonText,
  originals: Original[],
  containers: Containers,
  keepsPositions: boolean,
): void {
  const present = new Set(configIn(json).elements.map(({ fingerprint }) => fingerprint));
  for (const original of originals.toReversed()) {
    const { event, index } = original;
    const absent = original.handlers.filter((fingerprint) => !present.has(fingerprint));
    if (absent.length === 0) continue;
    const list = configIn(json).listOf(event);
    const restAt = placeOfRest(list, original);
    const wanted = restAt < 0 ? absent : [...absent, ...fingerprintsOf(event, list[restAt])];
    const entry = narrowed(json.withOwnLineEnds(original.entry), event, ({ fingerprint }) =>
      wanted.includes(fingerprint),
    );
    if (restAt >= 0 || isVacant(list[index])) {
      json.replaceSource(['hooks', event, restAt < 0 ? index : restAt], entry);
      continue;
    }
    createEventList(json, event, [], containers);
    const gaps = { before: json.withOwnLineEnds(original.before), after: json.withOwnLineEnds(original.after) };
    json.insert(['hooks', event], keepsPositions ? list.length : index, entry, gaps);
  }
}
