import type { ShellCommand } from '../../model/subjects.ts';
import { type Arguments, parseArguments } from './arguments.ts';
import { baseName } from './locate.ts';
import type { Scope } from './scope.ts';
import { hasUnknown, isAllUnknown } from './unknowns.ts';

/** One command being followed. Its words still hold the stand-ins for unknown text. */
export interface Invocation {
  command: ShellCommand;
  argv: string[];
  args: Arguments;
  stdin: string;
  scope: Scope;
  /** Follows another command, and returns what it would print. */
  invoke(words: string[], stdin: string, scope: Scope): string;
}

/** What a program does beyond its table entry. Returns its output where that can be known. */
export type Behaviour = (invocation: Invocation) => string | undefined;

type Listed = Pick<Arguments, 'operands' | 'doubtfulOperands' | 'flags'>;

/** Adds a command to the analysis. Its lists are copied to their exact size, since thousands may be kept. */
export function record(
  program: string,
  argv: string[],
  { operands, doubtfulOperands, flags }: Listed,
  scope: Scope,
): ShellCommand {
  const { state } = scope;
  state.spend('commands', 1);
  state.spend('words', argv.length);
  const { unknowns } = state;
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
  state.commands.push(command);
  scope.stage?.push(command);
  return command;
}

/** A script that an interpreter is given is a program too: `bash deploy.sh` runs `deploy.sh`. */
export function recordScript(file: string, argv: string[], scope: Scope): void {
  if (file !== '-' && !file.startsWith('/dev/') && !isAllUnknown(file))
    record(baseName(file), argv, parseArguments('', argv), scope);
}

/** Carries the files of a redirection that belongs to no single program. */
export const recordBare = (scope: Scope): ShellCommand =>
  record('', [], { operands: [], doubtfulOperands: 0, flags: [] }, scope);
