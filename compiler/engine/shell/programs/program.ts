/** What a program does with an operand or with an option's value. */
export type Role =
  | 'text'
  | 'read'
  | 'write'
  /** Read and written. */
  | 'edit'
  | 'remove'
  /** The last such operand is the destination, unless an option has the role `into`. */
  | 'copy'
  | 'move'
  | 'link'
  | 'into'
  /** A search pattern or an editing script. An option with this role takes the place of the operand. */
  | 'pattern'
  /** A file that holds them, and is read. */
  | 'patterns'
  /** A glob that picks the files to read. */
  | 'filter'
  /** Read when it starts with `@`, or has `=@` in it. */
  | 'upload'
  /** Read when it starts with `file://`. */
  | 'url'
  | 'cwd'
  /** A line for a POSIX shell. As an operand it takes in the words after it. */
  | 'code'
  /** The first word of a wrapped command. An option has this role only before the first operand. */
  | 'command';

/** Lists are separated by spaces. */
export interface Program {
  /** `-f` is a switch, `-n=` takes a value, and `-o=write` gives the value a role. `-i?` takes only an attached value. */
  options?: string;
  /** The operands' roles in order; the last one repeats. */
  operands?: string;
  /** Options are whole words: never clusters of letters, never abbreviated. */
  wholeWords?: true;
  /** The options that make it descend into folders, or `always`. */
  recursive?: string;
  /** The options that make it write the files that it reads. */
  inPlace?: string;
  /** The options with which it touches no file and runs no command. */
  idle?: string;
  /** The options that cancel those. */
  active?: string;
  /** It is idle without one of these options. */
  needs?: string;
  /** The options with which it starts a shell when it is given no command, or `always`. */
  shell?: string;
  /** The words after which the rest is a wrapped command. */
  commandAfter?: string;
  /** Given no file, a recursive run reads the working directory. */
  searches?: true;
  /** Each operand is a job of its own, so a rule's `args` can start at any of them. */
  targets?: true;
  /** Its operands can be `host:path`, which is no file here, or `revision:path`, which stands for one. */
  prefix?: 'host' | 'revision';
}

/** Keys list the programs that share an entry. A subcommand is `program:subcommand`. */
export type ProgramTable = Record<string, Program>;
