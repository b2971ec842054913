import { readFileSync } from 'node:fs';
import { attempt, statsOf } from './probe.ts';

const MAX_COMPARED_BYTES = 8 * 1024 * 1024;

/** A file's text, to compare an edit with. Undefined for a large file, or for anything that is no readable file. */
export function currentText(path: string): string | undefined {
  const stats = statsOf(path);
  return stats?.isFile() && stats.size <= MAX_COMPARED_BYTES ? attempt(() => readFileSync(path, 'utf8')) : undefined;
}

/** Each keeps its line end. */
export const linesOf = (text: string): string[] => (text ? text.split(/(?<=\n)/) : []);

const withoutEnd = (line: string): string => line.replace(/\r?\n$/, '');

/** The positions of the lines of `after` that `before` does not have, or has fewer times. */
export function addedPositions(before: string[], after: string[]): number[] {
  const left = new Map<string, number>();
  for (const line of before.map(withoutEnd)) left.set(line, (left.get(line) ?? 0) + 1);
  return after.map(withoutEnd).flatMap((line, position) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count > 0 ? [] : position;
  });
}

/** What an edit adds. A line that stays or only moves is no part of it. */
export function addedLines(before: string, after: string): string {
  if (!before) return after;
  const lines = linesOf(after);
  return addedPositions(linesOf(before), lines)
    .map((position) => lines[position])
    .join('');
}

/**
 * `lines` with `text` in place of those at `positions`. Undefined where that is ambiguous: they are not one run,
 * and `text` has another number of lines.
 */
export function replaceLines(lines: string[], positions: number[], text: string, prefix = ''): string | undefined {
  const given = linesOf(text);
  const [first = 0, last = -1] = [positions[0], positions.at(-1)];
  const inPlaceOf = (position: number, line: string): string =>
    prefix + (lines[position]?.endsWith('\n') && !line.endsWith('\n') ? `${line}\n` : line);
  const result = [...lines];
  if (given.length === positions.length) {
    for (const [index, position] of positions.entries()) result[position] = inPlaceOf(position, given[index] ?? '');
    return result.join('');
  }
  if (positions.length === 0 || last - first >= positions.length) return undefined;
  return [...lines.slice(0, first), ...given.map((line) => inPlaceOf(last, line)), ...lines.slice(last + 1)].join('');
}
