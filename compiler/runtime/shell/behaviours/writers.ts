import { patchFiles } from '../../patch.ts';
import { hasFlag, ownOperands } from '../arguments.ts';
import type { Behaviour } from '../call.ts';
import { addFile } from '../files.ts';

const applyPatch: Behaviour = ({ command, argv, stdin, scope }) => {
  const { unknowns } = scope.trace;
  for (const file of patchFiles(unknowns.show(argv[0] ?? stdin), unknowns.show(scope.cwd))) command.files.push(file);
  return undefined;
};

const dd: Behaviour = ({ command, argv, stdin, scope }) => {
  for (const word of argv) {
    if (word.startsWith('if=')) addFile(command, word.slice(3), { access: 'read' }, scope);
    if (word.startsWith('of=')) addFile(command, word.slice(3), { access: 'write', content: stdin }, scope);
  }
  return undefined;
};

const zip: Behaviour = ({ command, argv, args, scope }) => {
  const excluded = new Set(
    argv.slice(argv.findIndex((word) => word === '-x' || word === '--exclude') + 1 || argv.length),
  );
  const [archive = '', ...members] = ownOperands(args).filter((word) => !excluded.has(word));
  addFile(command, archive, { access: 'write' }, scope);
  for (const member of members) addFile(command, member, { access: 'read', recursive: hasFlag(args, '-r') }, scope);
  return undefined;
};

/** Programs that name their files in a way of their own. */
export const WRITERS: Record<string, Behaviour> = {
  'apply_patch applypatch': applyPatch,
  dd,
  zip,
};
