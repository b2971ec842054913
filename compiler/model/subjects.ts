export type ShellDialect = 'bash' | 'powershell';

/** One file that a tool call or a shell command reads or writes. */
export interface FileAccess {
  access: 'read' | 'write';
  /** Absolute and normalised, with forward slashes on every system (`C:/Users/a`). */
  path: string;
  /** The text being added to the file, where the call shows it. Of an edit or a patch, only the new lines. */
  content?: string;
  /** `content` is the file's whole new text. */
  whole?: boolean;
  /** The file is deleted or moved away. */
  removed?: boolean;
  /** If the path is a folder, everything in it is affected too. */
  recursive?: boolean;
  /** After a search: the name under which the output shows this file's lines. */
  quotedAs?: string;
}

/** One command that the shell would really run. A wrapper and the command it wraps are listed separately. */
export interface ShellCommand {
  shell: ShellDialect;
  /**
   * Base name without `.exe`. A PowerShell alias is resolved to its cmdlet, such as `Remove-Item`.
   * Empty for a redirection that belongs to no single program.
   */
  program: string;
  /** The words after the program, expanded as far as the command line shows. The rest reads `$NAME` or `$(program)`. */
  argv: string[];
  /** The words that are neither options nor options' values. */
  operands: string[];
  /** How many leading operands `args` may skip: a possible value of an unknown option, `A=b`, `+nightly`, a make target. */
  doubtfulOperands: number;
  /** Options without their values. `-uf` is listed as `-uf`, `-u` and `-f`; abbreviations are spelled out. */
  flags: string[];
  /** The operands as absolute paths, leaving out those that the command line does not reveal. */
  paths: string[];
  /** The globs among its words as absolute patterns, before they were matched against the disk. */
  globs: string[];
  /** Where it runs; absent after a `cd` to an unknown place. */
  cwd?: string;
  files: FileAccess[];
  /** The commands of the previous pipeline stage. */
  pipedFrom: ShellCommand[];
  /** The commands of the next pipeline stage. */
  pipedTo: ShellCommand[];
  /** Commands whose output this one executes as code, such as `curl` in `sh -c "$(curl …)"`. */
  executesOutputOf: ShellCommand[];
}

/** What a rule is judged on: a command, a file, or a file together with the command that touches it. */
export interface Subject {
  command?: ShellCommand;
  file?: FileAccess;
}
