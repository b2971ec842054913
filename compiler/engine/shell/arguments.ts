import { PROGRAMS, type Syntax, syntaxOf } from './programs/index.ts';
import type { Program, Role } from './programs/program.ts';

export interface ArgumentValue {
  /** The option that it belongs to; absent for an operand. */
  option?: string;
  role: Role;
  word: string;
}

/** A command's words, sorted by what the program makes of them. */
export interface Arguments {
  /** The program's lower-case name, with its subcommands where the tables know them: `git:push`. */
  name: string;
  program: Program;
  operands: string[];
  doubtfulOperands: number;
  flags: string[];
  /** The options' values, and the operands after any subcommand. */
  values: ArgumentValue[];
  /** The words from the first one with the role `command` or `code`. */
  wrapped: string[];
}

const UNLISTED: Program = {};

export const hasFlag = ({ flags }: Arguments, wanted: string | undefined): boolean =>
  wanted !== undefined && flags.length > 0 && wanted.split(' ').some((flag) => flags.includes(flag));

export const optionValue = ({ values }: Arguments, wanted: string): string | undefined =>
  values.findLast(({ option }) => option && wanted.split(' ').includes(option))?.word;

export const wordsFor = ({ values }: Arguments, wanted: Role): string[] =>
  values.filter(({ role }) => role === wanted).map(({ word }) => word);

export const isIdle = (args: Arguments): boolean =>
  (hasFlag(args, args.program.idle) && !hasFlag(args, args.program.active)) ||
  (args.program.needs !== undefined && !hasFlag(args, args.program.needs));

/** Programs accept any unambiguous start of a long option. */
function spelledOut(name: string, { program, options }: Syntax): string {
  if (options.size === 0 || program.wholeWords || name.length < 4 || !name.startsWith('--') || options.has(name))
    return name;
  const [only, another] = [...options.keys()].filter((known) => known.startsWith(name));
  return only && !another ? only : name;
}

/** Takes the option at `index` and returns the index of its last word, or -1 if the option might have had a value. */
function takeOption(argv: string[], index: number, syntax: Syntax, args: Arguments): number {
  const word = argv[index] as string;
  const equals = word.indexOf('=');
  let name = spelledOut(equals < 0 ? word : word.slice(0, equals), syntax);
  let attached = equals < 0 ? undefined : word.slice(equals + 1);
  if (word[1] === '-' || word.length === 2 || syntax.program.wholeWords) args.flags.push(name);
  else {
    const letters = /^-[A-Za-z\d]*/.exec(word)?.[0] ?? '-';
    let end = 1;
    const takesValue = (letter: string): boolean => {
      const option = syntax.options.get(`-${letter}`);
      return option !== undefined && (option.values > 0 || option.attached);
    };
    while (end < letters.length && !takesValue(letters[end] as string)) end++;
    const cluster = end < letters.length ? word.slice(0, end + 1) : name;
    if (cluster.length > 2) args.flags.push(cluster);
    if (end < letters.length) [name, attached] = [`-${word[end]}`, word.slice(end + 1) || undefined];
    // In `-Dkey=value` and `-lapp=web`, only the first letter is an option.
    const switches = end === letters.length && equals > 0 ? cluster.slice(1, 2) : cluster.slice(1);
    if (cluster.length <= letters.length) for (const letter of switches) args.flags.push(`-${letter}`);
    if (end === word.length) name = `-${word.at(-1)}`;
  }
  const option = syntax.options.get(name);
  const last = attached === undefined ? index + (option?.values ?? 0) : index;
  const value = last > index ? argv[last] : attached;
  if (value !== undefined) args.values.push({ option: name, role: option?.role ?? 'text', word: value });
  return option || attached !== undefined ? last : -1;
}

function giveRoles(operands: ArgumentValue[], { roles }: Syntax, args: Arguments): void {
  // BSD sed takes its backup suffix as a word of its own, which is nearly always empty.
  const given =
    roles[0] === 'pattern' && hasFlag(args, args.program.inPlace) ? operands.filter(({ word }) => word) : operands;
  const skipped = roles[0] === 'pattern' && args.values.some(({ role }) => role.startsWith('pattern')) ? 1 : 0;
  given.forEach((operand, index) => {
    operand.role = roles[index + skipped] ?? roles.at(-1) ?? 'text';
  });
}

export function parseArguments(name: string, argv: string[]): Arguments {
  let syntax = syntaxOf(PROGRAMS.get(name) ?? UNLISTED);
  const args: Arguments = {
    name,
    program: syntax.program,
    operands: [],
    doubtfulOperands: 0,
    flags: [],
    values: [],
    wrapped: [],
  };
  let own: ArgumentValue[] = [];
  let path = name;
  let optionsEnded = false;
  let doubtful = false;
  for (let index = 0; index < argv.length; index++) {
    const word = argv[index] as string;
    if (syntax.program.commandAfter?.split(' ').includes(word)) {
      args.wrapped = argv.slice(index + 1);
      break;
    }
    if (!optionsEnded && word.length > 1 && word[0] === '-') {
      optionsEnded = word === '--';
      const last = optionsEnded ? index : takeOption(argv, index, syntax, args);
      doubtful = last < 0 && syntax.roles.length === 0;
      index = Math.max(index, last);
      const value = args.values.at(-1);
      if (value?.role === 'command' && args.operands.length === 0) {
        args.wrapped = [value.word, ...argv.slice(index + 1)];
        break;
      }
      continue;
    }
    const role = syntax.roles[own.length];
    const mayNameSubcommand = args.operands.length < 2 && (own.length === 0 || (syntax.roles[0] ?? 'text') === 'text');
    path = mayNameSubcommand ? `${path}:${word}` : '';
    const subcommand = path && PROGRAMS.get(path);
    if (!subcommand && (role === 'command' || role === 'code')) {
      args.wrapped = argv.slice(index);
      break;
    }
    // A setting such as `ENV=prod` or `+nightly` can stand before the subcommand.
    if (syntax.roles.length === 0) doubtful ||= word[0] === '+' || word.includes('=');
    if (syntax.program.targets) args.doubtfulOperands = args.operands.length;
    else if (doubtful && args.doubtfulOperands === args.operands.length) args.doubtfulOperands++;
    doubtful = false;
    args.operands.push(word);
    if (subcommand) {
      syntax = syntaxOf(subcommand);
      own = [];
      args.name = path;
      args.program = subcommand;
    } else own.push({ role: 'text', word });
  }
  if (syntax.roles.length > 0) giveRoles(own, syntax, args);
  args.values = args.values.length > 0 ? args.values.concat(own) : own;
  return args;
}

export const ownOperands = ({ values }: Arguments): string[] =>
  values.filter(({ option }) => !option).map(({ word }) => word);
