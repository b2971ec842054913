import { isFolder } from '../../support/probe.ts';
import { hasFlag, isIdle, wordsFor } from './arguments.ts';
import { addFile } from './files.ts';
import type { Invocation } from './invocation.ts';
import { baseName } from './locate.ts';
import type { Role } from './programs/program.ts';

/** One letter before the colon is a drive. */
const PREFIX = /^(?:[^/:]{2,})?:/;

/** The file of `HEAD:file`; none for a range of commits, or a pathspec that leaves files out. */
const inRevision = (word: string): string =>
  /^:(?:[!^]|\(.*exclude)|[^/.]\.{2,3}[^/.]/.test(word) ? '' : word.replace(PREFIX, '');

function addTransfer(invocation: Invocation, role: Role, recursive: boolean): void {
  const { args, scope } = invocation;
  const sources = wordsFor(args, role);
  const [into] = wordsFor(args, 'into');
  const destination = into ?? (sources.length > 1 ? sources.pop() : undefined);
  const isLocal = (word: string): boolean => !(args.program.prefix === 'host' && PREFIX.test(word));
  for (const source of role === 'link' ? [] : sources.filter(isLocal)) {
    addFile(invocation, source, { access: 'read', recursive });
    if (role === 'move') addFile(invocation, source, { access: 'write', removed: true, recursive });
  }
  if (destination === undefined || !isLocal(destination)) return;
  const intoFolder =
    into !== undefined || /[\\/]$|(?:^|\/)\.\.?$/.test(destination) || isFolder(scope.locate(destination));
  if (!intoFolder) addFile(invocation, destination, { access: 'write', recursive });
  for (const source of intoFolder || sources.length > 1 ? sources : []) {
    const name = baseName(source.replace(PREFIX, ''));
    // Copying only a folder's contents leaves the rest of the destination alone.
    const contentsOnly = /^(?:\.{0,2}|\*\*)$/.test(name) || (args.name === 'rsync' && source.endsWith('/'));
    addFile(invocation, contentsOnly ? destination : `${destination}/${name}`, {
      access: 'write',
      recursive: recursive && !contentsOnly,
    });
  }
}

/** The new text in the substitutions of a sed or perl script. */
const replacementsIn = (script: string): string =>
  [...script.matchAll(/\bs([/|#,@])(?:\\.|(?!\1)[^\\\n]){0,1000}\1((?:\\.|(?!\1)[^\\\n]){0,1000})\1/g)]
    .map((match) => match[2])
    .join('\n');

/** Notes the files that the tables say a command reads and writes. `content` is the text that it writes. */
export function addAccesses(invocation: Invocation, content?: string): void {
  const { args } = invocation;
  const { program } = args;
  if (!(program.operands || program.options) || isIdle(args)) return;
  const recursive = program.recursive === 'always' || hasFlag(args, program.recursive);
  const inPlace = hasFlag(args, program.inPlace);
  const written = inPlace ? wordsFor(args, 'pattern').map(replacementsIn).join('\n') : content;
  let transfer: Role | undefined;
  for (const { role, word } of args.values) {
    if (role === 'read' || role === 'edit') {
      addFile(invocation, program.prefix === 'revision' ? inRevision(word) : word, { access: 'read', recursive });
    }
    if (role === 'write' || role === 'edit' || (role === 'read' && inPlace)) {
      addFile(invocation, word, { access: 'write', content: written });
    } else if (role === 'remove') addFile(invocation, word, { access: 'write', removed: true, recursive });
    else if (role === 'patterns' || (role === 'filter' && !word.startsWith('!')))
      addFile(invocation, word, { access: 'read' });
    else if (role === 'upload')
      addFile(invocation, /^(?:\w*=?@|\w+=<)([^;]*)/.exec(word)?.[1] ?? '', { access: 'read' });
    else if (role === 'url' && word.startsWith('file://')) addFile(invocation, word.slice(7), { access: 'read' });
    else if (role === 'copy' || role === 'move' || role === 'link') transfer = role;
  }
  if (transfer) addTransfer(invocation, transfer, recursive);
  if (program.searches && recursive && !invocation.stdin && wordsFor(args, 'read').length === 0)
    addFile(invocation, '.', { access: 'read', recursive });
}
