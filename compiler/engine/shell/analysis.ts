import type { ShellCommand, ShellDialect } from '../../model/subjects.ts';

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
}

export type AnalyseShell = (command: string, dialect: ShellDialect, place: ShellPlace) => ShellAnalysis;
