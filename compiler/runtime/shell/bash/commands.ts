import { addFile, knownText, recordBare } from '../call.ts';
import { invoke } from '../invoke.ts';
import type { Scope } from '../scope.ts';
import type { Assignment, Command, Redirection } from './parser.ts';
import { expandWord, expandWords, textOf, textOfParts, type Walk } from './words.ts';

function hereDocument(
  { operator, delimiter, body }: Redirection & { type: 'HereDoc' },
  scope: Scope,
  walk: Walk,
): string {
  let { text } = body;
  if (!delimiter?.quoted) {
    text = body.parts ? textOfParts(body.parts, true, scope, walk) : text.replace(/\\(?:\n|([\\$`]))/g, '$1');
  }
  return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
}

/**
 * Follows `run` with its redirections in place. Their files go to the first command that `run` records if `owned`,
 * and otherwise to a command without a program.
 */
export function withRedirects(
  redirects: readonly Redirection[],
  owned: boolean,
  outerStdin: string,
  scope: Scope,
  walk: Walk,
  run: (stdin: string) => string,
): string {
  let stdin = outerStdin;
  let diverted = false;
  const targets: { word: string; access: 'read' | 'write'; takesOutput?: boolean }[] = [];
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') stdin = hereDocument(redirect, scope, walk);
    else if (!redirect.target) continue;
    else if (redirect.type === 'HereString') stdin = `${textOf(redirect.target, scope, walk)}\n`;
    else {
      const { operator, descriptor } = redirect;
      const takesOutput =
        !operator.startsWith('<') && (descriptor?.type !== 'FileDescriptor' || descriptor.value === 1);
      const [word = '', another] = expandWord(redirect.target, [], scope, walk);
      diverted ||= takesOutput && word !== '/dev/stdout';
      // The shell refuses a target that is several words.
      if (another === undefined && !(operator.endsWith('&') && /^\d*-?$/.test(word))) {
        if (operator.startsWith('<')) {
          stdin = knownText(word, stdin, scope) ?? scope.trace.unknowns.variable('input');
          targets.push({ word, access: 'read' });
        }
        if (operator.includes('>')) targets.push({ word, access: 'write', takesOutput });
      }
    }
  }
  // The shell opens the files first, so a `cd` inside does not move them.
  const before = scope.fork();
  const first = scope.trace.commands.length;
  const output = run(stdin);
  if (targets.length > 0) {
    const command = (owned && scope.trace.commands[first]) || recordBare(before);
    for (const { word, access, takesOutput } of targets)
      addFile(command, word, { access, content: takesOutput ? output : '' }, before);
  }
  return diverted ? '' : output;
}

/** Sets the variable, and returns the assignment as one word. */
function assign({ name, value, append, index }: Assignment, scope: Scope, walk: Walk): string {
  const old =
    append || index
      ? (scope.get(name) ?? (value.type === 'Word' && !index ? [scope.trace.unknowns.variable(name)] : []))
      : [];
  const values = value.type === 'Word' ? [textOf(value, scope, walk)] : expandWords(value.elements, scope, walk);
  scope.trace.spend('words', old.length);
  scope.set(name, value.type === 'Word' && !index ? [(old[0] ?? '') + values[0]] : old.concat(values));
  return `${name}${append ? '+' : ''}=${values.join(' ')}`;
}

export function runCommand(node: Command, stdin: string, scope: Scope, walk: Walk): string {
  scope.globs = [];
  const words = node.name ? expandWord(node.name, [], scope, walk) : [];
  let redirected = false;
  for (const item of node.suffix) {
    if (item.type === 'Word') expandWord(item, words, scope, walk);
    else if (item.type === 'Assignment') {
      if (words[0] === 'local') scope.keepForCaller(item.name);
      words.push(assign(item, scope, walk));
    } else redirected = true;
  }
  const name = words[0];
  // An assignment before a program lasts for that program only, but a `cd` there still moves the shell.
  const inner = node.prefix.length > 0 && name !== undefined && name !== 'cd' && name !== 'read' ? scope.fork() : scope;
  for (const item of node.prefix) {
    if (item.type === 'Assignment') assign(item, inner, walk);
    else redirected = true;
  }
  const isProgram = name !== undefined && !scope.trace.functions.has(name);
  const run = (input: string): string => {
    // `$(< file)` prints the file.
    if (name === undefined) return redirected ? input : '';
    return isProgram ? invoke(words, input, inner) : (inner.callFunction(name, words.slice(1), input) ?? '');
  };
  return redirected ? withRedirects(node.redirects, isProgram, stdin, scope, walk, run) : run(stdin);
}
