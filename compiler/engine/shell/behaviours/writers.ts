import { patchFiles } from '../../../support/patch.ts';
import { hasFlag, optionValue, ownOperands } from '../arguments.ts';
import type { Behaviour, Call } from '../call.ts';
import { addFile } from '../files.ts';
import { DOTENV_COMMANDS } from '../programs/wrappers.ts';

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

/** What an archive holds is unknown, so without named members it writes `*` in the folder. */
function unpack({ command, scope }: Call, folder: string, members: string[]): void {
  for (const member of members.length > 0 ? members : ['*'])
    addFile(command, `${folder}/${member}`, { access: 'write' }, scope);
}

const tar: Behaviour = (call) => {
  if (hasFlag(call.args, '-x --extract --get') && !hasFlag(call.args, '-O --to-stdout'))
    unpack(call, '.', ownOperands(call.args));
  return undefined;
};

const unzip: Behaviour = (call) => {
  const { args } = call;
  const [archive, ...members] = ownOperands(args);
  if (archive && !hasFlag(args, '-l -t -p -c -v -z -Z'))
    unpack(call, optionValue(args, '-d') ?? '.', hasFlag(args, '-x') ? [] : members);
  return undefined;
};

const dotenv: Behaviour = ({ command, args, scope }) => {
  const access = args.name.endsWith('set') ? 'write' : 'read';
  addFile(command, optionValue(args, '-f --file --env-file') ?? '.env', { access }, scope);
  return undefined;
};

/** Programs that name their files in a way of their own. */
export const WRITERS: Record<string, Behaviour> = {
  'apply_patch applypatch': applyPatch,
  dd,
  zip,
  'tar bsdtar': tar,
  unzip,
  [DOTENV_COMMANDS]: dotenv,
};
