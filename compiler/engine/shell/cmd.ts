import { addAccesses } from './accesses.ts';
import type { Arguments } from './arguments.ts';
import { addRedirected } from './files.ts';
import { expandWildcards } from './glob.ts';
import { record } from './invocation.ts';
import { invoke } from './invoke.ts';
import { runPipeline } from './pipeline.ts';
import type { Program, Role } from './programs/program.ts';
import type { Scope } from './scope.ts';
import type { Interpreter } from './state.ts';
import { Table } from './table.ts';
import { environmentValue } from './windows.ts';

const TOKEN = /&&|\|\||[&|\n()]|\d?>>?(?:&\d)?|<|(?:"[^"\n]*"?|\^.|[^\s&|()<>"])+/gs;
const SWITCHES = /^(?:\/[a-z?](?::\S*)?)+$/i;

const builtins = (): Table<Program> =>
  new Table<Program>({
    'del erase rd rmdir': { operands: 'remove', recursive: '/s' },
    type: { operands: 'read' },
    'copy xcopy': { operands: 'copy', recursive: '/s /e' },
    'move ren rename': { operands: 'move', recursive: 'always' },
    'cd chdir pushd popd set echo': { operands: 'text' },
  });

/** Drops `if exist x`, `for … do` and the like, which lead up to a command. */
function withoutKeywords(words: string[]): string[] {
  const lower = words.map((word) => word.toLowerCase());
  if (lower[0] === 'rem' || lower[0] === 'for' || lower[0]?.startsWith('::')) return [];
  let start = 0;
  while (/^(?:if|not|\/i|else|do|call|start|\/b|\/wait|exist|defined|errorlevel|.*==.*|)$/.test(lower[start] ?? '-')) {
    start += /^(?:exist|defined|errorlevel)$/.test(lower[start] as string) ? 2 : 1;
  }
  return words.slice(start);
}

function runBuiltin(name: string, program: Program, argv: string[], stdin: string, scope: Scope): string {
  const flags = argv.filter((word) => SWITCHES.test(word)).flatMap((word) => word.toLowerCase().match(/\/./g) ?? []);
  const role = program.operands as Role;
  const operands = argv
    .filter((word) => !SWITCHES.test(word))
    .flatMap((word) => (role === 'text' ? word : expandWildcards(word, scope)));
  const args: Arguments = {
    name,
    program,
    operands,
    doubtfulOperands: 0,
    flags,
    values: operands.map((word) => ({ role, word })),
    wrapped: [],
  };
  const command = record(name, argv, args, scope);
  addAccesses({ command, argv, args, stdin, scope, invoke });
  const text = operands.join(' ');
  if (name === 'echo') return `${argv.join(' ')}\n`;
  if (name === 'cd' || name === 'chdir') scope.changeFolder(text);
  if (name === 'pushd') scope.pushFolder(text);
  if (name === 'popd') scope.popFolder();
  if (name === 'set') scope.set(text.replace(/=.*/s, '').toUpperCase(), [text.slice(text.indexOf('=') + 1)]);
  return name === 'type' ? scope.state.unknowns.outputOf(command, '') : '';
}

function expand(token: string, scope: Scope): string {
  const word = token.replace(/%([\w()]{1,100})%|\^(.)|"/gs, (_, name, escaped = '') => {
    const value = !name ? escaped : name.toUpperCase() === 'CD' ? scope.cwd : environmentValue(name, scope);
    scope.state.spend('characters', value.length);
    return value;
  });
  return word.replace(/^@/, '');
}

function runStage(tokens: string[], stdin: string, scope: Scope, known: Table<Program>): string {
  const given: string[] = [];
  const targets: { word: string; access: 'read' | 'write' }[] = [];
  scope.globs = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as string;
    if (!/^(?:\d?>|<)/.test(token)) given.push(expand(token, scope));
    else if (!token.includes('&'))
      targets.push({ word: expand(tokens[++index] ?? '', scope), access: token === '<' ? 'read' : 'write' });
  }
  const words = withoutKeywords(given);
  const first = scope.state.commands.length;
  const name = words[0]?.toLowerCase() ?? '';
  const builtin = known.get(name);
  const output = builtin
    ? runBuiltin(name, builtin, words.slice(1), stdin, scope)
    : name && invoke(words, stdin, scope);
  for (const { word, access } of targets.filter(({ word }) => word.toLowerCase() !== 'nul'))
    addRedirected(first, word, { access, content: access === 'write' ? output : '' }, scope);
  return output;
}

/** The line after `cmd /c`. */
export const interpretCmd: Interpreter = (code, stdin, scope) => {
  const known = builtins();
  const run = (tokens: string[], input: string, inner: Scope): string => runStage(tokens, input, inner, known);
  let output = '';
  let stages: string[][] = [[]];
  for (const token of [...(code.match(TOKEN) ?? []), '&']) {
    if (token === '|') stages.push([]);
    else if (!/^[&|\n()]+$/.test(token)) stages.at(-1)?.push(token);
    else {
      output += stages.length > 1 ? runPipeline(stages, stdin, scope, run) : run(stages[0] ?? [], stdin, scope);
      stages = [[]];
    }
  }
  return output;
};
