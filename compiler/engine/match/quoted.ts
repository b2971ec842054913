import { statSync } from 'node:fs';
import type { AnyEvent } from '../../model/codec.ts';
import type { ShellCommand, Subject } from '../../model/subjects.ts';
import { stringOr, valueAt } from '../../model/values.ts';
import { resolvePath } from '../../support/paths.ts';
import { SEARCH_PROGRAMS } from '../shell/programs/files.ts';

const MAX_NAME_LENGTH = 500;

/** A search of files, as opposed to a filter in a pipe. */
function isSearch({ program, operands, files }: ShellCommand): boolean {
  if (program === 'git') return operands[0] === 'grep';
  return SEARCH_PROGRAMS.split(' ').includes(program.toLowerCase()) && (files.length > 0 || operands.length > 1);
}

/** What could be a file's name: a line's start before `:`, or `-` in a context line, or a heading above its lines. */
function possibleNames(output: string, hasHeadings: boolean): Set<string> {
  const names = new Set<string>();
  const lines = output.split(/\r?\n/);
  for (const [number, whole] of lines.entries()) {
    const line = whole.slice(0, MAX_NAME_LENGTH);
    if (hasHeadings || /^\d+[:-]/.test(lines[number + 1] ?? '')) names.add(line);
    for (const { 0: mark, index } of line.matchAll(/-|(?<!^[A-Za-z](?=:[\\/])):/g)) {
      names.add(line.slice(0, index));
      if (mark === ':') break;
    }
  }
  return names;
}

function isFile(path: string): boolean {
  try {
    return Boolean(statSync(path, { throwIfNoEntry: false })?.isFile());
  } catch {
    return false;
  }
}

/** A search reads a whole tree, and only its output tells which files the agent got to see. */
export function quotedFiles(event: AnyEvent, commands: ShellCommand[]): Subject[] {
  const { tool, cwd } = event;
  const searches = commands.filter(isSearch);
  const places = new Map<string, Subject>(searches.map((command) => [command.cwd ?? cwd, { command }]));
  if (tool?.kind === 'search')
    for (const folder of [cwd, ...tool.files.map(({ path }) => path)]) places.set(folder, {});
  if (places.size === 0) return [];
  const hasHeadings = searches.some(({ flags }) => flags.includes('--heading') || flags.includes('--pretty'));
  return [...possibleNames(stringOr(valueAt(event, 'output')), hasHeadings)].flatMap((quotedAs) =>
    [...places].flatMap(([folder, subject]): Subject[] => {
      // biome-ignore lint/suspicious/noControlCharactersInRegex: colours begin with the escape character
      const path = resolvePath(folder, quotedAs.replace(/\x1b\[[\d;]*[mK]/g, ''));
      return isFile(path) ? [{ ...subject, file: { access: 'read', path, quotedAs } }] : [];
    }),
  );
}
