import { type Document, isAlias, isMap, isNode, isScalar, isSeq, parseDocument, visit, type YAMLError } from 'yaml';
import { type Diagnostic, diagnosticAt, type Problem, type Source } from '../../model/diagnostic.ts';
import { messageOf } from '../../model/values.ts';

type Span = [start: number, end: number];

/** Where a value, and each value inside it, stands in the text. */
export interface Outline {
  span?: Span;
  key?: Span;
  /** A scalar as it was typed. */
  typed?: string;
  inner?: Record<string, Outline>;
}

/** Plain data, so that the package can carry it ready made. */
export interface ParsedYaml {
  /** Undefined after an error. */
  value: unknown;
  outline: Outline;
  diagnostics: Diagnostic[];
}

/** How often one anchor may be expanded, counting aliases inside aliases. */
const MAX_ALIASES = 1000;
/** Later ones mostly follow from these. */
const MAX_SYNTAX_ERRORS = 10;

const QUOTE_IT =
  "if this is text, put it in single quotes: YAML gives a meaning to a leading * ! & { [ @ ` and to ': '";

/** Causes that the parser's own message would not name. */
const TELLTALES: [RegExp, Problem][] = [
  [/^<{7} /m, { code: 'merge-conflict', message: 'this file has a merge conflict', fix: 'resolve it' }],
  [/^```/m, { code: 'yaml-syntax', message: 'this file has a Markdown code fence', fix: 'remove the ``` lines' }],
  [
    /^[ -]*(?:\w+:)?\u00a0/m,
    {
      code: 'yaml-syntax',
      message: 'this file has no-break spaces, as text from a web page does',
      fix: 'type plain spaces in their place',
    },
  ],
];

function syntaxProblem({ code, message }: YAMLError, text: string): Problem {
  const fixes: Partial<Record<YAMLError['code'], string>> = {
    TAB_AS_INDENT: 'indent with spaces',
    DUPLICATE_KEY: 'keep one of the two keys, or join their values in a list',
    BAD_DQ_ESCAPE: 'use single quotes, in which a backslash is plain text',
    MULTIPLE_DOCS: 'remove this --- line: a file holds one document',
    BAD_INDENT: 'line this up with the lines that it belongs with, and close each bracket',
  };
  const [, telltale] = TELLTALES.find(([sign]) => sign.test(text)) ?? [];
  if (telltale) return telltale;
  const cause = code === 'MULTIPLE_DOCS' ? 'a second document' : message;
  return { code: 'yaml-syntax', message: `not valid YAML: ${cause}`, fix: fixes[code] ?? QUOTE_IT };
}

function strayAliases(document: Document, source: Source): Diagnostic[] {
  const anchors = new Set<string | undefined>();
  const found: Diagnostic[] = [];
  visit(document, {
    Node: (_, node) => {
      if (!isAlias(node)) anchors.add(node.anchor);
      else if (!anchors.has(node.source)) {
        const problem = { code: 'yaml-syntax', message: `YAML reads *${node.source} as an alias`, fix: QUOTE_IT };
        found.push(diagnosticAt(source, node.range?.[0] ?? 0, node.source.length + 1, problem));
      }
    },
  });
  return found;
}

const spanOf = (node: unknown): Span | undefined =>
  isNode(node) && node.range ? [node.range[0], node.range[1]] : undefined;

function outlineOf(node: unknown, key?: unknown): Outline {
  const place = { span: spanOf(node), key: spanOf(key) };
  if (isSeq(node))
    return { ...place, inner: Object.fromEntries(node.items.map((item, index) => [index, outlineOf(item)])) };
  if (!isMap(node)) return { ...place, typed: isScalar(node) ? node.source : undefined };
  const entries = node.items.flatMap(({ key, value }) =>
    isScalar(key) ? [[String(key.value), outlineOf(value, key)]] : [],
  );
  return { ...place, inner: Object.fromEntries(entries) };
}

export function parseYaml(source: Source): ParsedYaml {
  const { text } = source;
  const document = parseDocument(text, { merge: true, prettyErrors: false, logLevel: 'error' });
  // An unquoted `!glob` is a mere warning to the parser, which would drop the text.
  const errors = [...document.errors, ...document.warnings].slice(0, MAX_SYNTAX_ERRORS);
  const found = errors.map((error) =>
    diagnosticAt(source, error.pos[0], error.pos[1] - error.pos[0], syntaxProblem(error, text)),
  );
  const failed = (diagnostics: Diagnostic[]): ParsedYaml => ({ value: undefined, outline: {}, diagnostics });
  try {
    if (text.includes('*')) found.push(...strayAliases(document, source).slice(0, MAX_SYNTAX_ERRORS));
    if (found.length > 0)
      return failed(found.filter(({ line }, index) => found.findIndex((one) => one.line === line) === index));
    const value: unknown = document.toJS({ maxAliasCount: MAX_ALIASES }) ?? {};
    // An alias inside its own anchor would send every later walk round in circles.
    if (text.includes('&')) JSON.stringify(value);
    return { value, outline: outlineOf(document.contents), diagnostics: [] };
  } catch (error) {
    const message = `aliases or nesting go too far: ${messageOf(error).split('\n')[0]}`;
    return failed([diagnosticAt(source, 0, 1, { code: 'yaml-too-complex', message, fix: 'write the values out' })]);
  }
}
