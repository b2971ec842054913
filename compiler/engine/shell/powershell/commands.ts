import { posix } from 'node:path';
import { isFile } from '../../../support/probe.ts';
import { addAccesses } from '../accesses.ts';
import { hasFlag, optionValue } from '../arguments.ts';
import { knownText } from '../files.ts';
import { type Invocation, record } from '../invocation.ts';
import { invoke } from '../invoke.ts';
import { ALL_BELOW, asLines, itemsOf, someOf } from '../lists.ts';
import { baseName } from '../locate.ts';
import type { Scope } from '../scope.ts';
import { PICK, standFor } from '../search.ts';
import { hasUnknown } from '../unknowns.ts';
import { bind, type CmdletArgument, findCmdlet } from './binding.ts';
import { isSameText } from './members.ts';

const valuesOf = ({ args }: Invocation, parameter: string): string[] =>
  args.values.filter(({ option }) => option === parameter).map(({ word }) => word);

/** With `-Recurse`, the last part of a path is a name to look for at any depth. */
function atAnyDepth(path: string, { args, scope }: Invocation): string {
  const word = path.replaceAll('\\', '/');
  const type = hasFlag(args, '-Directory') ? 'd' : hasFlag(args, '-File') ? 'f' : 'dfl';
  const excluded = args.values.flatMap((value) => (value.option === '-Exclude' ? ['!', '-iname', value.word] : []));
  standFor(word, posix.dirname(word), ['-type', type, '-iname', baseName(word), ...excluded, PICK], scope);
  return word;
}

function childItems(invocation: Invocation): string {
  const { args, scope } = invocation;
  const paths = valuesOf(invocation, '-Path');
  const narrowed = hasFlag(args, '-Filter -Include') || args.operands.length > paths.length;
  const recursive = hasFlag(args, '-Recurse');
  const inside = (path: string): string => {
    const isPattern = /[*?]/.test(path) || (narrowed && path !== '.');
    if (isPattern) return recursive && baseName(path) !== '*' ? atAnyDepth(path, invocation) : path;
    return isFile(scope.locate(path)) ? path : path + (recursive ? ALL_BELOW : '/*');
  };
  return asLines((paths.length > 0 ? paths : ['.']).map(inside));
}

function startProcess(invocation: Invocation): void {
  const scope = invocation.scope.fork();
  scope.changeFolder(optionValue(invocation.args, '-WorkingDirectory') ?? '.');
  const words =
    valuesOf(invocation, '-ArgumentList')
      .join(' ')
      .match(/(?:"[^"]*"|[^\s"])+/g) ?? [];
  const program = optionValue(invocation.args, '-Path') ?? '';
  scope.state.nested(() => invoke([program, ...words.map((word) => word.replaceAll('"', ''))], '', scope));
}

/** Any cmdlet that is handed a script block runs it, with each known input as `$_`. */
function runBlocks({ argv, stdin, scope }: Invocation): string {
  const items = itemsOf(stdin);
  let output = '';
  for (const block of argv.filter((word) => scope.state.functions.has(word))) {
    for (const item of items.length > 0 ? items : [undefined]) {
      scope.set('$_', item === undefined ? undefined : [item]);
      output += scope.state.functions.call(block, [], '', scope) ?? '';
    }
  }
  return output;
}

/** Carries out a cmdlet's effect on the shell, and returns its output where that can be known. */
function follow(invocation: Invocation): string | undefined {
  const { command, args, stdin, scope } = invocation;
  const paths = valuesOf(invocation, '-Path');
  const fromBlocks = runBlocks(invocation);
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
      return childItems(invocation);
    case 'Join-Path':
      return `${[...paths, ...valuesOf(invocation, '-ChildPath')].join('/')}\n`;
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
      const items = itemsOf(stdin).map((item) => (hasFlag(args, '-First -Last -Skip -Index') ? someOf(item) : item));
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
      startProcess(invocation);
      return '';
    case 'ForEach-Object':
    case 'Invoke-Command':
      return fromBlocks || undefined;
    default:
      return undefined;
  }
}

/** Follows a function, a cmdlet or a program, and returns what it would print. */
export function runCommand(name: string, given: CmdletArgument[], stdin: string, scope: Scope): string {
  const argv = given.flatMap(({ values }) => values);
  const fromFunction = scope.state.functions.call(name.toLowerCase(), argv, stdin, scope);
  if (fromFunction !== undefined) return fromFunction;
  if (/^cd(?:\.\.|\\|~)$/i.test(name)) return runCommand('cd', [{ values: [name.slice(2)], bare: false }], '', scope);
  const known = findCmdlet(name, given);
  if (!known) {
    const words = argv.filter((word) => word !== '--%');
    // `pwsh -Command { … }` takes a block, too.
    const blocks = /^(?:pwsh|powershell)/i.test(name) ? words : [];
    for (const block of blocks) scope.state.functions.call(block, [], '', scope.fork());
    return invoke([name, ...words], stdin, scope);
  }
  const args = bind(known, given, stdin, scope);
  const command = record(known.name, argv, args, scope);
  const invocation: Invocation = { command, argv, args, stdin, scope, invoke };
  addAccesses(invocation, valuesOf(invocation, '-Value').join('\n') || stdin);
  return follow(invocation) ?? `${scope.state.unknowns.outputOf(command, stdin)}\n`;
}
