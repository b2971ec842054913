import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { parse, type SyntaxNode, type Word, type WordPart } from '../runtime/shell/bash/parser.ts';
import type { Start } from './host-doctor.ts';

/** A word after expansion. */
export interface Argument {
  value: string;
  /** An unquoted expansion in it holds a blank, so the shell splits it. */
  splits?: boolean;
  /** A variable that it needs and the host does not set. */
  unset?: string;
}

export interface FirstCommand {
  /** Up to the first word that only running the line would reveal. */
  argv: Argument[];
  cwd: string;
  /** The line changes folder first. */
  hasMoved: boolean;
  /** Every argument is known. */
  isWhole: boolean;
  /** The line is only `exit 0` or the like. */
  doesNothing?: boolean;
}

/** The hosts' own variables: where one host does not set them, a user's environment will not. */
const HOST_VARIABLE = /_(?:PROJECT_DIR|PLUGIN_ROOT)$|^PLUGIN_ROOT$/;
const GIT_TOP = /^(?:\$\(|`)git rev-parse --show-toplevel\b/;

class Expander {
  private readonly variables: Record<string, string>;
  private readonly top: string;

  constructor(variables: Record<string, string>, top: string) {
    this.variables = { HOME: homedir(), ...variables };
    this.top = top;
  }

  word({ parts, value, text }: Word): Argument | undefined {
    const word = parts ? this.joined(parts, false) : { value };
    return word && /^~\//.test(text) ? { ...word, value: homedir() + word.value.slice(1) } : word;
  }

  private joined(parts: readonly WordPart[], quoted: boolean): Argument | undefined {
    const whole: Argument = { value: '' };
    for (const part of parts) {
      const piece = this.part(part, quoted);
      if (!piece) return undefined;
      whole.value += piece.value;
      whole.splits ||= piece.splits;
      whole.unset ??= piece.unset;
    }
    return whole;
  }

  private part(part: WordPart, quoted: boolean): Argument | undefined {
    const expansion = (value: string): Argument => ({ value, splits: !quoted && /\s/.test(value) });
    if (part.type === 'Literal' || part.type === 'SingleQuoted') return { value: part.value };
    if (part.type === 'DoubleQuoted') return this.joined(part.parts, true);
    if (GIT_TOP.test(part.text)) return expansion(this.top);
    const [, name = '', fallback] = /^\$\{?(\w+)(:?-.*)?\}?$/s.exec(part.text) ?? [];
    if (Object.hasOwn(this.variables, name)) return expansion(this.variables[name] ?? '');
    return HOST_VARIABLE.test(name) && !fallback ? { value: '', unset: name } : undefined;
  }
}

/** Each is the commands that start together. */
function pipelinesOf(node: SyntaxNode): SyntaxNode[][] {
  if (node.type === 'Statement') return pipelinesOf(node.command);
  if (node.type === 'AndOr') return node.commands.flatMap(pipelinesOf);
  return [node.type === 'Pipeline' ? node.commands.flatMap(pipelinesOf).flat() : [node]];
}

/** The first pipeline of a hook, after any `cd`. Later ones may be guarded by a test, so they are not followed. */
export function firstCommands({ command, cwd, variables }: Start, top: string): FirstCommand[] {
  if (Array.isArray(command))
    return [{ argv: command.map((value) => ({ value })), cwd, hasMoved: false, isWhole: true }];
  const doesNothing = /^(?:exit 0|true|:)$/.test(command.trim());
  const expander = new Expander(variables, top);
  let place = { cwd, hasMoved: false };
  const follow = (node: SyntaxNode): FirstCommand[] => {
    if (node.type !== 'Command' || !node.name || node.prefix.some((item) => command.startsWith('PATH=', item.pos)))
      return [];
    const words = [node.name, ...node.args].map((word) => (word.type === 'Word' ? expander.word(word) : undefined));
    const end = words.indexOf(undefined);
    const argv = (end < 0 ? words : words.slice(0, end)) as Argument[];
    return [{ argv: argv[0]?.value === 'exec' ? argv.slice(1) : argv, ...place, isWhole: end < 0, doesNothing }];
  };
  for (const pipeline of parse(command).commands.flatMap(pipelinesOf)) {
    const commands = pipeline.flatMap(follow);
    const [program, folder] = commands[0]?.argv ?? [];
    if (program?.value !== 'cd') return commands;
    if (!folder || folder.unset) return [];
    place = { cwd: resolve(place.cwd, folder.value), hasMoved: true };
  }
  return [];
}
