import { hasFlag, isIdle, wordsFor } from './arguments.ts';
import type { Call } from './call.ts';
import { addFile } from './files.ts';
import { baseName, kindOnDisk } from './locate.ts';
import type { Role } from './programs/program.ts';

/** One letter before the colon is a drive. */
const PREFIX = /^(?:[^/:]{2,})?:/;

/** The file of `HEAD:file`; none for a range of commits, or a pathspec that leaves files out. */
const inRevision = (word: string): string =>
  /^:(?:[!^]|\(.*exclude)|[^/.]\.{2,3}[^/.]/.test(word) ? '' : word.replace(PREFIX, '');

function addTransfer(call: Call, role: Role, recursive: boolean): void {
  const { command, args, scope } = call;
  const sources = wordsFor(args, role);
  const [into] = wordsFor(args, 'into');
  const destination = into ?? (sources.length > 1 ? sources.pop() : undefined);
  const isLocal = (word: string): boolean => !(args.program.prefix === 'host' && PREFIX.test(word));
  for (const source of role === 'link' ? [] : sources.filter(isLocal)) {
    addFile(command, source, { access: 'read', recursive }, scope);
    if (role === 'move') addFile(command, source, { access: 'write', removed: true, recursive }, scope);
  }
  if (destination === undefined || !isLocal(destination)) return;
  const isFolder =
    into !== undefined ||
    /[\\/]$|(?:^|\/)\.\.?$/.test(destination) ||
    kindOnDisk(scope.locate(destination)) === 'folder';
  if (!isFolder) addFile(command, destination, { access: 'write', recursive }, scope);
  for (const source of isFolder || sources.length > 1 ? sources : []) {
    const name = baseName(source.replace(PREFIX, ''));
    // Pouring one folder's contents into another leaves the rest of that one alone.
    const pours = /^(?:\.{0,2}|\*\*)$/.test(name) || (args.name === 'rsync' && source.endsWith('/'));
    addFile(
      command,
      pours ? destination : `${destination}/${name}`,
      { access: 'write', recursive: recursive && !pours },
      scope,
    );
  }
}

/** The new text in the substitutions of a sed or perl script. */
const replacementsIn = (script: string): string =>
  [...script.matchAll(/\bs([/|#,@])(?:\\.|(?!\1)[^\\\n]){0,1000}\1((?:\\.|(?!\1)[^\\\n]){0,1000})\1/g)]
    .map((match) => match[2])
    .join('\n');

/** Notes the files that the tables say a call reads and writes. `content` is the text that it writes. */
export function addAccesses(call: Call, content?: string): void {
  const { command, args, scope } = call;
  const { program } = args;
  if (!(program.operands || program.options) || isIdle(args)) return;
  const recursive = program.recursive === 'always' || hasFlag(args, program.recursive);
  const inPlace = hasFlag(args, program.inPlace);
  const written = inPlace ? wordsFor(args, 'pattern').map(replacementsIn).join('\n') : content;
  let transfer: Role | undefined;
  for (const { role, word } of args.values) {
    if (role === 'read' || role === 'edit') {
      addFile(command, program.prefix === 'revision' ? inRevision(word) : word, { access: 'read', recursive }, scope);
    }
    if (role === 'write' || role === 'edit' || (role === 'read' && inPlace)) {
      addFile(command, word, { access: 'write', content: written }, scope);
    } else if (role === 'remove') addFile(command, word, { access: 'write', removed: true, recursive }, scope);
    else if (role === 'patterns' || (role === 'filter' && !word.startsWith('!')))
      addFile(command, word, { access: 'read' }, scope);
    else if (role === 'upload')
      addFile(command, /^(?:\w*=?@|\w+=<)([^;]*)/.exec(word)?.[1] ?? '', { access: 'read' }, scope);
    else if (role === 'url' && word.startsWith('file://')) addFile(command, word.slice(7), { access: 'read' }, scope);
    else if (role === 'copy' || role === 'move' || role === 'link') transfer = role;
  }
  if (transfer) addTransfer(call, transfer, recursive);
  if (program.searches && recursive && !call.stdin && wordsFor(args, 'read').length === 0)
    addFile(command, '.', { access: 'read', recursive }, scope);
}
