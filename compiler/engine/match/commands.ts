import type { CommandPattern, WordGlob } from '../../model/policy.ts';
import type { ShellCommand } from '../../model/subjects.ts';
import { regexFor } from './regex.ts';

// These run for every rule and each of thousands of commands, in code that has not warmed up, so they use plain loops.

function matchesWord(globs: WordGlob[], word: string, ignoreCase: boolean): boolean {
  for (let index = 0; index < globs.length; index++) {
    const glob = globs[index] as WordGlob;
    if ('regex' in glob) {
      if (regexFor(glob.regex, ignoreCase ? 'is' : 's').test(word)) return true;
    } else if (ignoreCase ? glob.needle === word.toLowerCase() : glob.literal === word) return true;
  }
  return false;
}

function hasOperands(wanted: WordGlob[][], { operands, doubtfulOperands }: ShellCommand, ignoreCase: boolean): boolean {
  let found = 0;
  for (let index = 0; index < operands.length && found < wanted.length; index++) {
    if (found === 0 && index > doubtfulOperands) break;
    if (matchesWord(wanted[found] as WordGlob[], operands[index] as string, ignoreCase)) found++;
  }
  return found === wanted.length;
}

/** `-rf` is also `-fr`, `-rfv` and `-r -f`. A letter that repeats makes it a word or a count, as in `-vv`. */
function hasCluster(wanted: string, flags: string[]): boolean {
  if (wanted.length < 3 || wanted[0] !== '-') return false;
  for (let index = 1; index < wanted.length; index++) {
    const letter = wanted[index] as string;
    if (wanted.indexOf(letter) < index || !flags.includes(`-${letter}`)) return false;
  }
  return true;
}

function hasFlag(wanted: string[], { flags }: ShellCommand, ignoreCase: boolean): boolean {
  if (!ignoreCase) return wanted.some((flag) => flags.includes(flag) || hasCluster(flag, flags));
  return flags.some((flag) => wanted.some((other) => other.toLowerCase() === flag.toLowerCase()));
}

/** Whether a command of this program could match, whatever its shell and words. */
export const mayMatchProgram = ({ programs }: CommandPattern, program: string): boolean =>
  !programs || matchesWord(programs, program, true);

export function matchesCommand(pattern: CommandPattern, command: ShellCommand, caseBlindFiles: boolean): boolean {
  const inPowerShell = command.shell === 'powershell';
  // A native program keeps its own case rules under PowerShell: `git branch -d` is not `-D`.
  const isCmdlet = inPowerShell && /^[A-Z]\w+-[A-Z]/.test(command.program);
  return (
    (!pattern.programs || matchesWord(pattern.programs, command.program, inPowerShell || caseBlindFiles)) &&
    (!pattern.args || hasOperands(pattern.args, command, isCmdlet)) &&
    (!pattern.flags || hasFlag(pattern.flags, command, isCmdlet))
  );
}
