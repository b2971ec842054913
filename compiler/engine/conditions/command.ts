import type { ShellCommand } from '../../model/subjects.ts';
import { asList, withoutEmpty } from '../../model/values.ts';
import { matchesWord } from '../match/globs.ts';
import { type CompileContext, defineCondition, type Mistake } from './condition.ts';

interface Written {
  program?: string | string[];
  args?: string | (string | string[])[];
  flags?: string | string[];
}

interface CommandPattern {
  program?: string[];
  /** For each wanted operand, its alternatives. */
  args?: string[][];
  flags?: string[];
}

const PROGRAM_MISTAKES: Mistake[] = [
  [/[\s/|]|\.exe$/, 'give only the base name, and put the rest under args, as in { program: git, args: [push] }'],
];
const OPERAND_MISTAKES: Mistake[] = [
  [/^--?[A-Za-z]/, 'args skips options; list them under flags'],
  [/^[^*?]*\s[^*?]*$/, 'give each operand alone, and options under flags; for a blank inside one operand, write ?'],
];
const FLAG_MISTAKES: Mistake[] = [
  [/^[^-+/]|[\s=*]/, 'give each option alone, with its dashes and without a value or wildcard, as in [-f, --force]'],
];

/** An option that stands for the whole list gives the operands; one that stands for an operand, its alternatives. */
function compileOperands(args: NonNullable<Written['args']>, context: CompileContext): string[][] {
  const operands = Array.isArray(args)
    ? args.map((written, index) => context.at(index).values(written, OPERAND_MISTAKES))
    : context.values(args, OPERAND_MISTAKES).map((value) => [value]);
  return operands.length > 0 ? operands.map(context.globs) : [[]];
}

const compilePattern = ({ program, args, flags }: Written, context: CompileContext): CommandPattern =>
  withoutEmpty({
    program: program ? context.globs(context.at('program').values(program, PROGRAM_MISTAKES)) : undefined,
    args: args ? compileOperands(args, context.at('args')) : undefined,
    flags: flags
      ? context
          .at('flags')
          .values(flags, FLAG_MISTAKES)
          .map(({ text }) => text)
      : undefined,
  });

function hasOperands(wanted: string[][], { operands, doubtfulOperands }: ShellCommand, ignoreCase: boolean): boolean {
  let found = 0;
  for (let index = 0; index < operands.length && found < wanted.length; index++) {
    if (found === 0 && index > doubtfulOperands) break;
    if (matchesWord(wanted[found] as string[], operands[index] as string, ignoreCase)) found++;
  }
  return found === wanted.length;
}

/** `-rf` is also `-fr`, `-rfv` and `-r -f`. A letter that repeats makes it a word or a count, as in `-vv`. */
const hasCluster = (wanted: string, flags: string[]): boolean =>
  wanted.length > 2 &&
  wanted[0] === '-' &&
  [...wanted.slice(1)].every((letter, index) => wanted.indexOf(letter) > index && flags.includes(`-${letter}`));

function hasFlag(wanted: string[], { flags }: ShellCommand, ignoreCase: boolean): boolean {
  if (flags.length === 0) return false;
  if (!ignoreCase) return wanted.some((flag) => flags.includes(flag) || hasCluster(flag, flags));
  return flags.some((flag) => wanted.some((other) => other.toLowerCase() === flag.toLowerCase()));
}

function matchesPattern(
  { program, args, flags }: CommandPattern,
  command: ShellCommand,
  caseBlindDisk: boolean,
): boolean {
  const inPowerShell = command.shell === 'powershell';
  if (program && !matchesWord(program, command.program, inPowerShell || caseBlindDisk)) return false;
  // A native program keeps its own case rules under PowerShell: `git branch -d` is not `-D`.
  const isCmdlet = inPowerShell && /^[A-Z]\w+-[A-Z]/.test(command.program);
  return (!args || hasOperands(args, command, isCmdlet)) && (!flags || hasFlag(flags, command, isCmdlet));
}

export const command = defineCondition({
  schema: ({ oneOrMany, byType, settings, text }) =>
    oneOrMany(
      byType(
        'object',
        settings({
          program: oneOrMany(text(), 'The base name of the program, or a glob. Any of a list.'),
          args: oneOrMany(
            oneOrMany(text()),
            "Operands or globs in this order, starting at the first operand. Options, and settings such as make's `A=b`, are skipped. An inner list gives alternatives.",
          ),
          flags: oneOrMany(text(), 'Any of these options. `-f` is found in `-uf`, and `-rf` in `-f -r`.'),
        }),
        text(),
      ),
      'A command that the shell would really run; never quoted text, a comment or heredoc data. Plain text is short for `program`.',
    ),
  needs: 'tool',
  tools: ['shell'],
  judges: 'command',
  compile: (written, context) =>
    asList(written).map((one, index) =>
      compilePattern(typeof one === 'string' ? { program: one } : one, context.at(index)),
    ),
  match: (patterns, { command }, { files }) =>
    command !== undefined && patterns.some((pattern) => matchesPattern(pattern, command, files.caseBlind)),
});
