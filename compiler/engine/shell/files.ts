import type { FileAccess, ShellCommand } from '../../model/subjects.ts';
import { withoutStars } from './glob.ts';
import { ALL_BELOW } from './lists.ts';
import { SEARCH_PROGRAMS } from './programs/searches.ts';
import type { Scope } from './scope.ts';
import { isAllUnknown } from './unknowns.ts';

const STREAM = /^(?:-?|\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+))$/;

/** Notes that `command` touches the file that `word` names. */
export function addFile(command: ShellCommand, word: string, file: Omit<FileAccess, 'path'>, scope: Scope): void {
  if (STREAM.test(word) || isAllUnknown(word)) return;
  const { unknowns, written } = scope.trace;
  const whole = word.endsWith(ALL_BELOW);
  const located = scope.locate(whole ? word.slice(0, 1 - ALL_BELOW.length) : word);
  const access: FileAccess = { access: file.access, path: unknowns.show(located) };
  if (file.removed) access.removed = true;
  if (file.recursive || whole) access.recursive = true;
  if (file.content && !isAllUnknown(file.content)) {
    const text = (written.get(located) ?? '') + file.content;
    scope.trace.spend('characters', file.content.length);
    access.content = unknowns.show(file.content);
    written.set(located, text);
  }
  command.files.push(access);
  const plain = access.path.includes('*') ? withoutStars(access.path) : access.path;
  if (plain !== access.path) command.files.push({ ...access, path: plain });
  const search = scope.trace.searches.get(word);
  // Searching through what `find` picks is everyday work, like any search of the repo.
  if (search && !SEARCH_PROGRAMS.split(' ').includes(command.program.toLowerCase())) {
    const paths = search();
    scope.trace.spend('words', paths.length);
    for (const path of paths) if (path !== access.path) command.files.push({ ...access, path });
  }
}

/** The text of a file, where the command line itself wrote it or it is stdin. */
export function knownText(word: string, stdin: string, scope: Scope): string | undefined {
  if (word === '-' || word === '/dev/stdin') return stdin;
  return scope.trace.written.get(word) ?? scope.writtenTo(scope.locate(word));
}
