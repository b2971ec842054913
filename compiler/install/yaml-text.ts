import { isDeepStrictEqual } from 'node:util';
import {
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  type Node,
  type Pair,
  parse,
  parseDocument,
  stringify,
  type YAMLMap,
} from 'yaml';
import { Refusal } from '../model/diagnostic.ts';
import { isObject, type JsonObject } from '../model/values.ts';
import { objectOr } from '../support/json.ts';
import { type CodeStyle, DEFAULT_LAYOUT } from '../support/json-layout.ts';
import { attempt } from '../support/probe.ts';

/** On one line, spaced as Prettier would. */
function inline(value: unknown): string {
  const pairs = isObject(value) ? Object.entries(value).map(([key, inner]) => `${inline(key)}: ${inline(inner)}`) : [];
  if (pairs.length > 0) return `{ ${pairs.join(', ')} }`;
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  // Within a list, so that commas and brackets get their quotes.
  const options = { collectionStyle: 'flow', lineWidth: 0, blockQuote: false, flowCollectionPadding: false } as const;
  return stringify([value], options).trim().slice(1, -1);
}

const nested = (keys: string[], value: unknown): unknown => keys.reduceRight((inner, key) => ({ [key]: inner }), value);

const startOf = (node: unknown): number => (node as Node).range?.[0] ?? 0;

/** Where an item's text ends. A block collection's own range takes in the comments that follow it. */
function endOf(item: unknown, text: string): number {
  if (isPair(item)) return endOf(item.value ?? item.key, text);
  if (isCollection(item) && !item.flow) return endOf(item.items.at(-1), text);
  return text.slice(0, (item as Node).range?.[1]).trimEnd().length;
}

const lineStart = (text: string, offset: number): number => text.slice(0, offset).search(/[^\n\uFEFF]*$/);
const lineEnd = (text: string, offset: number): number => offset + text.slice(offset).search(/\r?\n|$/);
const indentOf = (text: string, { key }: Pair): string => ' '.repeat(startOf(key) - lineStart(text, startOf(key)));
const splice = (text: string, from: number, to: number, inserted: string): string =>
  text.slice(0, from) + inserted + text.slice(to);
const newline = (text: string): string => (text.includes('\r\n') ? '\r\n' : '\n');

const pairIn = (map: YAMLMap, name: string | undefined): Pair | undefined =>
  map.items.find(({ key }) => isScalar(key) && String(key.value) === name);

/** A top-level mapping gets a line for each key; anything deeper stays on one line. */
function blockLines(text: string, indent: string, [key, ...keys]: string[], value: unknown, unit: string): string {
  const line = `${newline(text)}${indent}${inline(key)}:`;
  return !indent && keys.length > 0
    ? line + blockLines(text, unit, keys, value, unit)
    : `${line} ${inline(nested(keys, value))}`;
}

function withValue(text: string, map: YAMLMap, keys: string[], value: unknown, unit: string): string {
  const [key = '', ...rest] = keys;
  const pair = pairIn(map, key);
  const last = map.items.at(-1);
  if (!pair) {
    const end = last ? endOf(last, text) : startOf(map) + 1;
    if (map.flow || !last)
      return splice(text, end, end, `${last ? ', ' : ''}${inline(key)}: ${inline(nested(rest, value))}`);
    return splice(
      text,
      lineEnd(text, end),
      lineEnd(text, end),
      blockLines(text, indentOf(text, last), keys, value, unit),
    );
  }
  if (rest.length > 0 && isMap(pair.value) && pair.value.items.length > 0)
    return withValue(text, pair.value, rest, value, unit);
  const afterColon = text.indexOf(':', endOf(pair.key, text)) + 1;
  const end = Math.max(afterColon, endOf(pair, text));
  if (rest.length === 0 || map.flow || indentOf(text, pair))
    return splice(text, afterColon, end, ` ${inline(nested(rest, value))}`);
  return splice(
    text,
    afterColon,
    lineEnd(text, end),
    text.slice(end, lineEnd(text, end)) + blockLines(text, unit, rest, value, unit),
  );
}

