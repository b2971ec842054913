import { hasFlag, ownOperands, parseArguments } from '../arguments.ts';
import { type Behaviour, type Call, recordScript } from '../call.ts';
import { addFile, knownText } from '../files.ts';
import { POSIX_SHELLS } from '../programs/wrappers.ts';
import type { Scope } from '../scope.ts';

const OTHER_LANGUAGE = /^#!(?!.*sh\b)/;

/** Follows a script whose text the command line shows, because it writes the file or feeds it in. */
export function runWrittenScript(word: string, args: string[], call: Call, scope: Scope): string | undefined {
  const code = knownText(word, call.stdin, scope);
  if (code === undefined || OTHER_LANGUAGE.test(code)) return undefined;
  // A script that starts itself is followed once.
  const path = scope.locate(word);
  const wasWritten = scope.trace.written.delete(path);
  if (args.length > 0) scope.args = args;
  const output = scope.interpret(/\.ps1$/i.test(word) ? 'powershell' : 'bash', code, '', call.command);
  if (wasWritten) scope.trace.written.set(path, code);
  return output;
}

function runFile([file = '-', ...args]: string[], call: Call, scope: Scope): string | undefined {
  addFile(call.command, file, { access: 'read' }, scope);
  recordScript(file, args, scope);
  return runWrittenScript(file, args, call, scope);
}

const posixShell: Behaviour = (call) => {
  const { command, argv, stdin } = call;
  // A plus switches an option off, as in `bash +o history`.
  const args = parseArguments(
    'sh',
    argv.map((word) => word.replace(/^\+(?=[exuvoO]+$)/, '-')),
  );
  if (hasFlag(args, '-n --version --help')) return undefined;
  const scope = call.scope.fork();
  scope.args = undefined;
  if (!hasFlag(args, '-c')) return runFile(hasFlag(args, '-s') ? ['-', ...args.wrapped] : args.wrapped, call, scope);
  const [code = '', zero = command.program, ...rest] = args.wrapped;
  scope.set('0', [zero]);
  scope.args = rest;
  return scope.interpret('bash', code, stdin, command);
};

const POWERSHELL_VALUE_OPTION = /^-(?:ex|ep|w|inp|if|o|conf|set|v)/i;

const powerShell: Behaviour = (call) => {
  const { command, argv, stdin } = call;
  const scope = call.scope.fork();
  const run = (code: string): string => scope.interpret('powershell', code === '-' ? stdin : code, '', command);
  for (let index = 0; index < argv.length; index++) {
    const word = (argv[index] as string).toLowerCase().replace(/^(?:--|\/(?=\w+$))/, '-');
    const next = argv[index + 1] ?? '';
    const abbreviates = (option: string): boolean => word.length > 1 && option.startsWith(word);
    if (!word.startsWith('-') || word === '-') return run(argv.slice(index).join(' '));
    if (abbreviates('-command')) return run(argv.slice(index + 1).join(' '));
    if (abbreviates('-file')) return next === '-' ? run(next) : runFile(argv.slice(index + 1), call, scope);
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

export const SHELLS: Record<string, Behaviour> = {
  [POSIX_SHELLS]: posixShell,
  'pwsh powershell': powerShell,
  cmd,
  'source .': (call) => runFile(call.argv, call, call.scope),
  eval: ({ command, argv, stdin, scope }) => scope.interpret('bash', argv.join(' '), stdin, command),
  trap: ({ command, args, scope }) => {
    const [code = '', signal] = ownOperands(args);
    if (signal !== undefined) scope.trace.traps.push(() => scope.fork().interpret('bash', code, '', command));
    return '';
  },
  concurrently: ({ command, args, scope }) =>
    ownOperands(args)
      .map((code) => scope.fork().interpret('bash', code, '', command))
      .join(''),
};
