import { posix, win32 } from 'node:path';
import type { Tool } from '../model/event.ts';
import type { ShellCommand } from '../model/subjects.ts';
import { isSecretFile } from './secrets.ts';

const LEFT_OUT = '[…]';
/** Shorter pieces of a value would match ordinary words. */
const MIN_PIECE = 4;

/** A heredoc or here-string in either shell, or .NET's way to write a file. */
const INLINE_DOCUMENT = /<<|@["']\r?\n|::(?:Write|Append)All/i;
/** A redirection to a variable or a file's name. The analysis misses those in `> "$FILE"` and in remote commands. */
const REDIRECTION = /(?<![=-])>[|\s"'\\]{0,9}(?!\/dev\/(?:null|std|tty)|\$null)(?:[$`%]|[\w~-]{0,99}[./_][\w.])/;
/** Substitutions, variables and groups, through which any command's words can reach another's. */
const SHARES_VALUES = /[$`(]/;
/** Programs that write a file even when the line does not reveal which. */
const WRITER = /^(?:tee|sponge|dd|sd|apply_patch|(?:Set|Add)-Content|Out-File|Tee-Object)$/i;
const IN_PLACE_EDITOR = /^(?:g?sed|g?awk|yq)$/;
const INTERPRETER = /^(?:(?:python|pypy)[\d.]*|py|node(?:js)?|tsx|ts-node|bun|deno|ruby|perl|php|lua|Rscript)$/;
const TAKES_CODE = /^(?:-[a-zA-Z]{0,3}[ceE]|-[pr]$|--(?:eval|print)|eval$)/;
/** Programs whose first operand is a subcommand or a source, never data. */
const NAMES_ITS_TASK = /^(?:git|gh|npm|npx|pnpm|yarn|cargo|go|make|docker|kubectl|helm|terraform|aws|curl|wget)$/;
const OPTION = { bash: /^(?:-[a-zA-Z]{1,4}|--[a-z-]*)$/, powershell: /^--?[a-zA-Z-]+$/ };

/** Code in another language may write anything. Options after a script's or module's name are not the interpreter's. */
function runsInlineCode({ program, argv, pipedFrom }: ShellCommand): boolean {
  if (!INTERPRETER.test(program)) return false;
  const script = argv.findIndex((word) => word === '-m' || /^[\w./-]+\.(?:py|[cm]?[jt]s|rb|pl|php)$/.test(word));
  if (script < 0 && pipedFrom.some((source) => !NAMES_ITS_TASK.test(source.program))) return true;
  return argv.slice(0, script < 0 ? undefined : script).some((word) => TAKES_CODE.test(word));
}

/** A program that the analysis does not know may write any file that it is given. */
const writes = (command: ShellCommand): boolean =>
  command.files.some(({ access, removed }) => access === 'write' && !removed) ||
  command.argv.some(isSecretFile) ||
  WRITER.test(command.program) ||
  (IN_PLACE_EDITOR.test(command.program) && command.flags.some((flag) => /^(?:-i|--in-?place)$/.test(flag))) ||
  runsInlineCode(command);

/** The commands whose words can end up in a file. */
function sourcesOfData(line: string, commands: ShellCommand[]): Set<ShellCommand> {
  const sources = new Set(commands.filter(writes));
  const isUntraced = sources.size > 0 ? SHARES_VALUES.test(line) : REDIRECTION.test(line);
  // `{ … } > file` and `exec > file` take the output of other commands.
  if (isUntraced || [...sources].some(({ program }) => !program || program === 'exec')) return new Set(commands);
  // The set grows while it is walked, up each pipeline.
  for (const { pipedFrom } of sources) for (const earlier of pipedFrom) sources.add(earlier);
  return sources;
}

/** `a/b` and `b`: the ways to name a path from the folders above it. */
const endingsOf = (path: string): string[] => path.split('/').map((_, at, parts) => parts.slice(at).join('/'));

/** A command's words, other than its options, its subcommand and the files that it touches. */
function dataWords({ shell, program, argv, operands, files }: ShellCommand): string[] {
  const paths = new Set(files.flatMap(({ path }) => [path, posix.dirname(path)]).flatMap(endingsOf));
  const task = NAMES_ITS_TASK.test(program) && operands[0];
  const isPath = (word: string): boolean =>
    paths.has(word.replaceAll('\\', '/').replace(/^(?:\.\.?\/)+|\/$/g, '')) ||
    (!/[\s=]/.test(word) && isSecretFile(word));
  return argv.filter((word) => !OPTION[shell].test(word) && !isPath(word) && (word !== task || word.includes('=')));
}

/**
 * The commands that would run, without the words that may be data. Cutting the data out of the line instead would
 * let a quoted `<<` hide the commands after it.
 */
function outline(line: string, commands: ShellCommand[], data: Set<string>): string {
  const typed = new Set(line.split(/[\s;|&()]+/));
  const described = commands.map((command) => {
    // A wrapper such as `sudo` or `bash -c` repeats another command's data, perhaps inside a longer word.
    const free = new Set(dataWords(command));
    const isData = (word: string): boolean =>
      data.has(word) || (free.has(word) && (!typed.has(word) || /=/.test(word)));
    const words = command.argv.map((word) => (isData(word) ? LEFT_OUT : word));
    const named = new Set(words.map((word) => win32.basename(word)));
    const targets = command.files.filter(
      ({ access, path, removed }) => access === 'write' && !removed && !named.has(posix.basename(path)),
    );
    const shown = words.filter((word, at) => word !== LEFT_OUT || words[at - 1] !== LEFT_OUT);
    const relative = (path: string): string => path.replace(`${command.cwd}/`, '');
    return [command.program, ...shown, ...targets.map(({ path }) => `> ${relative(path)}`)].join(' ').trim();
  });
  return described.filter(Boolean).join('; ') || LEFT_OUT;
}

/** The parts of `contents` that a message might quote: lines, quoted strings, and the values of assignments. */
const piecesOf = (contents: string): string[] =>
  contents
    .split(/[\r\n"'`\\]/)
    .flatMap((piece) => [piece, piece.replace(/^[^=:]*[=:]/, '')])
    .map((piece) => piece.trim())
    .filter((piece) => piece.length >= MIN_PIECE);

/**
 * `text` without anything that the call may write to a file, since any file may be one that its owner keeps secret.
 * Where `text` has the whole command line, that becomes its programs, options and files. `commands` is the line's
 * analysis; without any, nothing of the line is kept.
 */
export function withoutContents(text: string, tool: Tool, commands: ShellCommand[]): string {
  const line = tool.kind === 'shell' ? tool.command : '';
  const files = [...tool.files, ...commands.flatMap((command) => command.files)];
  const sources = sourcesOfData(line, commands);
  const data = new Set([...sources].flatMap(dataWords).flatMap((word) => [word, ...word.split(/\s+/)]));
  const isOutlined = line !== '' && (commands.length === 0 || sources.size > 0 || INLINE_DOCUMENT.test(line));
  const subject = isOutlined ? outline(line, commands, data) : line;
  if (text === line) return subject;

  const kept = [subject, ...files.map(({ path }) => path)].join(' ');
  const written = [
    ...[...sources].flatMap(dataWords),
    ...files.map(({ content }) => content ?? ''),
    ...(isOutlined ? line.split(/[;|&]/) : []),
  ];
  const quoted = [...new Set(written.flatMap(piecesOf))].filter((one) => text.includes(one) && !kept.includes(one));
  const hide = (part: string): string =>
    quoted.sort((a, b) => b.length - a.length).reduce((rest, piece) => rest.replaceAll(piece, LEFT_OUT), part);
  return line ? text.split(line).map(hide).join(subject) : hide(text);
}
