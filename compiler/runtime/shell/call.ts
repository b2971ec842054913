import type { FileAccess, ShellCommand } from '../../sdk/subjects.ts';
import type { Arguments } from './arguments.ts';
import { withoutStars } from './glob.ts';
import type { Scope } from './scope.ts';
import { hasUnknown, isAllUnknown } from './unknowns.ts';

/** One command being followed. Its words still hold the stand-ins for unknown text. */
export interface Call {
  command: ShellCommand;
  argv: string[];
  args: Arguments;
  stdin: string;
  scope: Scope;
  /** Follows another command, and returns what it would print. */
  invoke(words: string[], stdin: string, scope: Scope): string;
}

/** What a program does beyond its table entry. Returns its output where that can be known. */
export type Behaviour = (call: Call) => string | undefined;

/** Ends a word that stands for everything in a folder at any depth, as `find` reports it. */
export const ALL_BELOW = '/**';

/** Stands for the entries of a folder that some test picks. */
export const SOME = '{}';

/** Where a list is filtered: what stands for a whole folder then stands for some of it. */
export const someOf = (word: string): string => word.replace(/(?<=^|\/)(?:\*\*?|\.\*)$/, SOME);

const STREAM = /^(?:-?|\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+))$/;

type Listed = Pick<Arguments, 'operands' | 'doubtfulOperands' | 'flags'>;

/** Adds a command to the analysis. Its lists are copied to their exact size, since thousands may be kept. */
export function record(
  program: string,
  argv: string[],
  { operands, doubtfulOperands, flags }: Listed,
  scope: Scope,
): ShellCommand {
  const { trace } = scope;
  trace.spend('commands', 1);
  trace.spend('words', argv.length);
  const { unknowns } = trace;
  const revealed = !hasUnknown(argv.join('')) && !hasUnknown(operands.join(''));
  const paths = operands.map((operand) => operand && scope.locate(operand));
  const placed = !hasUnknown(scope.cwd);
  const command: ShellCommand = {
    shell: scope.language === 'bash' ? 'bash' : 'powershell',
    program: unknowns.show(program),
    argv: revealed ? argv : unknowns.showAll(argv),
    operands: revealed ? operands.slice() : unknowns.showAll(operands),
    doubtfulOperands,
    flags: revealed ? flags.slice() : unknowns.showAll(flags),
    paths: revealed && placed && !paths.includes('') ? paths : paths.filter((path) => path && !hasUnknown(path)),
    globs: scope.globs,
    cwd: placed ? scope.cwd : undefined,
    files: [],
    pipedFrom: [],
    pipedTo: [],
    executesOutputOf: [],
  };
  trace.commands.push(command);
  scope.stage?.push(command);
  return command;
}

/** Carries the files of a redirection that belongs to no single program. */
export const recordBare = (scope: Scope): ShellCommand =>
  record('', [], { operands: [], doubtfulOperands: 0, flags: [] }, scope);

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
}

/** The text of a file, where the command line itself wrote it or it is stdin. */
export function knownText(word: string, stdin: string, scope: Scope): string | undefined {
  if (word === '-' || word === '/dev/stdin') return stdin;
  return scope.trace.written.get(word) ?? scope.writtenTo(scope.locate(word));
}

export const linesOf = (text: string): string[] => text.split(/[\n\0]/).filter(Boolean);
export const asLines = (words: string[]): string => words.map((word) => `${word}\n`).join('');
