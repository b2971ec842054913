import { addFile } from '../files.ts';
import { record } from '../invocation.ts';
import type { Scope } from '../scope.ts';

const SPECIAL_FOLDERS: Record<string, string> = { userprofile: '', desktop: '/Desktop', mydocuments: '/Documents' };

/** Whether a member gives the text that its object stands for here. */
export const isSameText = (member: string): boolean =>
  /^(?:path|fullname|providerpath|content|tostring|trim|trimend)$/i.test(member);

/** What `.Name` gives for each of `values`. */
export function property(name: string, values: string[], scope: Scope): string[] {
  if (isSameText(name)) return values;
  return /^parent$/i.test(name) ? values.map((value) => `${value}/..`) : [scope.state.unknowns.variable(name)];
}

/** A call of a .NET method, listed as a command named after the method. `owner` is the type of a static one. */
export function callMethod(owner: string, name: string, target: string[], args: string[], scope: Scope): string[] {
  const method = `${owner.replace(/^.*\./s, '')}::${name}`.toLowerCase();
  const [first = '', second = ''] = args;
  if (isSameText(name)) return target;
  if (method === 'path::combine') return [args.join('/')];
  if (method === 'environment::getfolderpath' && Object.hasOwn(SPECIAL_FOLDERS, first.toLowerCase())) {
    return [scope.state.place.home + SPECIAL_FOLDERS[first.toLowerCase()]];
  }
  const command = record(name, args, { operands: args, doubtfulOperands: 0, flags: [] }, scope);
  if (method === 'scriptblock::create') return [scope.interpret('powershell', first, '', command)];
  if (/^file::(?:read|open)/.test(method)) addFile({ command, scope }, first, { access: 'read' });
  if (/^file::(?:write|append)/.test(method)) addFile({ command, scope }, first, { access: 'write', content: second });
  if (/^(?:file|directory)::delete$/.test(method)) {
    addFile({ command, scope }, first, { access: 'write', removed: true, recursive: second === 'True' });
  }
  return [scope.state.unknowns.outputOf(command, [...target, ...args].join('\n'))];
}
