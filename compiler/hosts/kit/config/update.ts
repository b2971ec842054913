import { distance } from 'fastest-levenshtein';
import { type Diagnostic, diagnosticAt } from '../../../model/diagnostic.ts';
import type { ConfigEntry } from '../../../model/output.ts';
import { stringsIn } from '../../../support/json.ts';
import type { CodeStyle } from '../../../support/json-layout.ts';
import { JsonText } from '../../../support/json-text.ts';
import { entryPathOf, type Handler, HookConfig } from './hook-config.ts';
import { cutOriginals, type Original, type Replacement, restoreOriginals } from './originals.ts';
import {
  configIn,
  type EntryRules,
  handlersNow,
  isVacant,
  type Ownership,
  ownedAmong,
  updateEntries,
} from './place.ts';
import { type JsonSource, rejections, syntaxErrors } from './rejections.ts';

/** A shared config as found on disk. `file` is relative to the place that is installed into. */
export interface ConfigText extends JsonSource {
  /** Absent when there is no such file. */
  raw?: string;
  isLink: boolean;
  /** As the repo's formatter wants it. */
  layout?: CodeStyle;
}

/** What one shared config has to become. */
export interface ConfigGoal extends EntryRules {
  entries: ConfigEntry[];
  replacements: Replacement[];
  /** From earlier runs. */
  ownership: Ownership | undefined;
  originals: Original[];
}

export interface ConfigUpdate {
  /** Absent when the file goes, or stays away. */
  raw?: string;
  ownership?: Ownership;
  originals: Original[];
  /** The handlers that the host will not run until the user has reviewed them. */
  reviews: (Handler & { isOwn: boolean })[];
}

/** The key for the file itself among an ownership's containers. */
export const FILE = 'file';

/** With no record, what is empty once hookc's handlers are out was most likely made for them. */
function presumedOwnership(present: Handler[], rules: EntryRules): Ownership {
  const events = new Set(ownedAmong(present, [], rules).map(({ event }) => `/hooks/${event}`));
  return { handlers: [], created: events.size > 0 ? [FILE, '/hooks', ...events] : [], blanks: {} };
}

const resembles = (text: string, runs: string): boolean =>
  text.includes(runs) || distance(text, runs) < runs.length / 2;

function editedOriginals(config: ConfigText, json: JsonText, foreign: Handler[], goal: ConfigGoal): Diagnostic[] {
  const known = new Set([...foreign.map((one) => one.fingerprint), ...goal.originals.flatMap((one) => one.handlers)]);
  const imported = new Set(goal.replacements.map(({ fingerprint }) => fingerprint));
  return goal.replacements.flatMap(({ hook, event, fingerprint, runs }) => {
    const isEdited = (handler: Handler): boolean =>
      handler.event === event &&
      !imported.has(handler.fingerprint) &&
      stringsIn(handler.fields).some((text) => resembles(text, runs));
    const edited = known.has(fingerprint) ? undefined : foreign.find(isEdited);
    if (!edited) return [];
    return diagnosticAt(config, json.node(entryPathOf(edited))?.offset ?? 0, 1, {
      code: 'original-changed',
      message: `this handler has changed since it was imported as ${hook}, so both would run`,
      fix: `delete the folder of ${hook} and run \`hookc import\` again; to run both, delete its \`replaces\``,
    });
  });
}

/** Splits the originals' handlers into those that are still replaced and those that go back. */
function partOriginals({ originals, replacements }: ConfigGoal): [Original[], Original[]] {
  const replaced = new Set(replacements.map(({ fingerprint }) => fingerprint));
  const part = (isReplaced: boolean): Original[] =>
    originals
      .map((original) => ({
        ...original,
        handlers: original.handlers.filter((one) => replaced.has(one) === isReplaced),
      }))
      .filter(({ handlers }) => handlers.length > 0);
  return [part(true), part(false)];
}

function textAfter(config: ConfigText, json: JsonText, ownership: Ownership): string | undefined {
  const text = json.result();
  const isEmpty = /^\s*\{\s*\}\s*$/.test(text);
  if (isEmpty && FILE in ownership.blanks) return config.bom + ownership.blanks[FILE];
  if (isEmpty && ownership.created.includes(FILE) && !config.isLink) return undefined;
  return config.bom + text;
}

/** The handlers that are new, changed or in another place, which a host with positional trust wants reviewed. */
function displacedHandlers(before: Handler[], after: Handler[]): Handler[] {
  const keyOf = ({ fingerprint, path }: Handler): string => [fingerprint, ...path].join();
  const known = new Set(before.map(keyOf));
  return after.filter((handler) => !known.has(keyOf(handler)));
}

/** Plans one config's new text. Gives diagnostics instead when the file cannot be edited or the host would reject it. */
export function updateConfig(config: ConfigText, goal: ConfigGoal): ConfigUpdate | Diagnostic[] {
  const { format, entries, replacements, keepsPositions } = goal;
  const isBlank = config.text.trim() === '';
  const start = { ...config, text: isBlank ? `{}${config.layout?.lineEnd ?? '\n'}` : config.text };
  const unreadable = syntaxErrors(start);
  if (unreadable.length > 0) return unreadable;
  const events = entries.map(({ event }) => event);
  const rejected = events.length > 0 ? rejections(start, format, events) : [];
  if (rejected.length > 0) return rejected;

  const json = new JsonText(start.text, config.layout);
  const present = handlersNow(json, entries, goal.ownership?.handlers ?? [], goal);
  const ownership = structuredClone(goal.ownership) ?? presumedOwnership(present, goal);
  if (config.raw === undefined) ownership.created = [FILE];
  else if (isBlank) ownership.blanks = { [FILE]: config.text };
  const owned = ownedAmong(present, ownership.handlers, goal);
  const foreign = present.filter((handler) => !owned.includes(handler));
  const edited = editedOriginals(config, json, foreign, goal);
  if (edited.length > 0) return edited;

  const wanted = new Set(HookConfig.of(entries).elements.map(({ fingerprint }) => fingerprint));
  const isReplaced = ({ fingerprint }: Handler): boolean =>
    !wanted.has(fingerprint) && replacements.some((one) => one.fingerprint === fingerprint);
  const cut = cutOriginals(json, config.file, foreign.filter(isReplaced), keepsPositions);
  updateEntries(json, entries, ownership, goal);
  const [staying, returning] = partOriginals(goal);
  restoreOriginals(json, returning, ownership, keepsPositions);

  const after = configIn(json);
  const hasVacancies = after.events.some((event) => after.listOf(event).some(isVacant));
  const isCutAgain = ({ handlers }: Original): boolean =>
    cut.some((one) => one.handlers.some((id) => handlers.includes(id)));
  const displaced = format.positionalTrust ? displacedHandlers(present, after.elements) : [];
  return {
    raw: textAfter(config, json, ownership),
    ownership: ownership.handlers.length > 0 || hasVacancies ? ownership : undefined,
    originals: [...staying.filter((original) => !isCutAgain(original)), ...cut],
    reviews: displaced.map((handler) => ({ ...handler, isOwn: ownership.handlers.includes(handler.fingerprint) })),
  };
}
