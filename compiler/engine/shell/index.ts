import type { ShellDialect } from '../../model/subjects.ts';
import { PastLimit } from '../limits.ts';
import { interpretBash } from './bash/index.ts';
import { interpretCmd } from './cmd.ts';
import { MAX_COMMAND_LENGTH, TOO_DEEP, TOO_LONG } from './limits.ts';
import { baseName } from './locate.ts';
import { interpretPowerShell } from './powershell/index.ts';
import { Scope } from './scope.ts';
import { AnalysisState, type ShellAnalysis, type ShellPlace } from './state.ts';

export function analyseShell(command: string, dialect: ShellDialect, place: ShellPlace): ShellAnalysis {
  if (command.length > MAX_COMMAND_LENGTH) return { commands: [], refusal: TOO_LONG };
  const state = new AnalysisState(place, { bash: interpretBash, powershell: interpretPowerShell, cmd: interpretCmd });
  const scope = new Scope(state);
  for (const name of ['HOME', 'USERPROFILE']) scope.set(name, [place.home]);
  for (const name of ['USER', 'LOGNAME', 'USERNAME']) scope.set(name, [baseName(place.home)]);
  scope.set('SHELL', ['sh']);
  try {
    scope.interpret(dialect, command.replaceAll('\r\n', '\n').replace(/^\ufeff/, ''), '');
    // A copy, since a handler may set its own trap again.
    for (const trap of [...state.traps]) trap();
    return { commands: state.commands, redirected: state.redirected, unlisted: state.unlisted };
  } catch (error) {
    if (error instanceof PastLimit) return { commands: state.commands, refusal: error.message };
    // The stack or a string ran out before a stated limit was reached.
    if (error instanceof RangeError) return { commands: state.commands, refusal: TOO_DEEP };
    throw error;
  }
}
