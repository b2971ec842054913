export type JsonObject = Record<string, unknown>;

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const stringOr = (value: unknown, fallback = ''): string => (typeof value === 'string' ? value : fallback);

export const asList = <T>(value: T | T[] | undefined): T[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

export const asText = (value: unknown): string => (typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

export const messageOf = (error: unknown): string =>
  isObject(error) && error.message ? String(error.message) : String(error);

/** The value at a dotted path. */
export const valueAt = (value: unknown, path: string): unknown =>
  path
    .split('.')
    .reduce((inner, key) => (typeof inner === 'object' && inner ? (inner as JsonObject)[key] : undefined), value);

/** Leaves out what is undefined, false or empty: hosts reject such fields, and plans stay short. */
export const withoutEmpty = <T extends object>(object: T): T =>
  Object.fromEntries(
    Object.entries(object).filter(([, value]) => value !== undefined && value !== false && value !== ''),
  ) as T;
