import { patchFiles } from '../../../support/patch.ts';
import { hasFlag, optionValue, ownOperands } from '../arguments.ts';
import { addFile } from '../files.ts';
import type { Behaviour, Invocation } from '../invocation.ts';
import { DOTENV_COMMANDS } from '../programs/wrappers.ts';

const applyPatch: Behaviour = ({ command, argv, stdin, scope }) => {
  const { unknowns } = scope.state;
  for (const file of patchFiles(unknowns.show(argv[0] ?? stdin), unknowns.show(scope.cwd))) command.files.push(file);
  return undefined;
};

const dd: Behaviour = (invocation) => {
  const { argv, stdin } = invocation;
  for (const word of argv) {
    if (word.startsWith('if=')) addFile(invocation, word.slice(3), { access: 'read' });
    if (word.startsWith('of=')) addFile(invocation, word.slice(3), { access: 'write', content: stdin });
  }
  return undefined;
};

const zip: Behaviour = (invocation) => {
  const { argv, args } = invocation;
  const excluded = new Set(
    argv.slice(argv.findIndex((word) => word === '-x' || word === '--exclude') + 1 || argv.length),
  );
  const [archive = '', ...members] = ownOperands(args).filter((word) => !excluded.has(word));
  addFile(invocation, archive, { access: 'write' });
  for (const member of members) addFile(invocation, member, { access: 'read', recursive: hasFlag(args, '-r') });
  return undefined;
};

/** What an archive holds is unknown, so without named members it writes `*` in the folder. */
function unpack(invocation: Invocation, folder: string, members: string[]): void {
  for (const member of members.length > 0 ? members : ['*'])
    addFile(invocation, `${folder}/${member}`, { access: 'write' });
}

const tar: Behaviour = (invocation) => {
  if (hasFlag(invocation.args, '-x --extract --get') && !hasFlag(invocation.args, '-O --to-stdout'))
    unpack(invocation, '.', ownOperands(invocation.args));
  return undefined;
};

const unzip: Behaviour = (invocation) => {
  const { args } = invocation;
  const [archive, ...members] = ownOperands(args);
  if (archive && !hasFlag(args, '-l -t -p -c -v -z -Z'))
    unpack(invocation, optionValue(args, '-d') ?? '.', hasFlag(args, '-x') ? [] : members);
  return undefined;
};

const dotenv: Behaviour = (invocation) => {
  const { args } = invocation;
  const access = args.name.endsWith('set') ? 'write' : 'read';
  addFile(invocation, optionValue(args, '-f --file --env-file') ?? '.env', { access });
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
