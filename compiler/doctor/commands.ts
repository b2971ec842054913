import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, isAbsolute, resolve } from 'node:path';
import type { Problem } from '../diagnostics/diagnostic.ts';
import { MAX_SOURCE_BYTES } from '../load/source.ts';
import { shownPath } from '../support/paths.ts';
import { findProgram, isExecutable, isFile, isFolder, ON_WINDOWS } from '../support/probe.ts';
import type { Argument, FirstCommand } from './command-line.ts';
import type { Start } from './host-doctor.ts';

const BUILTINS =
  `: . [ alias bg break builtin command continue declare echo eval exit export false hash kill let local printf pwd
  read readonly return set shift source test trap true type ulimit umask unset wait`.split(/\s+/);
const INTERPRETER =
  /^(?:node|bun|deno|tsx|ts-node|python[\d.]*|uv|ruby|perl|php|(?:ba|z|da)?sh|pwsh|powershell)(?:\.exe|@.+)?$/;
/** Programs that start the interpreter which follows them. */
const RUNNER = /^(?:npx|npm|pnpx|pnpm|yarn|bunx|uvx|poetry|pipenv|bundle|mise|env|timeout|nice|nohup)$/;
const SCRIPT_NAME = /^[^-].*\.(?:[cm]?[jt]s|py|rb|pl|php|(?:ba|z)?sh|ps1)$/;
const INLINE_CODE = /^-(?:[a-z]?[cemp]|-eval|-print|command)$/i;

const isPath = (word: string): boolean => /[/\\]/.test(word);

/** The word that names a hook's own script: the program itself, or what an interpreter is given. */
export function scriptWord({ argv }: FirstCommand): Argument | undefined {
  const isRunner = RUNNER.test(basename(argv[0]?.value ?? ''));
  const at = isRunner ? argv.findIndex(({ value }) => INTERPRETER.test(basename(value))) : 0;
  const [program, ...args] = argv.slice(Math.max(0, at));
  if (!program) return undefined;
  if (!INTERPRETER.test(basename(program.value))) return isPath(program.value) ? program : undefined;
  const found = args.find(({ value }) => INLINE_CODE.test(value) || SCRIPT_NAME.test(value));
  return found && SCRIPT_NAME.test(found.value) ? found : undefined;
}

/** Empty for a file that is missing, unreadable or too large to be a script. */
export function scriptText(path: string): string {
  try {
    return isFile(path) && statSync(path).size <= MAX_SOURCE_BYTES ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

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
    return {
      code: 'not-executable',
      message: `${shownPath(path)} is not executable, so this hook cannot start`,
      fix: 'give it chmod +x, and commit that',
    };
  }
  const [firstLine = ''] = scriptText(path).split('\n', 1);
  if (firstLine.startsWith('#!') && firstLine.endsWith('\r')) return withCrlf(path);
  const interpreter = /^#!\s*\/usr\/bin\/env (?:-S )?([\w.]+)(?:\s|$)/.exec(firstLine)?.[1];
  return interpreter && !findProgram(interpreter) ? missingProgram(interpreter) : undefined;
}

function scriptProblem(script: Argument, command: FirstCommand, { rootSpelling }: Start): Problem | undefined {
  if (script.unset) {
    const fix = `start the path at ${rootSpelling ?? "the repo's root"} instead`;
    return {
      code: 'unset-variable',
      message: `${script.unset} is not set for this hook, so its script is not found`,
      fix,
    };
  }
  if (script.splits) {
    return {
      code: 'unquoted-path',
      message: 'this path holds a blank, so the shell splits it and the script is not found',
      fix: 'put it in double quotes',
    };
  }
  const path = resolve(command.cwd, script.value);
  if (!existsSync(path)) {
    return {
      code: 'missing-script',
      message: `there is no ${shownPath(path)}, so this hook cannot start`,
      fix: 'correct the path, or restore the file',
    };
  }
  const [program] = command.argv;
  if (!ON_WINDOWS) {
    const problem = script === program ? directStartProblem(path) : undefined;
    if (problem) return problem;
    if (/^(?:ba|z|da)?sh$/.test(basename(program?.value ?? '')) && scriptText(path).includes('\r\n'))
      return withCrlf(path);
  }
  if (!rootSpelling || isAbsolute(script.value) || command.hasMoved) return undefined;
  const message =
    "this relative path is not found when the agent works outside the repo's root, and the hook is then skipped";
  return {
    severity: 'warning',
    code: 'relative-script',
    message,
    fix: `write "${rootSpelling}/${script.value.replace(/^\.\//, '')}"`,
  };
}

/** Why a hook's command would not start. */
export function startProblem(start: Start, commands: FirstCommand[]): Problem | undefined {
  if (!isFolder(start.cwd)) {
    return {
      code: 'missing-folder',
      message: `there is no folder ${shownPath(start.cwd)} to start this hook in`,
      fix: 'correct cwd, or create the folder',
    };
  }
  return commands.map((command) => commandProblem(start, command)).find(Boolean);
}

function commandProblem(start: Start, command: FirstCommand): Problem | undefined {
  const program = command.argv[0]?.value;
  if (!program) return undefined;
  const isBuiltin = typeof start.command === 'string' && BUILTINS.includes(program);
  const isFound = isPath(program)
    ? !INTERPRETER.test(basename(program)) || isFile(resolve(command.cwd, program))
    : findProgram(program);
  if (!isBuiltin && !isFound) return missingProgram(program);
  const script = scriptWord(command);
  return script && scriptProblem(script, command, start);
}
