import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Original } from '../hosts/kit/config/originals.ts';
import type { Ownership } from '../hosts/kit/config/place.ts';
import { Refusal } from '../model/diagnostic.ts';
import { policyFile } from '../model/runtime.ts';
import { isObject, type JsonObject } from '../model/values.ts';
import { currentText } from '../support/edits.ts';
import { objectOr, parseObject } from '../support/json.ts';
import { jsonText } from '../support/json-layout.ts';
import { type RecordFile, readRecord, refuseNewer } from '../support/record.ts';
import type { Change } from './change.ts';
import { layoutFor } from './formatters.ts';
import { hostOfConfig, type InstallScope, isAboveGenerated, isGeneratedPath } from './scope.ts';

export const MANIFEST_FILE = '.hookc-manifest.json';
export const ORIGINALS_FILE = '.hookc-originals.json';
/** In a checkout's git folder, for that clone's personal files. */
export const PERSONAL_MANIFEST = 'hookc-manifest.json';

/** What hookc owns in one scope. Paths are relative to its root. */
export interface Manifest {
  files: string[];
  /** The folders above the generated ones that hookc had to create. */
  folders: string[];
  configs: Record<string, Ownership>;
}

/** Refuses a scope that a newer hookc has installed into. Without a manifest, the policies still say so. */
export function refuseNewerInstall({ root, hosts }: InstallScope): void {
  const wayBack = 'first run `hookc uninstall` with that version';
  const { path, sides } = readRecord(join(root, MANIFEST_FILE));
  for (const { hookc } of sides) refuseNewer(path, hookc, wayBack);
  for (const policy of hosts.map(({ name, folder }) => join(root, folder, policyFile(name))))
    refuseNewer(policy, parseObject(currentText(policy) ?? '')?.hookc, wayBack);
}

/** Without `value` the file goes. Its layout does not count, so a formatter may have been over it. */
export function recordChange(
  { root }: InstallScope,
  { path, text, sides }: RecordFile,
  value: object | undefined,
): Change[] {
  if (value ? isDeepStrictEqual(sides, [value]) : text === undefined) return [];
  return [{ kind: 'record', path, before: text, after: value && jsonText(value, layoutFor(root, path)) }];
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

/** A manifest comes with the clone and could list any path, so those outside hookc's own places are ignored. */
export function manifestIn({ sides }: RecordFile, scope: InstallScope): Manifest {
  const sanitised = ({ files, folders, configs }: JsonObject): Manifest => ({
    files: textsIn(files).filter((path) => isGeneratedPath(scope, path)),
    folders: textsIn(folders).filter((path) => isAboveGenerated(scope, path)),
    configs: Object.fromEntries(
      pairsIn(configs).flatMap(([path, own]) => (hostOfConfig(scope, path) ? [[path, ownershipIn(own)]] : [])),
    ),
  });
  return mergeManifests(sides.map(sanitised));
}

/** A manifest as it is stored, under its format's header. An empty one is not stored. */
export const stored = (header: object, manifest: Manifest): object | undefined =>
  manifest.files.length + Object.keys(manifest.configs).length > 0 ? { ...header, ...manifest } : undefined;

/** Refuses a damaged file, since it holds the only copy of the user's handlers. */
export function originalsIn({ path, text, sides }: RecordFile, scope: InstallScope): Original[] {
  const isOriginal = (value: unknown): value is Original =>
    isObject(value) &&
    isText(value.file) &&
    hostOfConfig(scope, value.file) !== undefined &&
    isText(value.event) &&
    Number.isInteger(value.index) &&
    Number(value.index) >= 0 &&
    parseObject(String(value.entry)) !== undefined &&
    textsIn(value.handlers).length > 0 &&
    [value.before, value.after].every(isGap);
  const found: unknown[] = sides.flatMap(({ originals }) => originals);
  if ((text !== undefined && sides.length === 0) || !found.every(isOriginal)) {
    throw new Refusal(`${path} is damaged. It holds the handlers that imported hooks replaced; restore it from git`);
  }
  return [...new Map(found.map((original) => [JSON.stringify(original), original])).values()];
}
