import { asList, type JsonObject, stringOr } from '../../../model/values.ts';
import { objectOr } from '../../../support/json.ts';
import { entriesHolding, HookConfig, isGroup } from './hook-config.ts';
import type { ConfigFormat } from './spec.ts';

/** Their text decides whether and where a handler starts, and is never run. */
const INERT_KEYS = ['type', 'matcher', 'if', 'cwd', 'shell', 'onFailure', 'timeout', 'timeoutSec'];

/**
 * A config with only the handlers that have a command for which `replace` gives another, and with no other text that
 * a host could run. All that decides whether they start stays as it is.
 */
export function inertCopy(
  { value, handlers }: HookConfig,
  { header, offSwitch }: ConfigFormat,
  replace: (event: string, command: string) => string | undefined,
): JsonObject {
  const emptied = (event: string, object: JsonObject): JsonObject => {
    const copy = (key: string, field: unknown): unknown => {
      if (typeof field === 'object') return Array.isArray(field) ? [] : {};
      return typeof field !== 'string' || INERT_KEYS.includes(key) ? field : (replace(event, field) ?? 'exit 0');
    };
    return Object.fromEntries(Object.entries(object).map(([key, field]) => [key, copy(key, field)]));
  };
  const kept = handlers.filter(({ event, fields }) =>
    Object.values(fields).some((field) => replace(event, stringOr(field))),
  );
  const entries = entriesHolding(kept).map(({ event, entry }) => {
    const members = isGroup(entry) && { hooks: entry.hooks.map((fields) => emptied(event, objectOr(fields))) };
    return { event, entry: { ...emptied(event, entry), ...members } };
  });
  const keys = [...Object.keys(header), ...asList(offSwitch)];
  return { ...Object.fromEntries(keys.map((key) => [key, value[key]])), ...HookConfig.of(entries).value };
}
