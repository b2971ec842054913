import type { Assignment, Command } from '../../../support/bash-parser.ts';
import { invoke } from '../invoke.ts';
import type { Scope } from '../scope.ts';
import { withRedirects } from './redirects.ts';
import { expandWord, expandWords, textOf, type Walk } from './words.ts';

/** Sets the variable, and returns the assignment as one word. */
function assign({ name, value, append, index }: Assignment, scope: Scope, walk: Walk): string {
  scope.state.unlisted ??= `the variable ${name}`;
  const old =
    append || index
      ? (scope.get(name) ?? (value.type === 'Word' && !index ? [scope.state.unknowns.variable(name)] : []))
      : [];
  const values = value.type === 'Word' ? [textOf(value, scope, walk)] : expandWords(value.elements, scope, walk);
  scope.state.spend('words', old.length);
  scope.set(name, value.type === 'Word' && !index ? [(old[0] ?? '') + values[0]] : old.concat(values));
  return `${name}${append ? '+' : ''}=${values.join(' ')}`;
}

export function runCommand(node: Command, stdin: string, scope: Scope, walk: Walk): string {
  scope.globs = [];
  const words = node.name ? expandWord(node.name, [], scope, walk) : [];
  let redirected = false;
  for (const item of node.suffix) {
    if (item.type === 'Word') expandWord(item, words, scope, walk);
    else if (item.type === 'Assignment') words.push(assign(item, scope, walk));
    else redirected = true;
  }
  const name = words[0];
  if (name === 'local') for (const word of words.slice(1)) scope.frame?.locals.add(word.replace(/\+?=.*/s, ''));
  // An assignment before a program lasts for that program only, but a `cd` there still moves the shell.
  const inner = node.prefix.length > 0 && name !== undefined && name !== 'cd' && name !== 'read' ? scope.fork() : scope;
  for (const item of node.prefix) {
    if (item.type === 'Assignment') assign(item, inner, walk);
    else redirected = true;
  }
  const isProgram = name !== undefined && !scope.state.functions.has(name);
  const run = (input: string): string => {
    // `$(< file)` prints the file.
    if (name === undefined) return redirected ? input : '';
    return isProgram
      ? invoke(words, input, inner)
      : (scope.state.functions.call(name, words.slice(1), input, inner) ?? '');
  };
  return redirected ? withRedirects(node.redirects, isProgram, stdin, scope, walk, run) : run(stdin);
}
