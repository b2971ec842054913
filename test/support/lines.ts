import { readSync } from 'node:fs';

/** Blocks until the other side has written its one line. Undefined once that side has ended. */
export function readLine(descriptor) {
  const chunks = [];
  while (chunks.at(-1)?.at(-1) !== 0x0a) {
    const buffer = Buffer.allocUnsafe(65_536);
    const size = readSync(descriptor, buffer);
    if (size === 0) return undefined;
    chunks.push(buffer.subarray(0, size));
  }
  return Buffer.concat(chunks).toString();
}
