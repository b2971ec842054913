import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** A program on PATH. CI must have it, so that its tests are never skipped there. */
export function optionalProgram(name) {
  const path = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find((one) => existsSync(one));
  if (!path && process.env.HOOKC_TEST_ALL) throw new Error(`${name} is not on PATH`);
  return path;
}
