import { type Condition, concernsFiles } from '../../model/policy.ts';
import type { ShellCommand } from '../../model/subjects.ts';
import { matchesCommand, mayMatchProgram } from './commands.ts';

/** A command line's commands, sorted once so that each rule looks only at those that could concern it. */
export class CommandIndex {
  readonly commands: ShellCommand[];
  private readonly caseBlind: boolean;
  /** Positions in `commands`. */
  private readonly byProgram = new Map<string, number[]>();
  private readonly byAccess = { read: [] as number[], write: [] as number[] };

  constructor(commands: ShellCommand[], caseBlind: boolean) {
    this.commands = commands;
    this.caseBlind = caseBlind;
    commands.forEach(({ program, files }, position) => {
      const positions = this.byProgram.get(program);
      if (positions) positions.push(position);
      else this.byProgram.set(program, [position]);
      for (const { access } of files) this.byAccess[access].push(position);
    });
  }

  /** In their order, the commands that might meet one of the conditions. */
  candidates(conditions: Condition[]): ShellCommand[] {
    if (conditions.some((condition) => !condition.command && !concernsFiles(condition))) return this.commands;
    const positions = new Set(conditions.flatMap((condition) => this.positionsFor(condition)));
    return [...positions].sort((a, b) => a - b).map((position) => this.commands[position] as ShellCommand);
  }

  private positionsFor({ command, read, write, content }: Condition): number[] {
    if (!command) return (read ? this.byAccess.read : []).concat(write || content ? this.byAccess.write : []);
    return command.flatMap((pattern) =>
      [...this.byProgram]
        .filter(([program]) => mayMatchProgram(pattern, program))
        .flatMap(([, positions]) =>
          positions.filter((position) =>
            matchesCommand(pattern, this.commands[position] as ShellCommand, this.caseBlind),
          ),
        ),
    );
  }
}
