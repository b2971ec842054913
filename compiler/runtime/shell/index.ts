import { posix } from 'node:path';
import { forEachChild, parse, type SyntaxNode } from 'unbash';
import type { ShellCommand } from '../../sdk/subjects.ts';
import { resolvePath } from '../paths.ts';
import type { AnalyseShell } from './analysis.ts';

export const analyseShell: AnalyseShell = (line, shell, { cwd }) => {
  const commands: ShellCommand[] = [];
  const visit = (node: SyntaxNode): void => {
    if (node.type === 'Command' && node.name) {
      const argv = node.args.map((word) => (word.type === 'Word' ? word.value : word.text));
      const operands = argv.filter((word) => !word.startsWith('-'));
      commands.push({
        shell,
        program: posix.basename(node.name.value),
        argv,
        operands,
        doubtfulOperands: 0,
        flags: argv.filter((word) => word.startsWith('-')),
        paths: operands.map((operand) => resolvePath(cwd, operand)),
        cwd,
        files: node.redirects.flatMap((redirect) =>
          redirect.type === 'Redirect' && redirect.target
            ? [{ access: redirect.operator === '<' ? 'read' : 'write', path: resolvePath(cwd, redirect.target.value) }]
            : [],
        ),
        pipedFrom: [],
        pipedTo: [],
        executesOutputOf: [],
      });
    }
    forEachChild(node, visit);
  };
  visit(parse(line));
  return { commands };
};