function withoutKey(text: string, map: YAMLMap, [key, ...rest]: string[]): string {
  const pair = pairIn(map, key);
  if (!pair) return text;
  if (rest.length > 0) return isMap(pair.value) ? withoutKey(text, pair.value, rest) : text;
  const [start, end] = [startOf(pair.key), endOf(pair, text)];
  const isAlone =
    !map.flow ||
    /^\s*,?\s*(?:#.*)?$/.test(text.slice(lineStart(text, start), start) + text.slice(end, lineEnd(text, end)));
  if (isAlone) return splice(text, Math.max(0, text.slice(0, start).search(/\r?\n[^\n]*$/)), lineEnd(text, end), '');
  const index = map.items.indexOf(pair);
  const [previous, next] = [map.items[index - 1], map.items[index + 1]];
  if (next) return splice(text, start, end + text.slice(end).search(/[^, ]/), '');
  return previous ? splice(text, endOf(previous, text), end, '') : splice(text, startOf(map), endOf(map, text), '{}');
}

/** Where the line of these keys has grown too long, its value gets a line for each part. */
function unfolded(text: string, map: unknown, [key, ...rest]: string[], layout: CodeStyle): string {
  const pair = isMap(map) && !map.flow ? pairIn(map, key) : undefined;
  if (!pair || !isCollection(pair.value)) return text;
  if (!pair.value.flow) return unfolded(text, pair.value, rest, layout);
  const [start, end] = [startOf(pair.key), endOf(pair, text)];
  const isWholeLine = end === lineEnd(text, start) && !pair.value.anchor && !/[ [{][*&]/.test(text.slice(start, end));
  if (!isWholeLine || end - lineStart(text, start) <= layout.lineWidth) return text;
  const lines = stringify(pair.value.toJSON(), { indent: layout.indentWidth, lineWidth: 0, blockQuote: false })
    .trimEnd()
    .split('\n');
  const block = lines
    .map((line) => `${newline(text)}${indentOf(text, pair)}${' '.repeat(layout.indentWidth)}${line}`)
    .join('');
  return splice(text, text.indexOf(':', endOf(pair.key, text)) + 1, end, block);
}

/** An empty mapping and no value mean the same in hookc's files. */
const normalised = (value: unknown): unknown =>
  isObject(value)
    ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, normalised(inner)]))
    : (value ?? {});

function changed(holder: unknown, [key = '', ...rest]: string[], value: unknown): JsonObject {
  const { [key]: inner, ...others } = objectOr(holder);
  if (rest.length > 0) return { ...others, [key]: changed(inner, rest, value) };
  return value === undefined ? others : { ...others, [key]: value };
}

const means = (text: string, value: unknown): boolean | undefined =>
  attempt(() => isDeepStrictEqual(normalised(parse(text, { logLevel: 'error' })), normalised(value)));

/** Sets one value by splicing the text, so that comments, layout and line ends stay. Undefined deletes the key. */
export function editYaml(text: string, keys: string[], value: unknown, layout = DEFAULT_LAYOUT): string {
  const unit = ' '.repeat(layout.indentWidth);
  const document = parseDocument(text);
  const top = document.contents;
  // Loading the file reports such faults, with their positions.
  const holders = keys.map((_, depth) => (depth > 0 ? document.getIn(keys.slice(0, depth)) : top));
  const isMisshapen = (holder: unknown): boolean => holder != null && !isMap(holder) && !isAlias(holder);
  if (document.errors.length > 0 || holders.some(isMisshapen)) return text;
  const end = text.trimEnd().length;
  const first = (): string =>
    splice(text, end, end, blockLines(text, '', keys, value, unit)).replace(/^\r?\n(.*)/s, '$1\n');
  const spliced = !isMap(top)
    ? first()
    : value === undefined
      ? withoutKey(text, top, keys)
      : withValue(text, top, keys, value, unit);
  const edited = value === undefined ? spliced : unfolded(spliced, parseDocument(spliced).contents, keys, layout);
  const expected = changed(isNode(top) ? document.toJS() : {}, keys, value);
  if (!means(edited, expected)) {
    const wanted = value === undefined ? 'delete it' : `set it to ${inline(value)}`;
    throw new Refusal(`cannot change ${keys.join('.')} and leave the rest of the file as it is; ${wanted} by hand`);
  }
  return edited;
}
