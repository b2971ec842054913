import type { FileAccess, ShellCommand, ShellDialect } from '../../model/subjects.ts';
import { PastLimit } from '../limits.ts';
import { Functions } from './functions.ts';
import { MAX_EXPANSION, MAX_NESTING, TOO_DEEP, tooMany } from './limits.ts';
import type { Scope } from './scope.ts';
import { Unknowns } from './unknowns.ts';

/** Where a command line would run. Paths are spelled as `resolvePath` returns them. */
export interface ShellPlace {
  cwd: string;
  root: string;
  home: string;
}

export interface ShellAnalysis {
  commands: ShellCommand[];
  /** Set when a limit stopped the analysis, so `commands` is incomplete. It says which limit, for the agent. */
  refusal?: string;
  /** The files that the shell itself opens for a command. */
  redirected?: Set<FileAccess>;
  /** Names something that the line does and that `commands` does not show, such as setting a variable. */
  unlisted?: string;
}

export type Language = ShellDialect | 'cmd';
/** Follows a piece of code without executing it, and returns what it would print. */
export type Interpreter = (code: string, stdin: string, scope: Scope) => string;

/** What the analysis of one command line has found and spent so far. */
export class AnalysisState {
  readonly place: ShellPlace;
  readonly interpreters: Record<Language, Interpreter>;
  readonly commands: ShellCommand[] = [];
  readonly unknowns = new Unknowns();
  readonly functions = new Functions();
  /** The text of the files that the command line itself writes, by path. */
  readonly written = new Map<string, string>();
  readonly listings = new Map<string, string[]>();
  /** The words that stand for what a search picks on disk, with the search. */
  readonly searches = new Map<string, () => string[]>();
  /** Followed last, when the variables that they clean up after have their values. */
  readonly traps: (() => void)[] = [];
  readonly redirected = new Set<FileAccess>();
  /** The first thing that the line does beyond running its commands. */
  unlisted: string | undefined;
  private readonly left = { ...MAX_EXPANSION };
  private depth = 0;

  constructor(place: ShellPlace, interpreters: Record<Language, Interpreter>) {
    this.place = place;
    this.interpreters = interpreters;
  }

  spend(what: keyof typeof MAX_EXPANSION, amount: number): void {
    this.left[what] -= amount;
    if (this.left[what] < 0) throw new PastLimit(tooMany(what));
  }

  nested<T>(work: () => T): T {
    if (++this.depth > MAX_NESTING) throw new PastLimit(TOO_DEEP);
    const result = work();
    this.depth--;
    return result;
  }
}
