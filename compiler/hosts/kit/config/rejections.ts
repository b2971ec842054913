import { type Node, stripComments } from 'jsonc-parser';
import { type Diagnostic, diagnosticAt, errorWith, type Problem, type Source } from '../../../model/diagnostic.ts';
import { isObject, type JsonPath } from '../../../model/values.ts';
import { diagnosticInJson, parseJson } from '../../../support/parse-json.ts';
import type { ConfigFormat } from './spec.ts';

/** A config's text, with its byte order mark split off. */
export type JsonSource = Source & { bom: string };

const MAX_DEPTH = 200;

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
export function syntaxErrors({ file, text }: Source): Diagnostic[] {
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
  const repeated: Node[] = [];
  for (const key of keys) {
    if (seen.has(key.value)) repeated.push(key);
    seen.add(key.value);
  }
  return [...repeated, ...children.flatMap(duplicateKeys)];
}

/** Why the host would run nothing from this file, or why entries for `events` have no place in it. */
export function rejections(config: JsonSource, format: ConfigFormat, events: string[] = []): Diagnostic[] {
  if (config.bom && !format.toleratesBom) {
    const message = `a byte order mark makes ${format.product} ignore this whole file`;
    return [diagnosticAt(config, 0, 1, { code: 'json-bom', message, fix: 'save it as UTF-8 without a BOM' })];
  }
  const parsed = parseJson(config);
  if ('error' in parsed) return [parsed.error];
  const { value, tree } = parsed;
  const [repeated] = format.toleratesDuplicateKeys ? [] : duplicateKeys(tree);
  if (repeated) {
    const message = `a repeated key makes ${format.product} ignore this whole file`;
    const problem = { code: 'json-duplicate-key', message, fix: 'merge the two values' };
    return [diagnosticAt(config, repeated.offset, repeated.length, problem)];
  }
  const at = (path: JsonPath, problem: Problem): Diagnostic => diagnosticInJson(config, tree, path, problem);
  const misshapen = (path: JsonPath, shape: string): Diagnostic =>
    at(path, errorWith('config-shape', `${path.join('.') || 'the file'} is not ${shape}`, `make it ${shape}`));
  if (!isObject(value)) return [misshapen([], 'an object')];
  const { hooks = {} } = value;
  if (!isObject(hooks)) return [misshapen(['hooks'], 'an object with a list for each event')];
  const notLists = [...new Set(events)].filter((event) => event in hooks && !Array.isArray(hooks[event]));
  if (notLists.length > 0) return notLists.map((event) => misshapen(['hooks', event], 'a list'));
  const fatal = format.check({ ...value, hooks }).filter(({ loses }) => loses === 'file');
  return fatal.map((finding) => at(finding.path, { ...finding, severity: 'error' }));
}
