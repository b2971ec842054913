import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import {
  type Argument,
  BUILTINS,
  type Command,
  INTERPRETER,
  isPath,
  pathOf,
  SHELL,
  scriptWord,
} from '../hosts/kit/command-line.ts';
import type { Start } from '../hosts/kit/start.ts';
import { errorWith, type Problem, warningWith } from '../model/diagnostic.ts';
import { shownPath } from '../support/paths.ts';
import { findProgram, isExecutable, isFile, isFolder, ON_WINDOWS } from '../support/probe.ts';
import { scriptText } from '../support/source.ts';

export const missingProgram = (name: string): Problem => ({
  code: 'missing-program',
  message: `${name} is not on PATH, so this hook cannot start`,
  fix: `install ${name}, and start the host from a shell that finds it`,
});

const withCrlf = (path: string): Problem => ({
  code: 'crlf-script',
  message: `${shownPath(path)} has Windows line ends, which the shell takes as part of each line`,
  fix: 'save it with LF, and keep it so with eol=lf in .gitattributes',
});

function directStartProblem(path: string): Problem | undefined {
  if (!isExecutable(path)) {
    const message = `${shownPath(path)} is not executable, so this hook cannot start`;
    return errorWith('not-executable', message, 'give it chmod +x, and commit that');
  }
  const [firstLine = ''] = scriptText(path).split('\n', 1);
  if (firstLine.startsWith('#!') && firstLine.endsWith('\r')) return withCrlf(path);
  const interpreter = /^#!\s*\/usr\/bin\/env (?:-S )?([\w.]+)(?:\s|$)/.exec(firstLine)?.[1];
  return interpreter && !findProgram(interpreter) ? missingProgram(interpreter) : undefined;
}

function scriptProblem(script: Argument, command: Command, { rootSpelling }: Start): Problem | undefined {
  if (script.unset) {
    const fix = `start the path at ${rootSpelling ?? "the repo's root"} instead`;
    const message = `${script.unset} is not set for this hook, so its script is not found`;
    return errorWith('unset-variable', message, fix);
  }
  if (script.splits) {
    const message = 'this path holds a blank, so the shell splits it and the script is not found';
    return errorWith('unquoted-path', message, 'put it in double quotes');
  }
  const path = pathOf(script) ?? '';
  if (!existsSync(path)) {
    const message = `there is no ${shownPath(path)}, so this hook cannot start`;
    return errorWith('missing-script', message, 'correct the path, or restore the file');
  }
  const [program] = command.argv;
  if (!ON_WINDOWS) {
    const problem = script === program ? directStartProblem(path) : undefined;
    if (problem) return problem;
    if (SHELL.test(basename(program?.value ?? '')) && scriptText(path).includes('\r\n')) return withCrlf(path);
  }
  if (!rootSpelling || isAbsolute(script.value) || command.hasMoved) return undefined;
  const message =
    "this relative path is not found when the agent works outside the repo's root, and the hook is then skipped";
  return warningWith('relative-script', message, `write "${rootSpelling}/${script.value.replace(/^\.\//, '')}"`);
}

/** Why a hook's command would not start. */
export function startProblem(start: Start, commands: Command[]): Problem | undefined {
  if (!isFolder(start.cwd)) {
    const message = `there is no folder ${shownPath(start.cwd)} to start this hook in`;
    return errorWith('missing-folder', message, 'correct cwd, or create the folder');
  }
  return commands.map((command) => commandProblem(start, command)).find(Boolean);
}

function commandProblem(start: Start, command: Command): Problem | undefined {
  const [first] = command.argv;
  if (!first?.value) return undefined;
  const program = first.value;
  const isBuiltin = typeof start.command === 'string' && BUILTINS.includes(program);
  const isFound = isPath(program)
    ? !INTERPRETER.test(basename(program)) || isFile(pathOf(first) ?? '')
    : findProgram(program);
  if (!isBuiltin && !isFound) return missingProgram(program);
  const script = scriptWord(command);
  return script && scriptProblem(script, command, start);
}
