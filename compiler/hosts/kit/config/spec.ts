import type { Problem } from '../../../model/diagnostic.ts';
import type { JsonObject, JsonPath } from '../../../model/values.ts';
import type { ConfigField, FieldKind, FieldTable } from './fields.ts';
import type { Handler } from './hook-config.ts';
/** What a host drops, without a word. */
export type Loss = 'file' | 'entry' | 'nothing';

/** A mistake in a host's hook config. A warning is something newer than our tables or merely odd; it passes through. */
export interface ConfigFinding extends Problem {
  severity: 'error' | 'warning';
  path: JsonPath;
  loses: Loss;
}

/** A finding about one entry, placed by the key that it concerns. */
export type Flaw = Omit<ConfigFinding, 'path'> & { key?: string };

export type CheckedHandler = Pick<Handler, 'event' | 'matcher' | 'fields'>;

/** How a host treats its config files. */
interface FileHabits {
  /** The host's title. */
  product: string;
  /** Keys that a file needs beside `hooks`. */
  header: JsonObject;
  /** A handler may stand outside a group, and leave out its `type`. */
  isFlat: boolean;
  /** The top-level key that switches hooks off. */
  offSwitch?: string;
  /** The keys of hookc's handlers that the host drops whenever it saves the file, with their values. */
  droppedOnSave?: JsonObject;
  /** The user's review of a handler is tied to its position in the file. */
  positionalTrust: boolean;
  toleratesBom: boolean;
  toleratesDuplicateKeys: boolean;
}

/** A host's config format as data. Both its JSON Schema and its `check` are made from this. */
export interface ConfigSpec extends FileHabits {
  /** Every spelling of an event key that the host reads. */
  events: readonly string[];
  /** Top-level keys besides `hooks`. */
  file: FieldTable;
  /** Whether the host drops a file for any other top-level key. */
  closed: boolean;
  /** Settings that have nothing to do with hooks, and take the hooks with them when their type is wrong. */
  settings: Record<string, FieldKind>;
  matcher: ConfigField;
  /** By handler type. */
  handlers: Record<string, FieldTable>;
  /** Other hosts' keys that this one ignores, and what to do instead. */
  foreignKeys: Record<string, string>;
  /** What the host drops when a part under this event is malformed. */
  lossFor(event: string, part: 'event' | 'entry'): Loss;
  checkMatcher(event: string, matcher: string): Flaw[];
  /** Mistakes in a handler whose fields all have the right types. */
  checkHandler(handler: CheckedHandler): Iterable<Flaw>;
}

/** All that is known about the format of one host's hook config. */
export interface ConfigFormat extends FileHabits {
  /** JSON Schema, written to `schemas/<host>-hooks.schema.json`. */
  schema: object;
  /** Every mistake in a parsed config, including those that the host accepts and then never runs. */
  check(config: unknown): ConfigFinding[];
}

/** Something that keeps a handler from ever running. */
export const neverRuns = (code: string, key: string, message: string, fix: string): Flaw => ({
  severity: 'error',
  loses: 'entry',
  code,
  key,
  message,
  fix,
});

/** Something that does not do what it seems to, in a handler that still runs. */
export const configWarning = (code: string, key: string, message: string, fix: string): Flaw => ({
  ...neverRuns(code, key, message, fix),
  severity: 'warning',
  loses: 'nothing',
});

export const blankFields = (handler: JsonObject, keys: string[]): Flaw[] =>
  keys
    .filter((key) => typeof handler[key] === 'string' && handler[key].trim() === '')
    .map((key) =>
      neverRuns('empty-field', key, `${key} is empty, so this hook does nothing`, 'fill it in, or remove the hook'),
    );
