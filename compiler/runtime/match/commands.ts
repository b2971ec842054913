import type { ShellCommand } from '../../sdk/subjects.ts';
import type { CommandPattern, WordGlob } from '../plan.ts';
import { regexFor } from './regex.ts';

function matchesWord(globs: WordGlob[], word: string, ignoreCase: boolean): boolean {
  return globs.some((glob) => {
    if ('regex' in glob) return regexFor(glob.regex, ignoreCase ? 'is' : 's').test(word);
    return ignoreCase ? glob.needle === word.toLowerCase() : glob.literal === word;
  });
}

function hasOperands(wanted: WordGlob[][], command: ShellCommand, ignoreCase: boolean): boolean {
  let found = 0;
  for (const [index, operand] of command.operands.entries()) {
    const next = wanted[found];
    if (!next || (found === 0 && index > command.doubtfulOperands)) break;
    if (matchesWord(next, operand, ignoreCase)) found++;
  }
  return found === wanted.length;
}

function hasFlag(wanted: string[], { flags }: ShellCommand, ignoreCase: boolean): boolean {
  if (!ignoreCase) return flags.some((flag) => wanted.includes(flag));
  return flags.some((flag) => wanted.some((other) => other.toLowerCase() === flag.toLowerCase()));
}

export function matchesCommand(pattern: CommandPattern, command: ShellCommand, caseBlindFiles: boolean): boolean {
  const inPowerShell = command.shell === 'powershell';
  // A native program keeps its own case rules under PowerShell: `git branch -d` is not `-D`.
  const isCmdlet = inPowerShell && /^[A-Z]\w+-[A-Z]/.test(command.program);
  return (
    (!pattern.programs || matchesWord(pattern.programs, command.program, inPowerShell || caseBlindFiles)) &&
    (!pattern.flags || hasFlag(pattern.flags, command, isCmdlet)) &&
    (!pattern.args || hasOperands(pattern.args, command, isCmdlet))
  );
}
