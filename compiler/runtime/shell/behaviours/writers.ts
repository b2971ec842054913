import { patchFiles } from '../../patch.ts';
import { hasFlag, optionValue, ownOperands } from '../arguments.ts';
import { addFile, type Behaviour, knownText } from '../call.ts';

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

/** A call that opens a file by a literal name. Groups: the function, the name, and a mode or method after it. */
const FILE_CALL =
  /\b(open|Path|(?:read|write|append)File(?:Sync)?|File\.(?:read|write)|file_(?:get|put)_contents)\(\s{0,9}r?["'`]([^"'`\n]{1,500})["'`]\s{0,9}(?:,\s{0,9}(?:mode=)?["']([rwaxbt+]{1,3})["']|\)\.((?:read|write)_))?/g;

/** Other languages are not parsed, but an inline script's plainest file calls are seen. */
const inlineScript: Behaviour = ({ command, args, stdin, scope }) => {
  const file = optionValue(args, '-m') ?? ownOperands(args)[0] ?? '-';
  const code =
    optionValue(args, args.name === 'php' ? '-r' : '-c -e -p --eval --print') ?? knownText(file, stdin, scope) ?? '';
  for (const [, name = '', path = '', mode = '', method = ''] of code.matchAll(FILE_CALL)) {
    if (name === 'Path' && !method) continue;
    const writes = /write|append|put/.test(name) || /[wax+]/.test(mode) || method === 'write_';
    addFile(command, path, { access: writes ? 'write' : 'read' }, scope);
  }
  return undefined;
};

/** Programs that name their files in a way of their own. */
export const WRITERS: Record<string, Behaviour> = {
  'apply_patch applypatch': applyPatch,
  dd,
  zip,
  'python python2 python3 py node bun ruby php': inlineScript,
};
