// hookc's own record files, which say what it wrote somewhere. They are committed, so they meet merges and formatters.
import isNewer from 'semver/functions/gt.js';
import validVersion from 'semver/functions/valid.js';
import { Refusal } from '../model/diagnostic.ts';
import { isObject, type JsonObject, stringOr } from '../model/values.ts';
import { VERSION } from '../package.ts';
import { readIfPresent } from './disk.ts';
import { parseObject } from './json.ts';

/** Format 2 is format 1 plus the version of the hookc that wrote it. hookc 0.1.0 refuses any format but 1. */
export const VERSIONED = { format: 2, hookc: VERSION };
export const UNVERSIONED = { format: 1 };

export interface RecordFile {
  path: string;
  text?: string;
  /** Its content: two sides after a merge conflict, and none when it is missing or damaged. */
  sides: JsonObject[];
}

const CONFLICT = /^<{7}.*\n([\s\S]*?)(?:^\|{7}[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}.*\n?/gm;

/** `wayBack` tells someone who wants this older version what to do. */
export function refuseNewer(path: string, writer: unknown, wayBack: string): void {
  const version = validVersion(stringOr(writer));
  if (!version || !isNewer(version, VERSION)) return;
  throw new Refusal(
    `${path} was written by a newer hookc (${version}; this is ${VERSION}); update hookc, or to go back, ${wayBack}`,
  );
}

export function readRecord(path: string): RecordFile {
  const text = readIfPresent(path)?.toString();
  const plain = (text ?? '').trim().replaceAll('\r\n', '\n');
  const sides = [...new Set([plain.replace(CONFLICT, '$1'), plain.replace(CONFLICT, '$2')])]
    .map(parseObject)
    .filter(isObject)
    .filter(({ format }) => typeof format === 'number');
  if (sides.some(({ format }) => Number(format) > VERSIONED.format)) {
    throw new Refusal(`${path} was written by a newer hookc; update hookc`);
  }
  return { path, text, sides };
}
