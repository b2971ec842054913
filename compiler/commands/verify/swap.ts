// The two crossings between a host, which sees only canaries, and the hooks, which see a test's own text.

import { join } from 'node:path';
import { REWRITE_KEY } from '../../hosts/kit/driver.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { sampleFor } from '../../hosts/kit/samples.ts';
import { addedLines, type SamplePaths, situationOf } from '../../hosts/kit/situation.ts';
import type { JsonObject } from '../../model/values.ts';
import { shellWord } from '../../support/text.ts';
import { CANARY_CONTENT, CANARY_MESSAGE, CANARY_OUTPUT, CANARY_PROMPT, type Canary } from './canary.ts';
import { CARRIED_TOOLS } from './trials.ts';

/** In one pass, the earlier pair first, so that what is put in is never looked at again. */
export function replaceIn<T>(value: T, pairs: [string, string][]): T {
  const replacements = new Map(pairs);
  const pattern = new RegExp(pairs.map(([text]) => text.replace(/\W/g, '\\$&')).join('|'), 'g');
  const revive = (_key: string, inner: unknown): unknown =>
    typeof inner === 'string' ? inner.replace(pattern, (found) => replacements.get(found) ?? found) : inner;
  return JSON.parse(JSON.stringify(value), revive);
}

/** The host's real payload, as it would be had the model made the test's call in the hooks' copy of the repo. */
export async function payloadForHooks(
  payload: JsonObject,
  host: Host,
  canary: Canary,
  copy: SamplePaths,
): Promise<JsonObject> {
  const { test = {} } = canary.trial;
  const { call, prompt, output, message } = situationOf(test, copy);
  const path = 'path' in call ? call.path : '';
  const content = 'content' in call ? call.content : '';
  const swapped = replaceIn(payload, [
    [canary.command, 'command' in call ? call.command : 'true'],
    [join(canary.folder, canary.file), path],
    [shellWord(canary.file), shellWord(path)],
    [canary.file, path],
    [addedLines(CANARY_CONTENT), addedLines(content)],
    [CANARY_CONTENT, content],
    [CANARY_OUTPUT, output],
    [CANARY_PROMPT, prompt],
    [CANARY_MESSAGE, message],
    [canary.folder, copy.root],
  ]);
  const sample = CARRIED_TOOLS.some((tool) => tool in test) && (await sampleFor(host, test, copy));
  const { nameKey, inputKey } = host.codec.tools;
  return sample ? { ...swapped, [nameKey]: sample.payload[nameKey], [inputKey]: sample.payload[inputKey] } : swapped;
}

/**
 * The hooks' reply, with any rewritten input turned into a second canary. A line that is not JSON could be
 * part of a rewrite, so the host gets other noise in its place.
 */
export function replyForHost(stdout: string, canary: Canary, sentInput: unknown): string {
  const safeInput = replaceIn(sentInput ?? {}, [[canary.file, canary.rewrittenFile]]);
  return stdout.replace(/[^\n]+/g, (line) => {
    try {
      return JSON.stringify(JSON.parse(line, (key, value) => (REWRITE_KEY.test(key) ? safeInput : value)));
    } catch {
      return 'not JSON';
    }
  });
}
