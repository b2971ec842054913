import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../model/diagnostic.ts';
import { isObject, type JsonObject } from '../model/values.ts';
import { readIfPresent } from '../support/disk.ts';
import { objectOr, parseObject } from '../support/json.ts';
import { jsonText } from '../support/json-layout.ts';
import type { Change } from './change.ts';
import type { Ownership } from './config/entries.ts';
import type { Original } from './config/originals.ts';
import { hostOfConfig, type InstallTarget, isAboveGenerated, isGeneratedPath } from './target.ts';

export const MANIFEST_FILE = '.hookc-manifest.json';
export const ORIGINALS_FILE = '.hookc-originals.json';
/** In a checkout's git folder, for that clone's personal files. */
export const PERSONAL_MANIFEST = 'hookc-manifest.json';
const FORMAT = 1;

/** What hookc owns in one place. Paths are relative to its root. */
export interface Manifest {
  files: string[];
  /** The folders above the generated ones that hookc had to create. */
  folders: string[];
  configs: Record<string, Ownership>;
}

/** One of hookc's own record files, as found. */
export interface RecordFile {
  path: string;
  text?: string;
  /** Its content: twice after a merge conflict, and never when it is missing or damaged. */
  versions: JsonObject[];
}

const CONFLICT = /^<{7}.*\n([\s\S]*?)(?:^\|{7}[\s\S]*?)?^={7}\n([\s\S]*?)^>{7}.*\n?/gm;

export function readRecord(path: string): RecordFile {
  const text = readIfPresent(path)?.toString();
  const plain = (text ?? '').trim().replaceAll('\r\n', '\n');
  const sides = new Set([plain.replace(CONFLICT, '$1'), plain.replace(CONFLICT, '$2')]);
  const versions = [...sides]
    .map(parseObject)
    .filter(isObject)
    .filter(({ format }) => typeof format === 'number');
  if (versions.some(({ format }) => format !== FORMAT)) {
    throw new Refusal(`${path} was written by a newer hookc; update hookc`);
  }
  return { path, text, versions };
}

/** Without `content` the file goes. Its layout does not count, so a formatter may have been over it. */
export function recordChange({ path, text, versions }: RecordFile, content: object | undefined): Change[] {
  const value = content && { format: FORMAT, ...content };
  if (value ? isDeepStrictEqual(versions, [value]) : text === undefined) return [];
  return [{ kind: 'record', path, before: text, after: value && jsonText(value) }];
}

const isText = (value: unknown): value is string => typeof value === 'string';
const textsIn = (value: unknown): string[] => (Array.isArray(value) ? value.filter(isText) : []);
const pairsIn = (value: unknown): [string, unknown][] => Object.entries(objectOr(value));
const isGap = (value: unknown): value is string => isText(value) && /^[ \t\r\n]*,?[ \t\r\n]*$/.test(value);

function ownershipIn(value: unknown): Ownership {
  const { handlers, created, blanks } = objectOr(value);
  const isBlank = (pair: [string, unknown]): pair is [string, string] => isGap(pair[1]) && !pair[1].includes(',');
  return {
    handlers: textsIn(handlers),
    created: textsIn(created),
    blanks: Object.fromEntries(pairsIn(blanks).filter(isBlank)),
  };
}

const union = (a: string[], b: string[]): string[] => [...a, ...b.filter((one) => !a.includes(one))];

export function mergeManifests(manifests: Manifest[]): Manifest {
  const configs: Manifest['configs'] = {};
  for (const [path, own] of manifests.flatMap((manifest) => Object.entries(manifest.configs))) {
    const { handlers, created, blanks } = configs[path] ?? ownershipIn({});
    configs[path] = {
      handlers: union(handlers, own.handlers),
      created: union(created, own.created),
      blanks: { ...blanks, ...own.blanks },
    };
  }
  const all = (key: 'files' | 'folders'): string[] =>
    [...new Set(manifests.flatMap((manifest) => manifest[key]))].sort();
  return { files: all('files'), folders: all('folders'), configs };
}

/** A record comes with the clone, so only paths in hookc's own places are believed. */
export function manifestIn({ versions }: RecordFile, target: InstallTarget): Manifest {
  const believed = ({ files, folders, configs }: JsonObject): Manifest => ({
    files: textsIn(files).filter((path) => isGeneratedPath(target, path)),
    folders: textsIn(folders).filter((path) => isAboveGenerated(target, path)),
    configs: Object.fromEntries(
      pairsIn(configs).flatMap(([path, own]) => (hostOfConfig(target, path) ? [[path, ownershipIn(own)]] : [])),
    ),
  });
  return mergeManifests(versions.map(believed));
}

export const unlessEmpty = (manifest: Manifest): Manifest | undefined =>
  manifest.files.length + Object.keys(manifest.configs).length > 0 ? manifest : undefined;

/** Refuses a damaged file, since it holds the only copy of the user's handlers. */
export function originalsIn({ path, text, versions }: RecordFile, target: InstallTarget): Original[] {
  const isOriginal = (value: unknown): value is Original =>
    isObject(value) &&
    isText(value.file) &&
    hostOfConfig(target, value.file) !== undefined &&
    isText(value.event) &&
    Number.isInteger(value.index) &&
    Number(value.index) >= 0 &&
    parseObject(String(value.entry)) !== undefined &&
    textsIn(value.handlers).length > 0 &&
    [value.before, value.after].every(isGap);
  const found: unknown[] = versions.flatMap(({ originals }) => originals);
  if ((text !== undefined && versions.length === 0) || !found.every(isOriginal)) {
    throw new Refusal(`${path} is damaged. It holds the handlers that imported hooks replaced; restore it from git`);
  }
  return [...new Map(found.map((original) => [JSON.stringify(original), original])).values()];
}
