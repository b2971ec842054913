import type { FileAccess } from '../model/subjects.ts';
import { addedLines, addedPositions, linesOf, replaceLines } from './edits.ts';
import { resolvePath } from './paths.ts';

/** The tool trims each header line, so a padded one counts. Looking for the stars first is quicker. */
const HEADER = /\*\*\* (?<=\n[^\S\n]*\*\*\* )(Add File|Update File|Delete File|Move to):[^\S\n]*(\S[^\n]*)/;

/** The lines with this sign. `diff` starts with a newline. Whole-text replacements are far quicker than a loop. */
function linesWith(sign: '+' | '-', diff: string): string {
  const lines = diff.replace(sign === '+' ? /\n(?!\+)[^\n]*/g : /\n(?!-)[^\n]*/g, '');
  return lines && `${lines.slice(2).replaceAll(`\n${sign}`, '\n')}\n`.replaceAll('\r\n', '\n');
}

/** The text that the hunks of one file add. */
export const addedByHunks = (hunks: string): string =>
  addedLines(hunks.includes('\n-') ? linesWith('-', hunks) : '', linesWith('+', hunks));

/** A patch of one file, with `text` in place of what it adds. Undefined where that is ambiguous. */
export function withAddedText(patch: string, text: string): string | undefined {
  const lines = linesOf(patch);
  const signed = (sign: string): number[] => lines.flatMap((line, position) => (line[0] === sign ? position : []));
  const unsigned = (position: number): string => lines[position]?.slice(1) ?? '';
  const plus = signed('+');
  const positions = addedPositions(signed('-').map(unsigned), plus.map(unsigned)).map((index) => plus[index] ?? 0);
  return replaceLines(lines, positions, text, '+');
}

/** The files that an apply_patch text changes, each with the text added to it. A move gives both of its paths. */
export function patchFiles(patch: string, cwd: string): FileAccess[] {
  const files: FileAccess[] = [];
  const parts = `\n${patch}`.split(HEADER);
  for (let at = 1; at < parts.length; at += 3) {
    const [action, name = '', lines = ''] = parts.slice(at, at + 3);
    const previous = files.at(-1);
    if (action === 'Move to' && previous) previous.removed = true;
    const file: FileAccess = { access: 'write', path: resolvePath(cwd, name.trim()) };
    const content = addedByHunks(lines);
    if (action === 'Delete File') file.removed = true;
    else if (content) file.content = content;
    if (action === 'Add File') file.whole = true;
    files.push(file);
  }
  return files;
}
