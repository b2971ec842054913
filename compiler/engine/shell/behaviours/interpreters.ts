import { hasFlag, optionValue, ownOperands, parseArguments } from '../arguments.ts';
import { addFile, knownText } from '../files.ts';
import { type Behaviour, type Invocation, recordScript } from '../invocation.ts';
import { POSIX_SHELLS } from '../programs/wrappers.ts';
import type { Scope } from '../scope.ts';

const OTHER_LANGUAGE = /^#!(?!.*sh\b)/;

/** Follows a script whose text the command line shows, because it writes the file or feeds it in. */
export function runWrittenScript(
  word: string,
  args: string[],
  invocation: Invocation,
  scope: Scope,
): string | undefined {
  const code = knownText(word, invocation.stdin, scope);
  if (code === undefined || OTHER_LANGUAGE.test(code)) return undefined;
  // A script that starts itself is followed once.
  const path = scope.locate(word);
  const wasWritten = scope.state.written.delete(path);
  if (args.length > 0) scope.args = args;
  const output = scope.interpret(/\.ps1$/i.test(word) ? 'powershell' : 'bash', code, '', invocation.command);
  if (wasWritten) scope.state.written.set(path, code);
  return output;
}

function runFile([file = '-', ...args]: string[], invocation: Invocation, scope: Scope): string | undefined {
  addFile({ command: invocation.command, scope }, file, { access: 'read' });
  recordScript(file, args, scope);
  return runWrittenScript(file, args, invocation, scope);
}

const posixShell: Behaviour = (invocation) => {
  const { command, argv, stdin } = invocation;
  // A plus switches an option off, as in `bash +o history`.
  const args = parseArguments(
    'sh',
    argv.map((word) => word.replace(/^\+(?=[exuvoO]+$)/, '-')),
  );
  if (hasFlag(args, '-n --version --help')) return undefined;
  const scope = invocation.scope.fork();
  scope.args = undefined;
  if (!hasFlag(args, '-c'))
    return runFile(hasFlag(args, '-s') ? ['-', ...args.wrapped] : args.wrapped, invocation, scope);
  const [code = '', zero = command.program, ...rest] = args.wrapped;
  scope.set('0', [zero]);
  scope.args = rest;
  return scope.interpret('bash', code, stdin, command);
};

const POWERSHELL_VALUE_OPTION = /^-(?:ex|ep|w|inp|if|o|conf|set|v)/i;

const powerShell: Behaviour = (invocation) => {
  const { command, argv, stdin } = invocation;
  const scope = invocation.scope.fork();
  const run = (code: string): string => scope.interpret('powershell', code === '-' ? stdin : code, '', command);
  for (let index = 0; index < argv.length; index++) {
    const word = (argv[index] as string).toLowerCase().replace(/^(?:--|\/(?=\w+$))/, '-');
    const next = argv[index + 1] ?? '';
    const abbreviates = (option: string): boolean => word.length > 1 && option.startsWith(word);
    if (!word.startsWith('-') || word === '-') return run(argv.slice(index).join(' '));
    if (abbreviates('-command')) return run(argv.slice(index + 1).join(' '));
    if (abbreviates('-file')) return next === '-' ? run(next) : runFile(argv.slice(index + 1), invocation, scope);
    if (abbreviates('-encodedcommand') || word === '-ec') return run(Buffer.from(next, 'base64').toString('utf16le'));
    if (word === '-wd' || (word.length > 2 && abbreviates('-workingdirectory'))) scope.changeFolder(next);
    if (POWERSHELL_VALUE_OPTION.test(word)) index++;
  }
  return run('-');
};

/** Git Bash users double the slash to keep it from becoming a path. */
const cmd: Behaviour = ({ command, argv, stdin, scope }) => {
  const start = argv.findIndex((word) => /^\/\/?[ck]$/i.test(word));
  const words = argv.slice(start + 1);
  const quoted = words.length === 1 ? words : words.map((word) => (word.includes(' ') ? `"${word}"` : word));
  return scope.fork().interpret('cmd', start < 0 ? stdin : quoted.join(' '), '', command);
};

/** A call that opens a file by a literal name. Groups: the function, the name, and a mode or method after it. */
const FILE_CALL =
  /\b(open|Path|(?:read|write|append)File(?:Sync)?|(?:File|IO)\.(?:read|readlines|foreach|write)|file_(?:get|put)_contents)\(\s{0,9}(?:[\w.]{0,9}expand(?:user|_path)\()?r?["'`]([^"'`\n]{1,500})["'`](?:\)(?=[,)])|\)\.expanduser\()?\s{0,9}(?:,\s{0,9}(?:mode=)?["']([rwaxbt+]{1,3})["']|\)\.((?:read|write)_))?/g;

/** Other languages are not parsed, but an inline script's plainest file calls are seen. */
const inlineScript: Behaviour = ({ command, argv, args, stdin, scope, invoke }) => {
  // `python -m pip` is `pip`.
  if (args.wrapped.length > 0) return scope.state.nested(() => invoke(args.wrapped, stdin, scope.fork()));
  const [file = '-'] = ownOperands(args);
  if (/\.(?:py|[cm]?[jt]s|rb|php)$/.test(file)) recordScript(file, argv.slice(argv.indexOf(file) + 1), scope);
  const code =
    optionValue(args, args.name === 'php' ? '-r' : '-c -e -p --eval --print') ?? knownText(file, stdin, scope) ?? '';
  for (const [, name = '', path = '', mode = '', method = ''] of code.matchAll(FILE_CALL)) {
    if (name === 'Path' && !method) continue;
    const writes = /write|append|put/.test(name) || /[wax+]/.test(mode) || method === 'write_';
    const located = path.replace(/^~(?=\/)/, () => scope.state.place.home);
    addFile({ command, scope }, located, { access: writes ? 'write' : 'read' });
  }
  return undefined;
};

/** Programs that run code. */
export const INTERPRETERS: Record<string, Behaviour> = {
  'python py node bun ruby php': inlineScript,
  [POSIX_SHELLS]: posixShell,
  'pwsh powershell': powerShell,
  cmd,
  'source .': (invocation) => runFile(invocation.argv, invocation, invocation.scope),
  eval: ({ command, argv, stdin, scope }) => scope.interpret('bash', argv.join(' '), stdin, command),
  trap: ({ command, args, scope }) => {
    const [code = '', signal] = ownOperands(args);
    if (signal !== undefined) scope.state.traps.push(() => scope.fork().interpret('bash', code, '', command));
    return '';
  },
  concurrently: ({ command, args, scope }) =>
    ownOperands(args)
      .map((code) => scope.fork().interpret('bash', code, '', command))
      .join(''),
};
