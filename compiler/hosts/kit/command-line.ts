// Reads a handler's command without running it, for doctor and import.
import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import {
  type Assignment,
  type Command as CommandNode,
  forEachChild,
  parse,
  type SyntaxNode,
  type Word,
  type WordPart,
} from '../../support/bash-parser.ts';
import { filledIn, type Start } from './start.ts';

interface Expansion {
  value: string;
  /** An unquoted expansion in it holds a blank, so the shell splits it. */
  splits?: boolean;
  /** A variable that it needs and the host does not set. */
  unset?: string;
}

/** A word after expansion. */
export interface Argument extends Expansion {
  /** The folder that a relative path starts at; undefined after a `cd` that cannot be followed. */
  cwd: string | undefined;
  /** Its offsets in the line, or its indexes in an argument list. Absent in nested code. */
  span?: [number, number];
}

export interface Command {
  /** Up to the first word that only running the line would reveal. */
  argv: Argument[];
  /** The text of that word. */
  unknown?: string;
  /** The line changes folder first. */
  hasMoved: boolean;
  /** It is in the first pipeline after any `cd`, so no test guards it. */
  isFirst: boolean;
}

export interface CommandLine {
  commands: Command[];
  /** Every known word, including those in tests, assignments and redirections. */
  words: Argument[];
  /** The text of the other words. */
  unknown: string[];
  hasErrors: boolean;
}

export const BUILTINS =
  `: . [ alias bg break builtin cd command continue declare echo eval exec exit export false hash kill let local printf
  pwd read readonly return set shift source test trap true type ulimit umask unset wait`.split(/\s+/);
export const SHELL = /^(?:ba|z|da)?sh$/;
export const INTERPRETER =
  /^(?:node|bun|deno|tsx|ts-node|python[\d.]*|uv|ruby|perl|php|(?:ba|z|da)?sh|pwsh|powershell)(?:\.exe|@.+)?$/;
