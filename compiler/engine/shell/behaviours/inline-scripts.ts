import { optionValue, ownOperands } from '../arguments.ts';
import { type Behaviour, recordScript } from '../call.ts';
import { addFile, knownText } from '../files.ts';

/** A call that opens a file by a literal name. Groups: the function, the name, and a mode or method after it. */
const FILE_CALL =
  /\b(open|Path|(?:read|write|append)File(?:Sync)?|(?:File|IO)\.(?:read|readlines|foreach|write)|file_(?:get|put)_contents)\(\s{0,9}(?:[\w.]{0,9}expand(?:user|_path)\()?r?["'`]([^"'`\n]{1,500})["'`](?:\)(?=[,)])|\)\.expanduser\()?\s{0,9}(?:,\s{0,9}(?:mode=)?["']([rwaxbt+]{1,3})["']|\)\.((?:read|write)_))?/g;

/** Other languages are not parsed, but an inline script's plainest file calls are seen. */
const inlineScript: Behaviour = ({ command, argv, args, stdin, scope, invoke }) => {
  // `python -m pip` is `pip`.
  if (args.wrapped.length > 0) return scope.trace.nested(() => invoke(args.wrapped, stdin, scope.fork()));
  const [file = '-'] = ownOperands(args);
  if (/\.(?:py|[cm]?[jt]s|rb|php)$/.test(file)) recordScript(file, argv.slice(argv.indexOf(file) + 1), scope);
  const code =
    optionValue(args, args.name === 'php' ? '-r' : '-c -e -p --eval --print') ?? knownText(file, stdin, scope) ?? '';
  for (const [, name = '', path = '', mode = '', method = ''] of code.matchAll(FILE_CALL)) {
    if (name === 'Path' && !method) continue;
    const writes = /write|append|put/.test(name) || /[wax+]/.test(mode) || method === 'write_';
    addFile(
      command,
      path.replace(/^~(?=\/)/, () => scope.trace.place.home),
      { access: writes ? 'write' : 'read' },
      scope,
    );
  }
  return undefined;
};

export const INLINE_SCRIPTS: Record<string, Behaviour> = {
  'python py node bun ruby php': inlineScript,
};
