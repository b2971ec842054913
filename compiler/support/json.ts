import { asList, isObject, type JsonObject } from '../model/values.ts';
import { attempt } from './probe.ts';

/** Every string in a value, at any depth. */
export function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** A replacer for `JSON.stringify` that makes the order of keys irrelevant. */
export const sortKeys = (_: string, value: unknown): unknown =>
  isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export const objectsIn = (value: unknown): JsonObject[] => asList(value).filter(isObject);

export const objectOr = (value: unknown): JsonObject => (isObject(value) ? value : {});

/** The object under these keys; empty when there is none. */
export const objectAt = (value: unknown, ...keys: string[]): JsonObject =>
  keys.reduce((inner, key) => objectOr(inner[key]), objectOr(value));

/** Undefined unless `text` is the JSON of an object. */
export function parseObject(text: string): JsonObject | undefined {
  const value: unknown = attempt(() => JSON.parse(text));
  return isObject(value) ? value : undefined;
}
