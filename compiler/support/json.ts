import { asList, isObject, type JsonObject } from '../runtime/values.ts';

/** All of a handler's text values, such as its commands for each system. */
export function textsOf(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsOf) : [];
}

export const sortKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export const objectsIn = (value: unknown): JsonObject[] => asList(value).filter(isObject);

export const objectAt = (value: unknown, ...keys: string[]): JsonObject => {
  const found = keys.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
  return isObject(found) ? found : {};
};
