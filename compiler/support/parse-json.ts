import { readFileSync } from 'node:fs';
import { findNodeAtLocation, type Node, type ParseError, parse, parseTree, printParseErrorCode } from 'jsonc-parser';
import { type Diagnostic, diagnosticAt, type Problem, type Source } from '../model/diagnostic.ts';
import type { JsonObject, JsonPath } from '../model/values.ts';
import { objectAt } from './json.ts';
import { attempt } from './probe.ts';

export type ParsedJson = { value: unknown; tree: Node } | { error: Diagnostic };

/** Parses strict JSON, as the hosts do. `source.text` has no BOM. */
export function parseJson(source: Source): ParsedJson {
  const errors: ParseError[] = [];
  const tree = parseTree(source.text, errors, { disallowComments: true });
  const [first] = errors;
  if (tree && !first) return { value: JSON.parse(source.text), tree };
  const cause = first ? printParseErrorCode(first.error) : 'ValueExpected';
  const problem: Problem =
    cause === 'InvalidCommentToken'
      ? { code: 'json-comment', message: 'a comment makes the host ignore this whole file', fix: 'remove the comment' }
      : {
          code: 'json-syntax',
          message: `not valid JSON: ${cause.replace(/(?<=.)[A-Z]/g, ' $&').toLowerCase()}`,
          fix: 'correct the JSON here; look for a trailing comma or an unescaped quote',
        };
  return { error: diagnosticAt(source, first?.offset ?? 0, first?.length ?? 1, problem) };
}

/** Places a problem at a JSON path, or at the nearest ancestor that exists. */
export function diagnosticInJson(source: Source, tree: Node, path: JsonPath, problem: Problem): Diagnostic {
  const node = findNodeAtLocation(tree, path);
  if (!node) return diagnosticInJson(source, tree, path.slice(0, -1), problem);
  const { offset, length } = node.parent?.type === 'property' ? node.parent : node;
  return diagnosticAt(source, offset, length, problem);
}

/** The object in a file that another program keeps. Empty when the file is missing or damaged. */
export function readState(path: string): JsonObject {
  const errors: ParseError[] = [];
  const value = attempt(() => parse(new TextDecoder().decode(readFileSync(path)), errors));
  return errors.length === 0 ? objectAt(value) : {};
}
