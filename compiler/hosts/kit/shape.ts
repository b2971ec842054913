import { isObject, type JsonObject } from '../../model/values.ts';

interface Kinds {
  string: string;
  /** A string that is not blank. */
  text: string;
  number: number;
  boolean: boolean;
  object: JsonObject;
  'string[]': string[];
  'object[]': JsonObject[];
  'string|null': string | null;
  any: NonNullable<unknown>;
}

export type ShapeKind = keyof Kinds;

/** An object's fields. A key that ends in `?` is optional. */
export interface Fields {
  readonly [key: string]: Shape;
}

/** A JSON value, described as plain data: a kind, a list of allowed values, an object, or one of several objects. */
export type Shape = keyof Kinds | readonly (string | boolean)[] | Fields | readonly Fields[];

type Flat<T> = { [K in keyof T]: T[K] } & {};
type Optional<Key> = Key extends `${infer Name}?` ? Name : never;

type ObjectOf<F, Barred extends string> = Flat<
  { -readonly [K in keyof F as K extends `${string}?` ? never : K]: TypeOf<F[K], Barred> } & {
    -readonly [K in keyof F as Optional<K>]?: TypeOf<F[K], Barred>;
  }
> &
  ([Barred] extends [never] ? unknown : Without<Exclude<Barred, keyof F | Optional<keyof F>>>);

type Without<Key extends string> = Partial<Record<Key, never>>;

/**
 * The type that a shape describes. TypeScript lets a function return extra keys,
 * so the `Barred` keys are ruled out by name wherever the shape does not have them.
 */
export type TypeOf<S, Barred extends string = never> = S extends keyof Kinds
  ? Kinds[S]
  : S extends readonly (infer Choice)[]
    ? Choice extends string | boolean
      ? Choice
      : ObjectOf<Choice, Barred>
    : ObjectOf<S, Barred>;

/** Every key in a shape, at any depth. */
export type KeysIn<S> = S extends string | boolean
  ? never
  : S extends readonly (infer Choice)[]
    ? KeysIn<Choice>
    : { [K in keyof S & string]: (K extends `${infer Name}?` ? Name : K) | KeysIn<S[K]> }[keyof S & string];

const isString = (value: unknown): value is string => typeof value === 'string';

export const KINDS: Record<ShapeKind, [wording: string, test: (value: unknown) => boolean]> = {
  string: ['a string', isString],
  text: ['a string that is not blank', (value) => isString(value) && value.trim() !== ''],
  number: ['a number', (value) => typeof value === 'number'],
  boolean: ['true or false', (value) => typeof value === 'boolean'],
  object: ['an object', isObject],
  'string[]': ['a list of strings', (value) => Array.isArray(value) && value.every(isString)],
  'object[]': ['a list of objects', (value) => Array.isArray(value) && value.every(isObject)],
  'string|null': ['a string or null', (value) => value === null || isString(value)],
  any: ['something other than null', (value) => value !== null],
};

const nameOf = (key: string): string => key.replace(/\?$/, '');

function objectMismatches(forms: readonly Fields[], value: unknown, path: string): string[] {
  if (!isObject(value)) return [`${path} must be an object`];
  const at = (name: string): string => (path ? `${path}.${name}` : name);
  const known = [...new Set(forms.flatMap((fields) => Object.keys(fields).map(nameOf)))];
  const strays = Object.keys(value).filter((name) => !known.includes(name));
  const choices = known.length > 0 ? `the fields there are ${known.join(', ')}` : 'it reads no reply';
  if (strays.length > 0) return strays.map((name) => `${at(name)} has no place on this event (${choices})`);

  const attempts = forms.map((fields) => {
    const names = Object.keys(fields).map(nameOf);
    const clashes = Object.keys(value).filter((name) => !names.includes(name));
    const faults = Object.entries(fields).flatMap(([key, shape]) => {
      const name = nameOf(key);
      if (value[name] === undefined) return name === key ? [`${at(name)} is missing`] : [];
      return mismatches(shape, value[name], at(name));
    });
    // The form that has the most of the given keys is the one that was meant.
    const distance = clashes.length * known.length + faults.length;
    return { distance, faults: [...clashes.map((name) => `${at(name)} does not go with the other fields`), ...faults] };
  });
  return attempts.reduce((best, next) => (next.distance < best.distance ? next : best)).faults;
}

/** Each way in which a value differs from a shape. */
export function mismatches(shape: Shape, value: unknown, path = ''): string[] {
  if (typeof shape === 'string') return KINDS[shape][1](value) ? [] : [`${path} must be ${KINDS[shape][0]}`];
  const choices: readonly unknown[] = Array.isArray(shape) ? shape : [shape];
  if (isObject(choices[0])) return objectMismatches(choices as Fields[], value, path);
  if (choices.includes(value)) return [];
  return [`${path} must be ${choices.map((choice) => JSON.stringify(choice)).join(' or ')}`];
}
