import { posix } from 'node:path';
import { addAccesses } from '../accesses.ts';
import { hasFlag, optionValue } from '../arguments.ts';
import { type Call, record } from '../call.ts';
import { knownText } from '../files.ts';
import { invoke } from '../invoke.ts';
import { ALL_BELOW, asLines, linesOf, someOf } from '../lists.ts';
import { baseName, kindOnDisk } from '../locate.ts';
import type { Scope } from '../scope.ts';
import { PICK, standFor } from '../search.ts';
import { hasUnknown } from '../unknowns.ts';
import { type Argument, bind, findCmdlet } from './binding.ts';
import { isSameText } from './members.ts';

const valuesOf = ({ args }: Call, parameter: string): string[] =>
  args.values.filter(({ option }) => option === parameter).map(({ word }) => word);

/** With `-Recurse`, the last part of a path is a name to look for at any depth. */
function atAnyDepth(path: string, { args, scope }: Call): string {
  const word = path.replaceAll('\\', '/');
  const type = hasFlag(args, '-Directory') ? 'd' : hasFlag(args, '-File') ? 'f' : 'dfl';
  const excluded = args.values.flatMap((value) => (value.option === '-Exclude' ? ['!', '-iname', value.word] : []));
  standFor(word, posix.dirname(word), ['-type', type, '-iname', baseName(word), ...excluded, PICK], scope);
  return word;
}

function childItems(call: Call): string {
  const { args, scope } = call;
  const paths = valuesOf(call, '-Path');
  const narrowed = hasFlag(args, '-Filter -Include') || args.operands.length > paths.length;
  const recursive = hasFlag(args, '-Recurse');
  const inside = (path: string): string => {
    const isPattern = /[*?]/.test(path) || (narrowed && path !== '.');
    if (isPattern) return recursive && baseName(path) !== '*' ? atAnyDepth(path, call) : path;
    return kindOnDisk(scope.locate(path)) === 'file' ? path : path + (recursive ? ALL_BELOW : '/*');
  };
  return asLines((paths.length > 0 ? paths : ['.']).map(inside));
}

function startProcess(call: Call): void {
  const scope = call.scope.fork();
  scope.changeFolder(optionValue(call.args, '-WorkingDirectory') ?? '.');
  const words =
    valuesOf(call, '-ArgumentList')
      .join(' ')
      .match(/(?:"[^"]*"|[^\s"])+/g) ?? [];
  const program = optionValue(call.args, '-Path') ?? '';
  scope.trace.nested(() => invoke([program, ...words.map((word) => word.replaceAll('"', ''))], '', scope));
}

/** Any cmdlet that is handed a script block runs it, with each known input as `$_`. */
function runBlocks({ argv, stdin, scope }: Call): string {
  const items = linesOf(stdin);
  let output = '';
  for (const block of argv.filter((word) => scope.trace.functions.has(word))) {
    for (const item of items.length > 0 ? items : [undefined]) {
      scope.set('$_', item === undefined ? undefined : [item]);
      output += scope.trace.functions.call(block, [], '', scope) ?? '';
    }
  }
  return output;
}

/** Carries out a cmdlet's effect on the shell, and returns its output where that can be known. */
function follow(call: Call): string | undefined {
  const { command, args, stdin, scope } = call;
  const paths = valuesOf(call, '-Path');
  const fromBlocks = runBlocks(call);
  switch (args.name) {
    case 'Set-Location':
      scope.changeFolder(paths[0] ?? '~');
      return '';
    case 'Push-Location':
      scope.pushFolder(paths[0] ?? '.');
      return '';
    case 'Pop-Location':
      scope.popFolder();
      return '';
    case 'Get-Location':
      return `${scope.cwd}\n`;
    case 'Get-Item':
    case 'Resolve-Path':
    case 'Convert-Path':
      return asLines(paths.map((path) => scope.locate(path)));
    case 'Get-ChildItem':
      return childItems(call);
    case 'Join-Path':
      return `${[...paths, ...valuesOf(call, '-ChildPath')].join('/')}\n`;
    case 'Split-Path':
      if (paths.some(hasUnknown)) return undefined;
      return asLines(
        paths.map((path) => (hasFlag(args, '-Leaf') ? baseName(path) : posix.dirname(path.replaceAll('\\', '/')))),
      );
    case 'Get-Content':
      return paths.length === 1 ? knownText(paths[0] as string, stdin, scope) : undefined;
    case 'Write-Output':
      return asLines(args.operands);
    case 'Select-Object': {
      const items = linesOf(stdin).map((item) => (hasFlag(args, '-First -Last -Skip -Index') ? someOf(item) : item));
      const name = optionValue(args, '-ExpandProperty');
      return name && !isSameText(name) ? undefined : asLines(items);
    }
    case 'Sort-Object':
    case 'Out-String':
    case 'Tee-Object':
      return stdin;
    case 'Invoke-Expression':
      return scope.interpret('powershell', optionValue(args, '-Command') ?? stdin, '', command);
    case 'Start-Process':
      startProcess(call);
      return '';
    case 'ForEach-Object':
    case 'Invoke-Command':
      return fromBlocks || undefined;
    default:
      return undefined;
  }
}

/** Follows a function, a cmdlet or a program, and returns what it would print. */
export function runCommand(name: string, given: Argument[], stdin: string, scope: Scope): string {
  const argv = given.flatMap(({ values }) => values);
  const fromFunction = scope.trace.functions.call(name.toLowerCase(), argv, stdin, scope);
  if (fromFunction !== undefined) return fromFunction;
  if (/^cd(?:\.\.|\\|~)$/i.test(name)) return runCommand('cd', [{ values: [name.slice(2)], bare: false }], '', scope);
  const known = findCmdlet(name, given);
  if (!known) {
    const words = argv.filter((word) => word !== '--%');
    // `pwsh -Command { … }` takes a block, too.
    const blocks = /^(?:pwsh|powershell)/i.test(name) ? words : [];
    for (const block of blocks) scope.trace.functions.call(block, [], '', scope.fork());
    return invoke([name, ...words], stdin, scope);
  }
  const args = bind(known, given, stdin, scope);
  const command = record(known.name, argv, args, scope);
  const call: Call = { command, argv, args, stdin, scope, invoke };
  addAccesses(call, valuesOf(call, '-Value').join('\n') || stdin);
  return follow(call) ?? `${scope.trace.unknowns.outputOf(command, stdin)}\n`;
}
