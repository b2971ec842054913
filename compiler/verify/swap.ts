// The two crossings between a host, which sees only canaries, and the hooks, which see a test's own text.
import { join, resolve } from 'node:path';
import { isObject, type JsonObject } from '../runtime/values.ts';
import { CANARY_CONTENT, CANARY_PROMPT, type Canary } from './canary.ts';

/** A folder that is a repo, and the home that goes with it. */
export interface Place {
  repo: string;
  home: string;
}

/** Where any host reads a tool's new arguments from. */
const REWRITE_KEY = /input|args/i;

export const shellWord = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

export const pathIn = ({ repo, home }: Place, path: string): string =>
  path.startsWith('~/') ? join(home, path.slice(2)) : resolve(repo, path);

/** In one pass, the earlier pair first, so that what is put in is never looked at again. */
export function replaceIn<T>(value: T, pairs: [string, string][]): T {
  const replacements = new Map(pairs);
  const pattern = new RegExp(pairs.map(([text]) => text.replace(/\W/g, '\\$&')).join('|'), 'g');
  const revive = (_key: string, inner: unknown): unknown =>
    typeof inner === 'string' ? inner.replace(pattern, (found) => replacements.get(found) ?? found) : inner;
  return JSON.parse(JSON.stringify(value), revive);
}

/** The host's real payload, as it would be had the model made the test's call in the hooks' copy of the repo. */
export function payloadForHooks(payload: JsonObject, canary: Canary, stage: Place, copy: Place): JsonObject {
  const { shell = 'true', read, write, content = '', prompt = 'Hello.' } = canary.trial.test ?? {};
  const path = pathIn(copy, read ?? write ?? '.');
  return replaceIn(payload, [
    [canary.command, shell],
    [join(stage.repo, canary.file), path],
    [shellWord(canary.file), shellWord(path)],
    [canary.file, path],
    [`+${CANARY_CONTENT}`, `+${content.replace(/\n$/, '').replaceAll('\n', '\n+')}`],
    [CANARY_CONTENT, content],
    [CANARY_PROMPT, prompt],
    [stage.repo, copy.repo],
  ]);
}

function disarm(value: unknown, safeInput: unknown): unknown {
  if (!isObject(value)) return value;
  const entries = Object.entries(value);
  return Object.fromEntries(
    entries.map(([key, inner]) => [key, REWRITE_KEY.test(key) ? safeInput : disarm(inner, safeInput)]),
  );
}

/**
 * The hooks' reply, with any rewritten input turned into a second canary. A line that is not JSON could be
 * part of a rewrite, so the host gets other noise in its place.
 */
export function replyForHost(stdout: string, canary: Canary, toolInput: unknown): string {
  const safeInput = replaceIn(toolInput ?? {}, [[canary.file, canary.rewrittenFile]]);
  return stdout.replace(/[^\n]+/g, (line) => {
    try {
      return JSON.stringify(disarm(JSON.parse(line), safeInput));
    } catch {
      return 'not JSON';
    }
  });
}
