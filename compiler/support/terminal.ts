import { styleText } from 'node:util';
import type { Diagnostic } from '../model/diagnostic.ts';

type Style = Parameters<typeof styleText>[0];

/** Plain when stdout is not a terminal. */
export const paint = (style: Style, text: string): string => styleText(style, text);

/** Shows the control characters of others' text, so that it can neither steer the terminal nor forge a line. */
export const inert = (text: string): string =>
  text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** JSON leaves some control characters raw, and `inert` spells them as JSON does. */
export const printJson = (value: unknown): void =>
  console.log(JSON.stringify(value, null, 2).split('\n').map(inert).join('\n'));

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;

export function formatDiagnostic({ severity, code, message, fix, file, line, column, frame }: Diagnostic): string {
  const head = `${inert(file)}:${line}:${column}: ${paint(COLOURS[severity], `${severity}[${code}]`)}: ${inert(message)}`;
  return severity === 'note' ? head : `${head}\n${frame && `${frame.replace(/^/gm, '  ')}\n`}  fix: ${inert(fix)}\n`;
}

export function printDiagnostics(diagnostics: readonly Diagnostic[]): void {
  for (const diagnostic of diagnostics) console.error(formatDiagnostic(diagnostic));
}
