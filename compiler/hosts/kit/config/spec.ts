import type { JsonObject } from '../../../model/values.ts';
import type { FieldTable } from './fields.ts';
import type { ConfigFinding } from './format.ts';

export type Loss = ConfigFinding['loses'];

/** A finding about one entry, placed by the key that it concerns. */
export type Flaw = Omit<ConfigFinding, 'path'> & { key?: string };

/** One handler in a config, with the matcher that applies to it. */
export interface Entry {
  event: string;
  matcher: string | undefined;
  handler: JsonObject;
}

/** A host's config format as data. Both its JSON Schema and its `check` are made from this. */
export interface ConfigSpec {
  product: string;
  /** Every spelling of an event key that the host reads. */
  events: readonly string[];
  /** Top-level keys besides `hooks`. */
  file: FieldTable;
  /** Whether the host drops a file for any other top-level key. */
  closed: boolean;
  /** The top-level key that switches hooks off. */
  offSwitch?: string;
  matcher: FieldTable;
  handlers: Record<string, FieldTable>;
  /** Set where a handler may stand outside a group, and leave out its `type`. */
  defaultType?: string;
  /** Other hosts' keys that this one ignores, and what to do instead. */
  foreignKeys: Record<string, string>;
  /** What the host drops when a part under this event is malformed. */
  lossFor(event: string, part: 'event' | 'entry'): Loss;
  checkMatcher(event: string, matcher: string): Flaw[];
  /** Mistakes in a handler whose fields all have the right types. */
  checkHandler(entry: Entry): Flaw[];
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
export const oddity = (code: string, key: string, message: string, fix: string): Flaw => ({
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
