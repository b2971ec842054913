import { readFileSync, writeSync } from 'node:fs';
import { MAX_PAYLOAD_BYTES, PastLimit, STDIN_PATIENCE_MS } from '../engine/limits.ts';
import { isObject, type JsonObject } from '../model/values.ts';

/** Tells the runtime that the launcher has read the payload's first bytes and passes them on descriptor 3. */
export const HEAD_FLAG = '--head';
/** How long stdin must be quiet before a large payload is tried as complete. */
const PAUSE_MS = 50;
const SMALL_PAYLOAD_BYTES = 64 * 1024;

function parse(chunks: Buffer[]): JsonObject | Error {
  // To trim(), a BOM is white space.
  const text = Buffer.concat(chunks).toString().trim();
  try {
    const payload: unknown = JSON.parse(text);
    return isObject(payload) ? payload : new Error("the host's payload is not a JSON object");
  } catch {
    // The parser's own message would quote the payload, secrets and all.
    return new Error(
      text
        ? "the host's payload is not valid JSON"
        : 'the host sent no payload, or a first start of the hooks crashed with it',
    );
  }
}

/** Does not wait for the end of input once the payload is complete, because some callers never close stdin. */
function readRest(chunks: Buffer[]): Promise<JsonObject | Error> {
  return new Promise((resolve) => {
    let size = 0;
    let pause: NodeJS.Timeout | undefined;
    const finish = (): void => resolve(parse(chunks));
    const finishIfComplete = (): void => {
      const payload = parse(chunks);
      if (!(payload instanceof Error)) resolve(payload);
    };
    const patience = setTimeout(finish, STDIN_PATIENCE_MS);
    process.stdin.on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) {
        process.stdin.pause();
        return resolve(new PastLimit(`This call is larger than ${MAX_PAYLOAD_BYTES >> 20} MB, too large to check.`));
      }
      chunks.push(chunk);
      patience.refresh();
      if (size < SMALL_PAYLOAD_BYTES) finishIfComplete();
      else pause = pause?.refresh() ?? setTimeout(finishIfComplete, PAUSE_MS);
    });
  });
}

export async function readPayload(hasHead: boolean): Promise<JsonObject | Error> {
  if (!hasHead) return readRest([]);
  // A here-document ends with a newline of its own.
  const chunks = [readFileSync(3).subarray(0, -1)];
  const payload = parse(chunks);
  return payload instanceof Error ? readRest(chunks) : payload;
}

/** Writes all of it before returning, also to a non-blocking pipe. */
export function writeFully(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
    }
  }
}
