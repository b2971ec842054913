import { quoteAt } from './command-line.ts';
import type { ShellLines } from './host.ts';

export type Shell = keyof ShellLines;

/** Knows where one hook's files go. */
export interface Mover {
  hook: string;
  /** The hook's folder from the repo's root, when it goes into a repo. */
  folderInRepo?: string;
  /** The hook's folder, as text inside double quotes. It may need `prepare`. */
  folder: string;
  prepare(command: string, shell: Shell): string;
  /** The shipped name of one of the hook's files or folders. */
  shippedName(path: string): string | undefined;
  reportMissing(path: string): void;
}

/**
 * One string for both shells. To PowerShell the sh part is a comment; to sh the PowerShell part is a here-document,
 * because zsh parses all of it before it runs any.
 */
export const polyglot = ({ sh, powershell }: ShellLines): string =>
  `echo \`# <#\`>/dev/null;${sh};:<<'#' #> >$null\n${powershell}\n#`;

export const inEachShell = (line: (shell: Shell) => string): ShellLines => ({
  sh: line('sh'),
  powershell: line('powershell'),
});

/** One command that runs the right line in either shell. An sh line that would end PowerShell's comment stands alone. */
export const forEitherShell = ({ sh, powershell }: ShellLines): string =>
  sh === powershell || sh.includes('#>')
    ? sh
    : polyglot({ sh: `${sh}\nexit`, powershell: `${powershell}\nexit $LASTEXITCODE` });

const PLAIN_WORD = /^[\w./:=%+-]+$/;

/** An argument list as a command line, in which only the host's own `${NAME}` placeholders expand. */
export function commandLine(argv: string[], shell: Shell, placeholders: RegExp): string {
  const escaped = (text: string): string =>
    shell === 'sh' ? text.replace(/["$`\\]/g, '\\$&') : text.replace(/["$`]/g, '`$&');
  const words = argv.map((word) => {
    const parts = word.split(new RegExp(`(${placeholders.source})`));
    return PLAIN_WORD.test(word)
      ? word
      : `"${parts.map((part, index) => (index % 2 ? part : escaped(part))).join('')}"`;
  });
  return `${shell === 'powershell' && words[0]?.startsWith('"') ? '& ' : ''}${words.join(' ')}`;
}

/** The quote that is open at an offset of a line. */
const openQuote = (line: string, offset: number, shell: Shell): string =>
  shell === 'sh'
    ? quoteAt(line, offset)
    : (/['"]/.exec(line.slice(0, offset).replace(/[`\\]"|'[^']*'|"(?:[`\\]"|[^"])*"|(?<=^|\s)#.*/g, ''))?.[0] ?? '');

/** A pattern for the folder that `dist/` gives a hook. It must not match a file such as `<hook>.sh` beside it. */
export const ownFolderIn = (hostFolder: string, { hook }: Mover): string =>
  String.raw`(?<=^|[\s"'=])(?:\./)?${hostFolder.replace('.', '[.]')}/hooks/${hook}(?=$|[/\\\s"';&|)])`;

/** The file that a path in a command means. The folder may be named with or without `/hooks`. */
function shippedPath(path: string, mover: Mover): string | undefined {
  const inside = path.replaceAll('\\', '/').replace(/^\//, '');
  const short = inside.replace(/^hooks(?:\/|$)/, '');
  const exact = inside && mover.shippedName(inside);
  const name = exact || (short === '' || /[$*]/.test(short) ? short : mover.shippedName(short));
  return name && `/${name}`;
}

/** Points each mention of the hook's folder, which `root` matches, at its destination, and keeps it one word. */
export function moveFolder(command: string, root: RegExp, shell: Shell, mover: Mover): string {
  const mention = new RegExp(`(?:${root.source})("?)`, 'g');
  let moved = '';
  let done = 0;
  for (let match = mention.exec(command); match; match = mention.exec(command)) {
    const [text, closing] = match;
    const quote = openQuote(command, match.index, shell);
    const rest = command.slice(match.index + text.length);
    const spellings = [quote && !closing ? /^[/\\][^"']*/ : /^$/, /^[/\\](?:[^\s"';&|()<>`\\]|\\(?=[\w.]))*/];
    const paths = spellings.map((spelling) => spelling.exec(rest)?.[0]).filter((path) => path !== undefined);
    const path = paths.find((one) => shippedPath(one, mover) !== undefined) ?? paths.at(-1) ?? '';
    const shipped = shippedPath(path, mover);
    if (shipped === undefined) mover.reportMissing(path.replace(/^\/(?:hooks\/)?/, ''));
    const target = `${mover.folder}${shipped ?? path}`;
    const call = shell === 'powershell' && /(?:^|[;\n|]|&&)\s*$/.test(command.slice(0, match.index)) ? '& ' : '';
    const quoted = { '"': target, "'": `'"${target}"'` }[quote] ?? `${call}"${target}"`;
    moved += command.slice(done, match.index) + quoted + closing;
    done = mention.lastIndex = match.index + text.length + path.length;
  }
  if (done === 0) return command;
  return mover.prepare((moved + command.slice(done)).replace(/''("[^"]*")''/g, '$1'), shell);
}

/** How the hosts' own plugins name their folder, with or without a default. */
export const PLUGIN_ROOT =
  /\$\{(?:env:)?(?:[A-Z]+_)?PLUGIN_ROOT(?::?[-=?](?:[^{}]|\{[^{}]*\})*)?\}|\$(?:env:)?(?:[A-Z]+_)?PLUGIN_ROOT\b/;
