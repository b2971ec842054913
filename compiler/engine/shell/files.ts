import type { FileAccess } from '../../model/subjects.ts';
import { withoutStars } from './glob.ts';
import { type Invocation, recordBare } from './invocation.ts';
import { ALL_BELOW } from './lists.ts';
import { SEARCH_PROGRAMS } from './programs/files.ts';
import type { Scope } from './scope.ts';
import { isAllUnknown } from './unknowns.ts';

const STREAM = /^(?:-?|\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+))$/;

/** Notes that `command` touches the file that `word` names. */
export function addFile(
  { command, scope }: Pick<Invocation, 'command' | 'scope'>,
  word: string,
  file: Omit<FileAccess, 'path'>,
): void {
  if (STREAM.test(word) || isAllUnknown(word)) return;
  const { unknowns, written } = scope.state;
  const whole = word.endsWith(ALL_BELOW);
  const located = scope.locate(whole ? word.slice(0, 1 - ALL_BELOW.length) : word);
  const access: FileAccess = { access: file.access, path: unknowns.show(located) };
  if (file.removed) access.removed = true;
  if (file.recursive || whole) access.recursive = true;
  if (file.content && !isAllUnknown(file.content)) {
    const text = (written.get(located) ?? '') + file.content;
    scope.state.spend('characters', file.content.length);
    access.content = unknowns.show(file.content);
    written.set(located, text);
  }
  command.files.push(access);
  const plain = access.path.includes('*') ? withoutStars(access.path) : access.path;
  if (plain !== access.path) command.files.push({ ...access, path: plain });
  const search = scope.state.searches.get(word);
  // Searching through what `find` picks is everyday work, like any search of the repo.
  if (search && !SEARCH_PROGRAMS.split(' ').includes(command.program.toLowerCase())) {
    const paths = search();
    scope.state.spend('words', paths.length);
    for (const path of paths) if (path !== access.path) command.files.push({ ...access, path });
  }
}

/** The text of a file, where the command line itself wrote it or it is stdin. */
export function knownText(word: string, stdin: string, scope: Scope): string | undefined {
  if (word === '-' || word === '/dev/stdin') return stdin;
  return scope.state.written.get(word) ?? scope.writtenTo(scope.locate(word));
}

/** Notes the file of a redirection, for the first command recorded since `first`, or else for one without a program. */
export function addRedirected(first: number, word: string, file: Omit<FileAccess, 'path'>, scope: Scope): void {
  addFile({ command: scope.state.commands[first] ?? recordBare(scope), scope }, word, file);
}
