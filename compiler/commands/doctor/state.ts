import { readFileSync } from 'node:fs';
import { type ParseError, parse } from 'jsonc-parser';
import type { JsonObject } from '../../model/values.ts';
import { objectAt } from '../../support/json.ts';

/** A host's own record, of which nothing is ever shown. Empty when it is missing or damaged. */
export function readState(path: string): JsonObject {
  try {
    const errors: ParseError[] = [];
    const value = parse(new TextDecoder().decode(readFileSync(path)), errors);
    return errors.length === 0 ? objectAt(value) : {};
  } catch {
    return {};
  }
}
