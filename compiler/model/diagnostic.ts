/** A file's text together with the name to show for it. */
export interface Source {
  file: string;
  text: string;
}

export interface Diagnostic {
  /** A note says what the compiler did, and asks for nothing. */
  severity: 'error' | 'warning' | 'note';
  /** Stable and kebab-case. */
  code: string;
  message: string;
  fix: string;
  file: string;
  line: number;
  column: number;
  /** The offending line with a marker under it. */
  frame: string;
}

export type Problem = Pick<Diagnostic, 'code' | 'message' | 'fix'> & { severity?: Diagnostic['severity'] };

export const errorWith = (code: string, message: string, fix: string): Problem => ({ code, message, fix });

export const warningWith: typeof errorWith = (code, message, fix) => ({ severity: 'warning', code, message, fix });

const FRAME_WIDTH = 160;

const lineStarts = new WeakMap<Source, number[]>();

/** The number and start of an offset's line. A file is scanned once, however many problems it has. */
function lineAt(source: Source, offset: number): [line: number, start: number] {
  const starts = lineStarts.get(source) ?? [0, ...Array.from(source.text.matchAll(/\n/g), ({ index }) => index + 1)];
  lineStarts.set(source, starts);
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return [low + 1, starts[low] ?? 0];
}

/** Places a problem at a character offset of a file. */
export function diagnosticAt(source: Source, offset: number, length: number, problem: Problem): Diagnostic {
  const before = source.text.slice(0, offset);
  const [line, lineStart] = lineAt(source, before.length);
  const column = before.length - lineStart + 1;
  const shownFrom = Math.max(lineStart, before.length - FRAME_WIDTH / 2);
  const shown = (source.text.slice(shownFrom, shownFrom + FRAME_WIDTH).split(/\r?\n/)[0] ?? '').replace(
    /\p{Cc}/gu,
    ' ',
  );
  const indent = before.length - shownFrom;
  const marker = '^'.repeat(Math.max(1, Math.min(length, shown.length - indent)));
  const frame = `${line} | ${shown}\n${' '.repeat(String(line).length)} | ${' '.repeat(indent)}${marker}`;
  const { severity = 'error', code, message, fix } = problem;
  return { severity, code, message, fix, file: source.file, line, column, frame };
}

/** Where a line starts. The first is line 1. */
export const offsetOfLine = ({ text }: Source, line: number): number =>
  text.split('\n', line - 1).reduce((sum, { length }) => sum + length + 1, 0);

export const errorsAmong = (diagnostics: readonly Diagnostic[]): Diagnostic[] =>
  diagnostics.filter(({ severity }) => severity === 'error');

export const hasErrors = (diagnostics: readonly Diagnostic[]): boolean => errorsAmong(diagnostics).length > 0;

/** Stops a command for a cause that the user can fix. The CLI prints it without a stack trace and exits 1. */
export class Refusal extends Error {
  readonly diagnostics: readonly Diagnostic[];

  constructor(message: string, diagnostics: readonly Diagnostic[] = []) {
    super(message);
    this.diagnostics = diagnostics;
  }
}

/** By file and position, each once: a problem is often found on every host. */
export function inOrder(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const distinct = new Map(diagnostics.map((one) => [`${one.file}:${one.line}:${one.column}:${one.message}`, one]));
  return [...distinct.values()].sort(
    (a, b) => Number(a.file > b.file) - Number(a.file < b.file) || a.line - b.line || a.column - b.column,
  );
}
