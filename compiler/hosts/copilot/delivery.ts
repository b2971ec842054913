import { isObject, type JsonObject } from '../../model/values.ts';
import { selects } from '../kit/matcher.ts';
import type { Sample } from '../kit/samples.ts';
import { matchedNameIn } from '../kit/situation.ts';
import { EVENT_KEYS, hasMatcher, PASCAL_TOOLS, SYNTAX } from './config.ts';

const ALWAYS_CAMEL = ['permissionRequest', 'preMcpToolCall', 'notification'];
const IRREGULAR_KEYS: Record<string, string> = { toolArgs: 'tool_input', response: 'last_assistant_message' };

const pascalTool = (name: string): string =>
  Object.keys(PASCAL_TOOLS).find((pascal) => PASCAL_TOOLS[pascal]?.split('|').includes(name)) ?? name;

/** A tool's own arguments keep their names. */
const inSnakeCase = (fields: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(fields).map(([key, value]) => [
      IRREGULAR_KEYS[key] ?? key.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`),
      key === 'toolResult' && isObject(value) ? inSnakeCase(value) : value,
    ]),
  );

function underPascalKey({ event, payload }: Sample, key: string): Sample {
  if (ALWAYS_CAMEL.includes(event)) return { event, payload };
  const toolName = typeof payload.toolName === 'string' ? pascalTool(payload.toolName) : undefined;
  const timestamp = new Date().toISOString();
  return { event, payload: inSnakeCase({ ...payload, hook_event_name: key, timestamp, toolName }) };
}

export function deliver(sample: Sample, key: string, matcher: string | undefined): Sample | undefined {
  if ((EVENT_KEYS.get(key) ?? key) !== sample.event) return undefined;
  const sent = key === sample.event ? sample : underPascalKey(sample, key);
  const names = hasMatcher(key) ? [sample, sent].map(({ payload }) => matchedNameIn(payload)) : [undefined];
  return names.some((name) => name === undefined || selects(SYNTAX, matcher, name)) ? sent : undefined;
}
