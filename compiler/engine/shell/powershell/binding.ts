import type { Arguments, ArgumentValue } from '../arguments.ts';
import { expandWildcards } from '../glob.ts';
import { itemsOf } from '../lists.ts';
import { syntaxOf } from '../programs/index.ts';
import type { Scope } from '../scope.ts';
import { type Cmdlet, COMMON_PARAMETERS, cmdletTable, PARAMETER_ALIASES } from './cmdlets.ts';

/** One argument, which may be a list. Only a `bare` one can name a parameter. */
export interface CmdletArgument {
  values: string[];
  bare: boolean;
}

interface KnownCmdlet {
  name: string;
  cmdlet: Cmdlet;
}

const PATH = /^-(?:Literal|File)?Path$/;
const UNLISTED: Cmdlet = { options: COMMON_PARAMETERS };
let cmdlets: Map<string, KnownCmdlet> | undefined;

function indexCmdlets(): Map<string, KnownCmdlet> {
  const index = new Map<string, KnownCmdlet>();
  for (const [name, entry] of Object.entries(cmdletTable())) {
    const cmdlet = { ...entry, options: `${entry.options ?? ''} ${COMMON_PARAMETERS}`.trim() };
    for (const alias of [name, ...(entry.aliases?.split(' ') ?? [])]) index.set(alias.toLowerCase(), { name, cmdlet });
  }
  return index;
}

function parameterNamed(given: string, cmdlet: Cmdlet): string | undefined {
  const lower = given.toLowerCase();
  const names = [...syntaxOf(cmdlet).options.keys()];
  return (
    PARAMETER_ALIASES[lower] ??
    names.find((name) => name.toLowerCase() === lower) ??
    names.find((name) => name.toLowerCase().startsWith(lower))
  );
}

const parameterIn = ({ values: [word = ''], bare }: CmdletArgument): string | undefined =>
  bare ? /^--?[A-Za-z][\w-]*(?=:|$)/.exec(word)?.[0] : undefined;

/** Off Windows, `rm` and its like are the system's own programs, which their options give away. */
export function findCmdlet(word: string, given: CmdletArgument[]): KnownCmdlet | undefined {
  cmdlets ??= indexCmdlets();
  const found = cmdlets.get(word.toLowerCase().replace(/^microsoft\.powershell\.\w+\\/, ''));
  if (!found) return /^[A-Z][a-z]+-[A-Z]\w+$/.test(word) ? { name: word, cmdlet: UNLISTED } : undefined;
  const isForeign = (argument: CmdletArgument): boolean => {
    const name = parameterIn(argument);
    return name !== undefined && !parameterNamed(name, found.cmdlet);
  };
  return /^(?:rm|cp|mv|cat|ls|tee)$/.test(word) && given.some(isForeign) ? undefined : found;
}

/** `unnamed` lists the values given by position, other than paths. */
function bindParameters(
  cmdlet: Cmdlet,
  given: CmdletArgument[],
): { named: Map<string, string[]>; flags: string[]; unnamed: string[] } {
  const named = new Map<string, string[]>();
  const flags: string[] = [];
  const loose: string[][] = [];
  for (let index = 0; index < given.length; index++) {
    const argument = given[index] as CmdletArgument;
    const written = parameterIn(argument);
    if (!written) {
      loose.push(argument.values);
      continue;
    }
    const name = parameterNamed(written, cmdlet) ?? written;
    const [first = '', ...more] = argument.values;
    const attached = first.length > written.length + 1 ? [first.slice(written.length + 1), ...more] : undefined;
    const takesValue = Boolean(syntaxOf(cmdlet).options.get(name)?.values);
    const values = attached ?? (takesValue || first.endsWith(':') ? (given[++index]?.values ?? []) : []);
    if (takesValue) named.set(name, values);
    if (takesValue || !/^(?:False|0)$/.test(values[0] ?? '')) flags.push(name);
  }
  const hasPath = [...named.keys()].some((name) => PATH.test(name));
  const open = (cmdlet.positional?.split(' ') ?? ['']).filter(
    (name) => !named.has(name) && !(hasPath && PATH.test(name)),
  );
  const unnamed: string[] = [];
  for (const [index, values] of loose.entries()) {
    const name = open[index] ?? open.at(-1) ?? '';
    const list = named.get(name) ?? [];
    named.set(name, list);
    for (const value of values) {
      list.push(value);
      if (!PATH.test(name)) unnamed.push(value);
    }
  }
  return { named, flags, unnamed };
}

/** Paths count as operands however they are given: by position, by name, or through the pipeline. */
export function bind({ name, cmdlet }: KnownCmdlet, given: CmdletArgument[], stdin: string, scope: Scope): Arguments {
  const { named, flags, unnamed } = bindParameters(cmdlet, given);
  const { options } = syntaxOf(cmdlet);
  const role = options.get('-Path')?.role ?? 'text';
  let paths = [...named].flatMap(([parameter, words]) => (PATH.test(parameter) ? words : []));
  const takesPipedPaths = role !== 'write' && options.has('-LiteralPath') && name !== 'Select-String';
  if (paths.length === 0 && takesPipedPaths) paths = itemsOf(stdin);
  const filters = [
    ...(named.get('-Filter') ?? []),
    ...(named.get('-Include') ?? []),
    ...(named.get('-Name') ?? []),
  ].filter((filter) => !/^\*(?:\.\*)?$/.test(filter));
  scope.state.spend('words', paths.length * filters.length);
  if (filters.length > 0) {
    paths = (paths.length > 0 ? paths : ['.']).flatMap((path) =>
      filters.map((filter) => `${path.replace(/(^|[\\/])\*$/, '$1.')}/${filter}`),
    );
  }
  if (role !== 'text') paths = paths.flatMap((path) => expandWildcards(path, scope));
  const values: ArgumentValue[] = paths.map((word) => ({ option: '-Path', role, word }));
  for (const [option, words] of named) {
    if (PATH.test(option)) continue;
    const sibling = option === '-NewName' ? (paths[0]?.replace(/[^\\/]{0,255}$/, '') ?? '') : '';
    for (const word of words) values.push({ option, role: options.get(option)?.role ?? 'text', word: sibling + word });
  }
  const operands = cmdlet.positional?.startsWith('-Pattern') ? unnamed.concat(paths) : paths.concat(unnamed);
  return { name, program: cmdlet, operands, doubtfulOperands: 0, flags, values, wrapped: [] };
}