/** Programs that start the interpreter which follows them. */
const RUNNER = /^(?:npx|npm|pnpx|pnpm|yarn|bunx|uvx|poetry|pipenv|bundle|mise|env|timeout|nice|nohup)$/;
export const SCRIPT_NAME = /^[^-].*\.(?:[cm]?[jt]s|py|rb|pl|php|(?:ba|z)?sh|ps1|cmd|bat)$/;
const INLINE_CODE = /^-(?:[a-z]?[cemp]|-eval|-print|command)$/i;
const CHANGES_FOLDER = /^(?:cd|pushd|popd|(?:set|push|pop)-location)$/i;
/** The hosts' own variables: where one host does not set them, a user's environment will not. */
const HOST_VARIABLE = /_(?:PROJECT_DIR|PLUGIN_ROOT)$|^PLUGIN_ROOT$/;
const GIT_TOP = /^(?:\$\(|`)\s*git rev-parse --show-toplevel\s*(?:2>[^\s)]+\s*)?(?:\|\|.*)?[)`]$/s;

export const isPath = (word: string): boolean => /[/\\]/.test(word);

/** A command from its interpreter on, when a runner starts one. */
export function withoutRunner({ argv }: Command): Argument[] {
  const isRunner = RUNNER.test(basename(argv[0]?.value ?? ''));
  return argv.slice(Math.max(0, isRunner ? argv.findIndex(({ value }) => INTERPRETER.test(basename(value))) : 0));
}

/** The word that names a hook's own script: the program itself, or what an interpreter is given. */
export function scriptWord(command: Command): Argument | undefined {
  const [program, ...args] = withoutRunner(command);
  if (!program) return undefined;
  if (!INTERPRETER.test(basename(program.value))) return isPath(program.value) ? program : undefined;
  const found = args.find(({ value }) => INLINE_CODE.test(value) || SCRIPT_NAME.test(value));
  return found && SCRIPT_NAME.test(found.value) ? found : undefined;
}

/** Each is the commands that start together. */
function pipelinesOf(node: SyntaxNode): SyntaxNode[][] {
  if (node.type === 'Statement') return pipelinesOf(node.command);
  if (node.type === 'AndOr') return node.commands.flatMap(pipelinesOf);
  return [node.type === 'Pipeline' ? node.commands.flatMap(pipelinesOf).flat() : [node]];
}

class Reader {
  readonly line: CommandLine = { commands: [], words: [], unknown: [], hasErrors: false };
  private readonly expanded = new Map<SyntaxNode, Argument>();
  private readonly variables: Map<string, string | undefined>;
  private folder: { cwd: string | undefined; hasMoved: boolean };
  private first: SyntaxNode[] | undefined;
  private depth = 0;

  constructor(
    private readonly start: Start,
    private readonly top: string,
  ) {
    this.variables = new Map(Object.entries({ HOME: homedir(), ...start.variables }));
    this.folder = { cwd: start.cwd, hasMoved: false };
  }

  read(code: string): void {
    const script = parse(code);
    const movesOnly = ([node]: SyntaxNode[]): boolean => node?.type === 'Command' && node.name?.value === 'cd';
    this.first ??= script.commands.flatMap(pipelinesOf).find((pipeline) => !movesOnly(pipeline)) ?? [];
    this.visit(script);
    this.line.hasErrors ||= Boolean(script.errors?.length);
  }

  private visit(node: SyntaxNode): void {
    const children = (): void => void forEachChild(node, (child) => void this.visit(child));
    if (node.type === 'Subshell' || node.type === 'CommandExpansion') this.nested(children);
    else children();
    if (node.type === 'Word') this.addWord(node);
    if (node.type === 'Command') this.addCommand(node);
  }

  private nested(work: () => void): void {
    const { folder } = this;
    this.depth++;
    work();
    this.depth--;
    this.folder = folder;
  }

  private addWord(node: Word): void {
    const expansion = this.word(node, false);
    if (!expansion) return void this.line.unknown.push(node.text);
    const word: Argument = { ...expansion, cwd: this.folder.cwd, span: this.depth ? undefined : [node.pos, node.end] };
    this.expanded.set(node, word);
    this.line.words.push(word);
  }

  private addCommand(node: CommandNode): void {
    for (const item of node.name ? node.args : node.prefix) if (item.type === 'Assignment') this.assign(item);
    if (!node.name) return;
    const nodes = node.name.value === 'exec' ? node.args : [node.name, ...node.args];
    const unknown = nodes.find((word) => !this.expanded.has(word));
    const argv = nodes.slice(0, unknown && nodes.indexOf(unknown)).flatMap((word) => this.expanded.get(word) ?? []);
    const { cwd, hasMoved } = this.folder;
    const [program, ...args] = argv;
    if (CHANGES_FOLDER.test(program?.value ?? '')) {
      const to = args.find(({ value }) => !value.startsWith('-'));
      this.folder = { cwd: cwd && to && !to.unset ? resolve(cwd, to.value) : undefined, hasMoved: true };
      return;
    }
    const setsPath = node.prefix.some((item) => item.type === 'Assignment' && item.name === 'PATH');
    const isFirst = Boolean(cwd && !setsPath && this.first?.includes(node));
    this.add({ argv, unknown: unknown?.text, hasMoved, isFirst });
  }

  /** Follows the code that a shell is given with `-c`, too. */
  add(command: Command): void {
    this.line.commands.push(command);
    const [program, flag, code] = command.argv;
    if (SHELL.test(basename(program?.value ?? '')) && /^-\w*c$/.test(flag?.value ?? '') && code)
      this.nested(() => this.read(code.value));
  }

  /** A second assignment may be conditional, so it makes the value unknown. */
  private assign({ name, value }: Assignment): void {
    this.variables.set(name, this.variables.has(name) ? undefined : this.expanded.get(value)?.value);
  }

  private word({ parts, value, text }: Word, quoted: boolean): Expansion | undefined {
    const word = parts ? this.joined(parts, quoted) : { value };
    return word && /^~\//.test(text) ? { ...word, value: homedir() + word.value.slice(1) } : word;
  }

  private joined(parts: readonly WordPart[], quoted: boolean): Expansion | undefined {
    const whole: Expansion = { value: '' };
    for (const part of parts) {
      const piece = this.part(part, quoted);
      if (!piece) return undefined;
      whole.value += piece.value;
      whole.splits ||= piece.splits;
      whole.unset ??= piece.unset;
    }
    return whole;
  }

  private part(part: WordPart, quoted: boolean): Expansion | undefined {
    const expansion = (value: string | undefined): Expansion | undefined =>
      value === undefined ? undefined : { value, splits: !quoted && /\s/.test(value) };
    if (part.type === 'Literal') return { value: part.value };
    // A host fills in a plugin's folder before the shell sees the line.
    if (part.type === 'SingleQuoted')
      return { value: part.value.replace(/\$\{\w*PLUGIN_ROOT\}/g, (text) => filledIn(text, this.start.variables)) };
    if (part.type === 'DoubleQuoted') return this.joined(part.parts, true);
    if (GIT_TOP.test(part.text)) return expansion(this.top);
    if (/^\$(?:PWD|\{PWD\}|\(pwd\))$/.test(part.text)) return expansion(this.folder.cwd);
    const [, name] = /^\$\{?(?:env_)?(\w+)(?:\}?$|:?[-=?])/.exec(part.text) ?? [];
    if (!name) return undefined;
    if (this.variables.has(name)) return expansion(this.variables.get(name));
    if (!HOST_VARIABLE.test(name)) return undefined;
    const fallback = part.type === 'ParameterExpansion' ? part.operation : undefined;
    return fallback?.type === 'Default' && !fallback.operator.endsWith('?')
      ? this.word(fallback.operand, quoted)
      : { value: '', unset: name };
  }
}

/** Simple PowerShell in sh's spelling, with every offset kept. Anything richer fails to parse or has unknown words. */
const asSh = (line: string): string =>
  line
    .replaceAll('\\', '/')
    .replace(/(?<=\$\{?)env:/gi, 'env_')
    .replace(/(?<=(?:^|[;\n]|&&|\|)\s*)&(?=\s)/g, ' ');

export function readCommandLine(start: Start, top: string): CommandLine {
  const { command, shell, cwd } = start;
  const reader = new Reader(start, top);
  if (typeof command === 'string') reader.read(shell === 'sh' ? command : asSh(command));
  else {
    const argv = command.map((value, index): Argument => ({ value, cwd, span: [index, index + 1] }));
    reader.line.words.push(...argv);
    reader.add({ argv, hasMoved: false, isFirst: true });
  }
  return reader.line;
}

/** The file that a word would name. */
export const pathOf = ({ cwd, value }: Argument): string | undefined =>
  cwd || value.startsWith('/') ? resolve(cwd ?? '/', value) : undefined;

/** The quote that is open at an offset of an sh line. A here-document counts as double quotes. */
export function quoteAt(line: string, offset: number): string {
  const quotes: Record<string, string> = { DoubleQuoted: '"', HereDocBody: '"', SingleQuoted: "'", Script: '' };
  let quote = '';
  const visit = (node: SyntaxNode): void => {
    if (node.pos <= offset && offset < node.end) quote = quotes[node.type] ?? quote;
    forEachChild(node, (child) => void visit(child));
  };
  visit(parse(line));
  return quote;
}
