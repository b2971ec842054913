import { Table } from '../table.ts';
import { FILE_PROGRAMS } from './files.ts';
import { GIT_PROGRAMS } from './git.ts';
import type { Program, Role } from './program.ts';
import { TOOLS } from './tools.ts';
import { SPECIAL_PROGRAMS, WRAPPERS } from './wrappers.ts';

interface OptionSyntax {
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

export const PROGRAMS: Table<Program> = new Table(FILE_PROGRAMS, GIT_PROGRAMS, TOOLS, WRAPPERS, SPECIAL_PROGRAMS);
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
