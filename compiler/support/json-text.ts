import { createScanner, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { Refusal } from '../model/diagnostic.ts';
import type { JsonObject, JsonPath } from '../model/values.ts';
import { type CodeStyle, DEFAULT_LAYOUT, indentUnit, withShortListsJoined } from './json-layout.ts';

/** The white space and comma that went with a removed element. */
export interface Gaps {
  before: string;
  after: string;
}

const ONLY_A_COMMA = /^\s*,\s*$/;
const end = ({ offset, length }: Node): number => offset + length;

/**
 * JSON that is edited by splicing its text, so that all else keeps its bytes. `remove` undoes `append` exactly.
 * Each edit is also made on the plain value, and the two must agree in the end.
 */
export class JsonText {
  private text: string;
  private readonly errors: ParseError[] = [];
  private tree: Node;
  private readonly model: JsonObject;
  private readonly lineEnd: string;
  private readonly indentUnit: string;
  private readonly layout: CodeStyle;

  /** `layout` decides what the text itself does not show. */
  constructor(text: string, layout = DEFAULT_LAYOUT) {
    this.layout = layout;
    this.text = text;
    this.tree = parseTree(text) as Node;
    this.model = getNodeValue(this.tree);
    this.lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    this.indentUnit = /\n([ \t]+)"/.exec(text)?.[1] ?? indentUnit(layout);
  }

  result(): string {
    if (this.errors.length > 0 || JSON.stringify(getNodeValue(this.tree)) !== JSON.stringify(this.model)) {
      throw new Refusal('a config has a shape that hookc cannot edit safely, so nothing was changed');
    }
    return this.text;
  }

  /** Of duplicate keys the last one counts, as it does for the hosts. */
  node(path: JsonPath): Node | undefined {
    const step = (node: Node | undefined, key: string | number): Node | undefined =>
      typeof key === 'number' ? node?.children?.[key] : this.properties(node, key).at(-1)?.children?.[1];
    return path.reduce(step, this.tree);
  }

  value(path: JsonPath): unknown {
    return path.reduce<unknown>((inner, key) => (inner as JsonObject | undefined)?.[key], this.model);
  }

  source(path: JsonPath): string {
    const node = this.node(path) as Node;
    return this.text.slice(node.offset, end(node));
  }

  /** The white space inside a container that holds nothing else, not even a comment. */
  blankInside(path: JsonPath): string | undefined {
    return this.node(path) && /^[[{](\s*)[\]}]$/.exec(this.source(path))?.[1];
  }

  isDuplicate(path: JsonPath): boolean {
    return this.properties(this.node(path.slice(0, -1)), String(path.at(-1))).length > 1;
  }

  /** Text recorded in another checkout may have other line ends than this one. */
  withOwnLineEnds(text: string): string {
    const isMixed = this.lineEnd === '\r\n' && /(?<!\r)\n/.test(this.text);
    return isMixed || !this.text.includes('\n') ? text : text.replace(/\r?\n/g, this.lineEnd);
  }

  setBlankInside(path: JsonPath, blank: string): void {
    const node = this.node(path) as Node;
    this.splice(node.offset + 1, end(node) - 1, blank);
  }

  /** Adds to the end of a list or, with `key`, of an object. */
  append(path: JsonPath, value: unknown, key?: string): void {
    const container = this.node(path) as Node;
    const last = container.children?.at(-1);
    const holder = this.value(path);
    if (key === undefined) (holder as unknown[]).push(structuredClone(value));
    else (holder as JsonObject)[key] = structuredClone(value);
    const member = (lead: string): string =>
      lead + (key === undefined ? '' : `${JSON.stringify(key)}:${lead ? ' ' : ''}`) + this.render(value, lead);
    if (last) {
      this.splice(end(last), end(last), `,${member(this.spaceBefore(last.offset))}`);
      return;
    }
    const isOneLine = container !== this.tree && !this.source([]).includes('\n');
    const closing = isOneLine ? '' : this.lineEnd + this.indentAt(container.offset);
    const comments = this.source(path).slice(1, -1).trimEnd();
    const inside = comments + member(closing && closing + this.indentUnit) + closing;
    this.splice(container.offset + 1, end(container) - 1, inside);
  }

  /** Puts an element's text into a list, with the gaps that it had when removed if they still fit. */
  insert(list: JsonPath, position: number, source: string, gaps: Gaps): void {
    const children = this.node(list)?.children ?? [];
    const index = Math.min(position, children.length);
    const [previous, next] = [children[index - 1], children[index]];
    const separator = (gap: string, beside: Node): string =>
      ONLY_A_COMMA.test(gap) ? gap : `,${this.spaceBefore(beside.offset)}`;
    (this.value(list) as unknown[]).splice(index, 0, getNodeValue(parseTree(source) as Node));
    if (next) this.splice(next.offset, next.offset, source + separator(gaps.after, next));
    else if (previous) this.splice(end(previous), end(previous), separator(gaps.before, previous) + source);
    else {
      const start = (this.node(list) as Node).offset + 1;
      this.splice(start, start, gaps.before.replace(',', '') + source + gaps.after.replace(',', ''));
    }
  }

  replace(path: JsonPath, value: unknown): void {
    this.replaceSource(path, this.render(value, this.spaceBefore((this.node(path) as Node).offset)));
  }

  replaceSource(path: JsonPath, source: string): void {
    const node = this.node(path) as Node;
    (this.value(path.slice(0, -1)) as JsonObject)[path.at(-1) as string] = getNodeValue(parseTree(source) as Node);
    this.splice(node.offset, end(node), source);
  }

  /** Takes out an element or a property together with one comma. Comments around it stay. */
  remove(path: JsonPath): Gaps {
    const value = this.node(path) as Node;
    const node = value.parent?.type === 'property' ? value.parent : value;
    const container = node.parent as Node;
    const siblings = container.children ?? [];
    const [previous, next] = [siblings[siblings.indexOf(node) - 1], siblings[siblings.indexOf(node) + 1]];
    const [holder, key] = [this.value(path.slice(0, -1)), path.at(-1)];
    if (Array.isArray(holder)) holder.splice(Number(key), 1);
    else delete (holder as JsonObject)[String(key)];

    const from = next ? node.offset : previous ? end(previous) : container.offset + 1;
    const to = next ? next.offset : previous ? end(node) : end(container) - 1;
    const gaps = { before: this.text.slice(from, node.offset), after: this.text.slice(end(node), to) };
    const hasComments = /[^\s,]/.test(gaps.before + gaps.after);
    this.splice(from, to, hasComments ? withoutComma(gaps.before) + withoutComma(gaps.after) : '');
    return hasComments ? { before: '', after: '' } : gaps;
  }

  private properties(object: Node | undefined, key: string): Node[] {
    return object?.type === 'object' ? (object.children ?? []).filter((one) => one.children?.[0]?.value === key) : [];
  }

  private spaceBefore(offset: number): string {
    const space = this.text.slice(this.text.slice(0, offset).trimEnd().length, offset);
    return space.includes('\n') ? this.lineEnd + this.indentAt(offset) : space;
  }

  private indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
  }

  /** A value that starts a line is laid out like the file; one that shares its line stays on it. */
  private render(value: unknown, lead: string): string {
    return lead.includes('\n')
      ? withShortListsJoined(JSON.stringify(value, null, this.indentUnit).replaceAll('\n', lead), this.layout)
      : JSON.stringify(value);
  }

  private splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text + this.text.slice(to);
    this.tree = parseTree(this.text, this.errors) as Node;
  }
}

/** Scans, because a comment may hold a comma too. */
function withoutComma(gap: string): string {
  const scanner = createScanner(gap);
  let kept = '';
  while (scanner.getPosition() < gap.length) {
    scanner.scan();
    const token = gap.slice(scanner.getTokenOffset(), scanner.getPosition());
    if (token !== ',') kept += token;
  }
  return kept;
}
