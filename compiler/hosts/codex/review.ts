import { createHash } from 'node:crypto';
import { posix, relative } from 'node:path';
import type { JsonObject } from '../../model/values.ts';
import { sortKeys } from '../../support/json.ts';
import { ON_WINDOWS } from '../../support/probe.ts';
import type { ConfiguredHandler } from '../kit/config/file.ts';
import type { Handler } from '../kit/config/hook-config.ts';
import { codec } from './codec.ts';
import { CLOSING, MATCHED } from './config.ts';

const DEFAULT_TIMEOUT = 600;
const DEFAULT_CONTEXT_LIMIT = 2500;

const snakeCase = (event: string): string => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();

/** Where config.toml keeps the review of a handler, under `hooks.state`. */
export function reviewKey({ config, event, entryIndex, index }: ConfiguredHandler): string {
  const { plugin } = config;
  const file = plugin
    ? `${plugin.id}:${posix.join(...relative(plugin.folder, config.path).split(/[/\\]/))}`
    : config.path;
  return [file, snakeCase(event), entryIndex, index].join(':');
}

/** Codex hashes a number inside a tool's input in its JSON library's own wrapping. */
const wrapNumber = (_key: string, value: unknown): unknown =>
  typeof value === 'number' ? { '$serde_json::private::Number': String(value) } : value;

/** The handler as Codex understands it: defaults filled in or dropped, and other keys forgotten. */
function normalised({ event, fields }: Handler): JsonObject {
  const { type, server, tool, input = {}, statusMessage, onFailure, additionalContextLimit: limit } = fields;
  const isClosing = CLOSING.events.includes(event);
  const seconds = Math.max(1, Number(fields.timeout ?? (isClosing ? 1 : DEFAULT_TIMEOUT)));
  const timeout = isClosing ? Math.min(seconds, CLOSING.maxTimeout) : seconds;
  const shared = { type, timeout, statusMessage, onFailure };
  if (type === 'mcp_tool') return { ...shared, server, tool, input: JSON.parse(JSON.stringify(input), wrapNumber) };
  const hasLimit = limit !== DEFAULT_CONTEXT_LIMIT && codec.native.effects(event).includes('context');
  return {
    ...shared,
    command: (ON_WINDOWS && (fields.commandWindows ?? fields.command_windows)) || fields.command,
    async: fields.async ?? false,
    additionalContextLimit: hasLimit ? limit : undefined,
  };
}

/** With sorted keys, and without nulls. */
const canonical = (key: string, value: unknown): unknown => sortKeys(key, value ?? undefined);

/** What Codex records when the user approves a handler. Any other hash means that it has changed since. */
export function reviewHash(handler: Handler): string {
  const { event, matcher } = handler;
  const identity = { event_name: snakeCase(event), matcher: MATCHED[event] && matcher, hooks: [normalised(handler)] };
  return `sha256:${createHash('sha256').update(JSON.stringify(identity, canonical)).digest('hex')}`;
}
