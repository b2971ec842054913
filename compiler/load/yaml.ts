import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  visit,
  type YAMLError,
} from 'yaml';
import { type Diagnostic, diagnosticAt, type Problem, type Source } from '../diagnostics/diagnostic.ts';
import type { JsonPath } from '../hosts/config-format.ts';
import { messageOf } from '../runtime/values.ts';

/** How often one anchor may be expanded, counting aliases inside aliases. */
export const MAX_ALIASES = 1000;

const QUOTE_IT =
  "if this is text, put it in single quotes: YAML gives a meaning to a leading * ! & { [ @ ` and to ': '";

function syntaxProblem({ code, message }: YAMLError, text: string): Problem {
  const fixes: Partial<Record<YAMLError['code'], string>> = {
    TAB_AS_INDENT: 'indent with spaces',
    DUPLICATE_KEY: 'keep one of the two keys, or join their values in a list',
    BAD_DQ_ESCAPE: 'use single quotes, in which a backslash is plain text',
    MULTIPLE_DOCS: 'remove this --- line: a file holds one document',
    BAD_INDENT: 'line this up with the lines that it belongs with, and close each bracket',
  };
  if (/^<{7} /m.test(text))
    return { code: 'merge-conflict', message: 'this file has a merge conflict', fix: 'resolve it' };
  const cause = code === 'MULTIPLE_DOCS' ? 'a second document' : message;
  return { code: 'yaml-syntax', message: `not valid YAML: ${cause}`, fix: fixes[code] ?? QUOTE_IT };
}

/** A parsed YAML file that can say where each of its values stands. */
export class YamlFile {
  readonly source: Source;
  readonly diagnostics: Diagnostic[];
  /** Undefined after a syntax error. */
  readonly value: unknown;
  private readonly document: Document;

  constructor(source: Source) {
    this.source = source;
    this.document = parseDocument(source.text, { merge: true, prettyErrors: false, logLevel: 'error' });
    // An unquoted `!glob` is a mere warning to the parser, which would drop the text.
    const errors = [...this.document.errors, ...this.document.warnings];
    const found = errors.map((error) =>
      diagnosticAt(source, error.pos[0], error.pos[1] - error.pos[0], syntaxProblem(error, source.text)),
    );
    const all = [...found, ...(source.text.includes('*') ? this.strayAliases() : [])];
    this.diagnostics = all.filter(
      ({ line }, index) => index < 10 && all.findIndex((one) => one.line === line) === index,
    );
    try {
      this.value = all.length > 0 ? undefined : (this.document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {});
      // An alias inside its own anchor would send every later walk round in circles.
      if (source.text.includes('&')) JSON.stringify(this.value);
    } catch (error) {
      this.value = undefined;
      const message = `aliases or nesting go too far: ${messageOf(error).split('\n')[0]}`;
      this.diagnostics.push(this.at([], { code: 'yaml-too-complex', message, fix: 'write the values out' }));
    }
  }

  /** Places a problem at a value, or at its key. A path that runs out stops at the last thing it found. */
  at(path: JsonPath, problem: Problem, part: 'key' | 'value' = 'value'): Diagnostic {
    const { key, value } = this.find(path);
    const node = part === 'key' || !isScalar(value) || value.source === '' ? (key ?? value) : value;
    const [start = 0, end = 0] = node?.range ?? [];
    return diagnosticAt(this.source, start, end - start, problem);
  }

  /** A scalar as it was typed, so that `0755` or `true` can be text. */
  typedAt(path: JsonPath): string | undefined {
    const { value } = this.find(path);
    return isScalar(value) ? value.source : undefined;
  }

  private find(path: JsonPath): { key?: Node; value?: Node } {
    let found: { key?: Node; value?: Node } = { value: this.document.contents ?? undefined };
    for (const step of path) {
      const parent = isAlias(found.value) ? found.value.resolve(this.document) : found.value;
      const item = isSeq(parent) ? parent.items[Number(step)] : undefined;
      const pair = isMap(parent)
        ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === step)
        : undefined;
      if (isNode(item)) found = { value: item };
      else if (pair) found = { key: pair.key as Node, value: (pair.value as Node | null) ?? undefined };
      // An index is skipped where one value stands for a list.
      else if (typeof step !== 'number') break;
    }
    return found;
  }

  private strayAliases(): Diagnostic[] {
    const anchors = new Set<string | undefined>();
    const found: Diagnostic[] = [];
    visit(this.document, {
      Node: (_, node) => {
        if (!isAlias(node)) anchors.add(node.anchor);
        else if (!anchors.has(node.source)) {
          const problem = { code: 'yaml-syntax', message: `YAML reads *${node.source} as an alias`, fix: QUOTE_IT };
          found.push(diagnosticAt(this.source, node.range?.[0] ?? 0, node.source.length + 1, problem));
        }
      },
    });
    return found;
  }
}
