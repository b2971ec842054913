import { readFileSync, readSync, writeSync } from 'node:fs';
import { MAX_PAYLOAD_BYTES, PastLimit } from '../engine/limits.ts';
import { isObject, type JsonObject } from '../model/values.ts';

/** How long stdin may stay silent while the payload is incomplete. */
const STDIN_PATIENCE_MS = 3000;
/** How long stdin must be quiet before a large payload is tried as complete. */
const PAUSE_MS = 50;
const SMALL_PAYLOAD_BYTES = 64 * 1024;

const tooLarge = (): Error =>
  new PastLimit(`This call is larger than ${MAX_PAYLOAD_BYTES >> 20} MB, too large to check.`);

export function parsePayload(received: string): JsonObject | Error {
  // To trim(), a BOM is white space.
  const text = received.trim();
  try {
    const payload: unknown = JSON.parse(text);
    return isObject(payload) ? payload : new Error("the host's payload is not a JSON object");
  } catch {
    // The parser's own message would quote the payload, secrets and all.
    return new Error(text ? "the host's payload is not valid JSON" : 'the host sent no payload');
  }
}

/** Does not wait for the end of input once the payload is complete, because some callers never close stdin. */
function readRest(chunks: Buffer[]): Promise<JsonObject | Error> {
  return new Promise((resolve) => {
    let size = chunks[0]?.length ?? 0;
    let pause: NodeJS.Timeout | undefined;
    const finish = (): void => resolve(parsePayload(Buffer.concat(chunks).toString()));
    const finishIfComplete = (): void => {
      const payload = parsePayload(Buffer.concat(chunks).toString());
      if (!(payload instanceof Error)) resolve(payload);
    };
    const patience = setTimeout(finish, STDIN_PATIENCE_MS);
    process.stdin.on('end', finish).on('error', finish);
    process.stdin.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size > MAX_PAYLOAD_BYTES) {
        process.stdin.pause();
        return resolve(tooLarge());
      }
      chunks.push(chunk);
      patience.refresh();
      if (size < SMALL_PAYLOAD_BYTES) finishIfComplete();
      else pause = pause?.refresh() ?? setTimeout(finishIfComplete, PAUSE_MS);
    });
  });
}

/** Quicker than a stream, which most payloads then never need. Empty where stdin does not block. */
function readFirstPiece(): Buffer {
  const buffer = Buffer.allocUnsafe(SMALL_PAYLOAD_BYTES);
  try {
    return buffer.subarray(0, readSync(0, buffer));
  } catch {
    return Buffer.alloc(0);
  }
}

/** With `hasHead`, run.sh has read the first bytes and passes them on descriptor 3. */
export async function readPayload(hasHead: boolean): Promise<JsonObject | Error> {
  const head = hasHead ? readFileSync(3) : readFirstPiece();
  if (head.length > MAX_PAYLOAD_BYTES) return tooLarge();
  const payload = parsePayload(head.toString());
  return payload instanceof Error ? readRest([head]) : payload;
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
