import { lstatSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type Node, stripComments } from 'jsonc-parser';
import { type Diagnostic, diagnosticAt, type Problem, Refusal } from '../../diagnostics/diagnostic.ts';
import { diagnosticInJson, parseJson } from '../../diagnostics/json.ts';
import type { JsonPath } from '../../hosts/config-format.ts';
import { isObject } from '../../runtime/values.ts';
import { BOM, readTextIfPresent, realLocation } from '../disk.ts';
import { foldersAbove } from '../generated.ts';
import { trackedAmong } from '../git.ts';
import type { Target, TargetHost } from '../target.ts';

/** A shared config as found on disk. */
export interface ConfigFile {
  /** Relative to the target's root. */
  file: string;
  path: string;
  /** Absent when there is no such file. */
  raw?: string;
  bom: string;
  /** Without the BOM. */
  text: string;
  isLink: boolean;
}

const MAX_DEPTH = 200;

/** A link that came with the clone could lead to the user's global settings. */
function refuseTrackedLink({ root }: Target, file: string): void {
  if (relative(realLocation(root), realLocation(join(root, file))).split(sep)[0] !== '..') return;
  const [link] = trackedAmong(root, [file, ...foldersAbove([file])]);
  if (link)
    throw new Refusal(`${link} is a committed link that leads out of the repo; hookc does not write through it`);
}

export function readConfig(target: Target, file: string): ConfigFile {
  const path = join(target.root, file);
  if (target.isRepo) refuseTrackedLink(target, file);
  const raw = readTextIfPresent(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  if (isLink && raw === undefined) throw new Refusal(`${file} is a link to a file that does not exist`);
  const bom = raw?.startsWith(BOM) ? BOM : '';
  return { file, path, raw, bom, text: raw?.slice(bom.length) ?? '', isLink };
}

/** The parser recurses, so depth is measured first. */
function tooDeepAt(text: string): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth++;
    else if (token === ']' || token === '}') depth--;
    if (depth > MAX_DEPTH) return index;
  }
  return undefined;
}

/** Why the text cannot be edited at all. Comments are no obstacle to that. */
export function syntaxErrors({ file, text }: Pick<ConfigFile, 'file' | 'text'>): Diagnostic[] {
  const deepAt = tooDeepAt(text);
  if (deepAt !== undefined) {
    const problem = { code: 'json-depth', message: `nested more than ${MAX_DEPTH} deep`, fix: 'flatten this value' };
    return [diagnosticAt({ file, text }, deepAt, 1, problem)];
  }
  const parsed = parseJson({ file, text: stripComments(text, ' ') });
  return 'error' in parsed ? [parsed.error] : [];
}

function duplicateKeys({ type, children = [] }: Node): Node[] {
  const seen = new Set<unknown>();
  const keys = type === 'object' ? children.flatMap((property) => property.children?.[0] ?? []) : [];
  return [...keys.filter(({ value }) => seen.size === seen.add(value).size), ...children.flatMap(duplicateKeys)];
}

/** Why the host would run nothing from this file, or why entries for `events` have no place in it. */
export function rejections(
  config: Pick<ConfigFile, 'file' | 'text' | 'bom'>,
  host: Omit<TargetHost, 'folder'>,
  events: string[],
): Diagnostic[] {
  if (config.bom && !host.toleratesBom) {
    const message = `a byte order mark makes ${host.name} ignore this whole file`;
    return [diagnosticAt(config, 0, 1, { code: 'json-bom', message, fix: 'save it as UTF-8 without a BOM' })];
  }
  const parsed = parseJson(config);
  if ('error' in parsed) return [parsed.error];
  const { value, tree } = parsed;
  const [repeated] = host.toleratesDuplicateKeys ? [] : duplicateKeys(tree);
  if (repeated) {
    const message = `a repeated key makes ${host.name} ignore this whole file`;
    const problem = { code: 'json-duplicate-key', message, fix: 'merge the two values' };
    return [diagnosticAt(config, repeated.offset, repeated.length, problem)];
  }
  const at = (path: JsonPath, problem: Problem): Diagnostic => diagnosticInJson(config, tree, path, problem);
  const misshapen = (path: JsonPath, shape: string): Diagnostic =>
    at(path, {
      code: 'config-shape',
      message: `${path.join('.') || 'the file'} is not ${shape}`,
      fix: `make it ${shape}`,
    });
  if (!isObject(value)) return [misshapen([], 'an object')];
  const { hooks = {} } = value;
  if (!isObject(hooks)) return [misshapen(['hooks'], 'an object with a list for each event')];
  const notLists = [...new Set(events)].filter((event) => event in hooks && !Array.isArray(hooks[event]));
  if (notLists.length > 0) return notLists.map((event) => misshapen(['hooks', event], 'a list'));
  const fatal = host.configFormat.check({ ...value, hooks }).filter(({ loses }) => loses === 'file');
  return fatal.map((finding) => at(finding.path, { ...finding, severity: 'error' }));
}
