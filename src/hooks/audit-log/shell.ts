import type { ShellCommand } from 'hookc';

const LEFT_OUT = '[…]';
/** A heredoc or here-string in either shell, or .NET's way to write a file. */
const INLINE_DOCUMENT = /<<|@["']\r?\n|::(?:Write|Append)All/i;
/** Programs whose arguments are the text that they write. */
const PRINTER = /^(?:echo|printf|apply_patch|Write-Output|(?:Set|Add)-Content|Out-File|New-Item)$/i;
/** Programs whose script holds the text that they write. */
const EDITOR = /^(?:g?sed|[gm]?awk|sd|jq|yq)$/;
const INTERPRETER = /^(?:(?:python|pypy)[\d.]*|py|node(?:js)?|tsx|ts-node|bun|deno|ruby|perl|php|lua|Rscript)$/;
const TAKES_CODE = /^(?:-[a-zA-Z]{0,3}[ceE]|-[pr]$|--(?:eval|print)|eval$)/;

/** Code in another language may write anything. Options after a script's or module's name are not the interpreter's. */
function runsInlineCode({ program, argv }: ShellCommand): boolean {
  if (!INTERPRETER.test(program)) return false;
  const script = argv.findIndex((word) => word === '-m' || /^[\w./-]+\.(?:py|[cm]?[jt]s|rb|pl|php)$/.test(word));
  return argv.slice(0, script < 0 ? undefined : script).some((word) => TAKES_CODE.test(word));
}

/** Keeps only words that were typed on their own, which leaves out quoted text and the values of variables. */
function outline({ program, argv }: ShellCommand, typed: Set<string>): string {
  const words = PRINTER.test(program) ? [LEFT_OUT] : argv.map((word) => (typed.has(word) ? word : LEFT_OUT));
  return [program, ...words].join(' ');
}

/**
 * The command line, unless it carries a file's contents. Then it is the commands that would run, without their
 * free text. Cutting the contents out of the line instead would let a quoted `<<` hide the commands after it.
 */
export function withoutContents(line: string, commands: ShellCommand[]): string {
  const writes = ({ files }: ShellCommand): boolean =>
    files.some(({ access, path }) => access === 'write' && !path.startsWith('/dev/'));
  const carriesText = (command: ShellCommand): boolean =>
    command.files.some(({ content }) => content) ||
    runsInlineCode(command) ||
    (PRINTER.test(command.program) && command.pipedTo.some(({ program }) => INTERPRETER.test(program))) ||
    ([PRINTER, EDITOR].some((kind) => kind.test(command.program)) && [command, ...command.pipedTo].some(writes));
  if (!INLINE_DOCUMENT.test(line) && !commands.some(carriesText)) return line;
  const typed = new Set(line.split(/[\s;|&()]+/));
  return commands.flatMap((command) => (command.program ? outline(command, typed) : [])).join('; ') || LEFT_OUT;
}
