import { FILE_PROGRAMS } from './files.ts';
import { GIT_PROGRAMS } from './git.ts';
import type { Program, Role } from './program.ts';
import { SPECIAL_PROGRAMS, WRAPPERS } from './wrappers.ts';

export interface OptionSyntax {
  /** How many words after the option are its values. */
  values: number;
  /** The rest of its word is a value even though it takes no further word. */
  attached: boolean;
  role: Role;
}

/** A table entry, ready for use. */
export interface Syntax {
  program: Program;
  options: Map<string, OptionSyntax>;
  roles: Role[];
}

/** A table whose keys list several names, by single name. */
export function byName<T>(...tables: Record<string, T>[]): Map<string, T> {
  const entries = new Map<string, T>();
  for (const table of tables) {
    for (const names in table) for (const name of names.split(' ')) entries.set(name, table[names] as T);
  }
  return entries;
}

export const PROGRAMS: Map<string, Program> = byName(FILE_PROGRAMS, GIT_PROGRAMS, WRAPPERS, SPECIAL_PROGRAMS);
/** The programs and subcommands that have subcommands of their own. */
export const PARENTS: Set<string> = new Set();
for (const name of PROGRAMS.keys()) {
  for (let end = name.indexOf(':'); end > 0; end = name.indexOf(':', end + 1)) PARENTS.add(name.slice(0, end));
}

const parsed = new Map<Program, Syntax>();

export function syntaxOf(program: Program): Syntax {
  let syntax = parsed.get(program);
  if (!syntax) {
    syntax = { program, options: new Map(), roles: (program.operands?.split(' ') ?? []) as Role[] };
    for (const option of program.options?.split(' ') ?? []) {
      const [name = '', ...values] = option.split('=');
      const role = (values.at(-1) || 'text') as Role;
      syntax.options.set(name.replace('?', ''), { values: values.length, attached: name.endsWith('?'), role });
    }
    parsed.set(program, syntax);
  }
  return syntax;
}
