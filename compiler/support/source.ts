import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { type Diagnostic, diagnosticAt, type Problem, type Source } from '../model/diagnostic.ts';
import { shownPath } from './paths.ts';
import { attempt, isFile } from './probe.ts';

export const MAX_SOURCE_BYTES = 1024 * 1024;

export const sourceOf = (path: string, text: string): Source => ({
  file: shownPath(path),
  text: text.replace(/\r\n?/g, '\n'),
});

/** Reads a file that a person wrote. A BOM and line ends make no difference. */
export function readSource(path: string): Source | { error: Diagnostic } {
  if (statSync(path).size > MAX_SOURCE_BYTES) {
    const problem = {
      code: 'file-too-large',
      message: 'this file is larger than 1 MB',
      fix: 'split it into several hooks',
    };
    return { error: diagnosticAt(sourceOf(path, ''), 0, 1, problem) };
  }
  const bytes = readFileSync(path);
  const source = sourceOf(path, new TextDecoder().decode(bytes));
  if (isUtf8(bytes) && !bytes.includes(0)) return source;
  const problem = { code: 'not-utf8', message: 'the encoding of this file is not UTF-8', fix: 'save it as UTF-8' };
  return { error: diagnosticAt(source, Math.max(0, source.text.indexOf('\ufffd')), 1, problem) };
}

/** Empty for a file that is missing, unreadable or too large to be a script. */
export const scriptText = (path: string): string =>
  attempt(() => (isFile(path) && statSync(path).size <= MAX_SOURCE_BYTES ? readFileSync(path, 'utf8') : '')) ?? '';

/** A finding about a file as a whole. */
export const aboutFile = (path: string, problem: Problem): Diagnostic => ({
  ...diagnosticAt(sourceOf(path, ''), 0, 1, problem),
  frame: '',
});
