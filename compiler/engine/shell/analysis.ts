import type { FileAccess, ShellCommand } from '../../model/subjects.ts';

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
