import { isObject, type JsonObject } from '../../model/values.ts';
import { objectAt } from '../../support/json.ts';
import type { JsonPath } from '../../support/parse-json.ts';
import type { ConfigFile } from './config-file.ts';

export interface Handler {
  config: ConfigFile;
  event: string;
  matcher: string | undefined;
  fields: JsonObject;
  /** `hooks`, the event, the entry's index and, inside a group, `hooks` and the handler's index. */
  path: JsonPath;
}

/** Every handler in a config, in a group or not. */
export function handlersIn(config: ConfigFile): Handler[] {
  const objectsIn = (list: unknown): [number, JsonObject][] =>
    Array.isArray(list) ? [...list.entries()].filter(([, item]) => isObject(item)) : [];
  return Object.entries(objectAt(config.value, 'hooks')).flatMap(([event, entries]) =>
    objectsIn(entries).flatMap(([index, entry]) => {
      const shared = { config, event, matcher: typeof entry.matcher === 'string' ? entry.matcher : undefined };
      const path = ['hooks', event, index];
      if (entry.hooks === undefined) return { ...shared, fields: entry, path };
      return objectsIn(entry.hooks).map(([inner, fields]) => ({ ...shared, fields, path: [...path, 'hooks', inner] }));
    }),
  );
}

export const hasHooks = (config: ConfigFile): boolean => handlersIn(config).length > 0;
