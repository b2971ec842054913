import { addAccesses } from './accesses.ts';
import { type Arguments, hasFlag, isIdle, parseArguments, wordsFor } from './arguments.ts';
import { BEHAVIOURS } from './behaviours/index.ts';
import { runWrittenScript } from './behaviours/interpreters.ts';
import { type Invocation, record } from './invocation.ts';
import { baseName } from './locate.ts';
import type { Scope } from './scope.ts';
import { isAllUnknown } from './unknowns.ts';

const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;

const OWN_PATH = /^(?!(?:\/usr)?\/bin\/[^/]+$).*[/\\]/;
/** Like a variable, these can name a program for git to run, directly or through another repo's config. */
const GIT_SETTING = /^(?:-[cC]$|--config-env|--exec-path|--git-dir|--work-tree)/;

const programName = (word: string): string =>
  /[./\\]/.test(word) ? baseName(word).replace(/(?<=.)\.(?:exe|cmd|bat|com)$/i, '') : word;

/** A wrapper also shows the words of what it wraps, so that a rule can ask for `npx prisma migrate`. */
function listed(args: Arguments): Arguments {
  if (args.wrapped.length === 0) return args;
  const inner = parseArguments('', args.wrapped);
  return { ...args, operands: args.operands.concat(inner.operands), flags: args.flags.concat(inner.flags) };
}

const opensShell = (args: Arguments): boolean => args.program.shell === 'always' || hasFlag(args, args.program.shell);

function runWrapped({ command, args, stdin, scope }: Invocation): string | undefined {
  if (!(args.program.operands || args.program.options) || isIdle(args)) return undefined;
  const [lineOption] = wordsFor(args, 'code');
  const line =
    lineOption === undefined && args.program.operands !== 'code'
      ? undefined
      : [lineOption ?? '', ...args.wrapped].join(' ');
  if (line !== undefined) return scope.fork().interpret('bash', line, stdin, command);
  const start = args.wrapped.findIndex((word) => word !== '-' && !ASSIGNMENT.test(word));
  if (start < 0) return opensShell(args) ? scope.fork().interpret('bash', stdin, '', command) : undefined;
  const inner = start > 0 ? scope.fork() : scope;
  for (const word of args.wrapped.slice(0, start)) {
    const [, name = '', value = ''] = ASSIGNMENT.exec(word) ?? [];
    inner.set(name, [value]);
    scope.state.unlisted ??= `the variable ${name}`;
  }
  // A package runner takes `name@version`.
  const program = (args.wrapped[start] as string).replace(/(?<=\w)@[^/]*$/, '');
  return scope.state.nested(() => invoke([program, ...args.wrapped.slice(start + 1)], stdin, inner));
}

/** The program's name is unknown. If it is a command's output, that is run; if a variable, it may be empty, as `$SUDO` often is. */
function runUnknown(name: string, { command, argv, stdin, scope }: Invocation): void {
  const sources = scope.state.unknowns.sourcesOf(name);
  scope.state.spend('words', sources.length);
  for (const source of sources) (scope.executor ?? command).executesOutputOf.push(source);
  if (sources.length === 0 && argv[0] && !argv[0].startsWith('-')) scope.state.nested(() => invoke(argv, stdin, scope));
}

function inItsFolder(args: Arguments, scope: Scope): Scope {
  let inner = scope;
  for (const { role, word } of args.values) {
    if (role !== 'cwd') continue;
    if (inner === scope) inner = scope.fork();
    inner.changeFolder(word);
  }
  return inner;
}

const withoutVersion = (name: string): string => (name.startsWith('python') ? name.replace(/[\d.]+$/, '') : name);

/** `tar czf` is `tar -czf`. */
const withDash = (name: string, argv: string[]): string[] =>
  name.endsWith('tar') && /^[A-Za-z]+$/.test(argv[0] ?? '') ? [`-${argv[0]}`, ...argv.slice(1)] : argv;

/** Follows one program with its expanded words, and returns what it would print. */
export function invoke(words: string[], stdin: string, outer: Scope): string {
  const word = words[0] ?? '';
  const argv = words.slice(1);
  const program = programName(word);
  const name = withoutVersion(program.toLowerCase());
  const args = parseArguments(name, withDash(name, argv));
  const scope = inItsFolder(args, outer);
  const command = record(program, argv, listed(args), scope);
  const invocation: Invocation = { command, argv, args, stdin, scope, invoke };
  // A rule names a program by its base name, which any file can have.
  if (word !== program && OWN_PATH.test(word)) scope.state.unlisted ??= `the program ${word}`;
  if (name === 'git' && argv.slice(0, argv.indexOf(args.operands[0] ?? '')).some((one) => GIT_SETTING.test(one)))
    scope.state.unlisted ??= 'a setting for git';
  if (isAllUnknown(word)) runUnknown(word, invocation);
  addAccesses(invocation, args.program.operands === 'write' ? stdin : undefined);
  const behaviour = BEHAVIOURS.get(args.name) ?? runWrapped;
  const output =
    (word === program ? undefined : runWrittenScript(word, argv, invocation, scope.fork())) ?? behaviour(invocation);
  return output ?? `${scope.state.unknowns.outputOf(command, stdin)}\n`;
}
