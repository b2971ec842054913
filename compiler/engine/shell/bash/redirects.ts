import type { Redirection } from '../../../support/bash-parser.ts';
import { addFile, knownText } from '../files.ts';
import { recordBare } from '../invocation.ts';
import type { Scope } from '../scope.ts';
import { expandWord, textOf, textOfParts, type Walk } from './words.ts';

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
      if (another !== undefined || (descriptor && descriptor.type !== 'FileDescriptor'))
        scope.state.unlisted ??= 'a redirection';
      diverted ||= takesOutput && word !== '/dev/stdout';
      // The shell refuses a target that is several words.
      if (another === undefined && !(operator.endsWith('&') && /^\d*-?$/.test(word))) {
        if (operator.startsWith('<')) {
          stdin = knownText(word, stdin, scope) ?? scope.state.unknowns.variable('input');
          targets.push({ word, access: 'read' });
        }
        if (operator.includes('>')) targets.push({ word, access: 'write', takesOutput });
      }
    }
  }
  // The shell opens the files first, so a `cd` inside does not move them.
  const before = scope.fork();
  const first = scope.state.commands.length;
  const output = run(stdin);
  if (targets.length > 0) {
    const command = (owned && scope.state.commands[first]) || recordBare(before);
    const own = command.files.length;
    for (const { word, access, takesOutput } of targets)
      addFile({ command, scope: before }, word, { access, content: takesOutput ? output : '' });
    for (const file of command.files.slice(own)) scope.state.redirected.add(file);
  }
  return diverted ? '' : output;
}
