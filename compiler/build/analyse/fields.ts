import type { EventName } from '../../model/event.ts';
import { isNativeEvent } from '../../model/policy.ts';
import { didYouMean, nearest } from '../../support/suggest.ts';
import { COMMON_FIELDS, type Field, OWN_FIELDS } from '../schema/event.ts';

const fieldsOf = (event: string): Record<string, Field> => ({
  ...COMMON_FIELDS,
  ...(isNativeEvent(event) ? {} : OWN_FIELDS[event as EventName]),
});

function dottedPaths(fields: Record<string, Field>): string[] {
  return Object.entries(fields).flatMap(([name, { properties = {} }]) => [
    name,
    ...dottedPaths(properties).map((inner) => `${name}.${inner}`),
  ]);
}

export function hasField(event: string, path: string): boolean {
  return (
    dottedPaths(fieldsOf(event)).includes(path) ||
    (/^(?:raw|tool\.input|tool\.files)\./.test(path) && hasField(event, path.split('.')[0] ?? ''))
  );
}

/** What to write instead of a field that the event lacks. */
export function fieldFix(event: string, path: string): string {
  if (isNativeEvent(event)) return `a host's own fields are under raw: raw.${path}`;
  const paths = dottedPaths(fieldsOf(event));
  return didYouMean(paths.find((one) => one.endsWith(`.${path}`)) ?? nearest(path, paths) ?? path, paths);
}

/** The values that a field can have; none where it is free. */
export function valuesOfField(event: string, path: string): readonly string[] {
  const top: Field | undefined = { description: '', properties: fieldsOf(event) };
  return path.split('.').reduce<Field | undefined>((field, name) => field?.properties?.[name], top)?.enum ?? [];
}
