import { posix } from 'node:path';
import { relativeTo } from '../../../support/paths.ts';
import { isFolder } from '../../../support/probe.ts';
import { hasFlag, ownOperands, wordsFor } from '../arguments.ts';
import { knownText } from '../files.ts';
import type { Behaviour, Invocation } from '../invocation.ts';
import { asLines, itemsOf, someOf } from '../lists.ts';
import { baseName } from '../locate.ts';
import { hasUnknown } from '../unknowns.ts';

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', 0: '\0', '\\': '\\' };

const withEscapes = (text: string): string => text.replace(/\\([ntr0\\])/g, (_, letter) => ESCAPES[letter] as string);

const echo: Behaviour = ({ argv }) => {
  const start = argv.findIndex((word) => !/^-[neE]+$/.test(word));
  if (start < 0) return '\n';
  const options = argv.slice(0, start).join('');
  const text = argv.slice(start).join(' ');
  return (options.includes('e') ? withEscapes(text) : text) + (options.includes('n') ? '' : '\n');
};

const printf: Behaviour = ({ argv, scope }) => {
  const variable = argv[0] === '-v' ? argv[1] : undefined;
  const [format = '', ...values] = argv.slice(variable ? 2 : argv[0] === '--' ? 1 : 0);
  let text = '';
  let used = 0;
  do {
    scope.state.spend('characters', format.length);
    text += withEscapes(format).replace(/%[-+ #\d.]{0,20}([a-zA-Z%])/g, (_, kind) =>
      kind === '%' ? '%' : (values[used++] ?? ''),
    );
  } while (used > 0 && used < values.length);
  if (variable) scope.set(variable, [text]);
  return variable ? '' : text;
};

const cat: Behaviour = ({ args, stdin, scope }) => {
  const texts = (args.operands.length > 0 ? args.operands : ['-']).map((word) => knownText(word, stdin, scope));
  scope.state.spend(
    'characters',
    texts.reduce((sum, text) => sum + (text?.length ?? 0), 0),
  );
  return texts.includes(undefined) ? undefined : texts.join('') || undefined;
};

const ls: Behaviour = ({ args, scope }) => {
  if (hasFlag(args, '-l')) return undefined;
  if (hasFlag(args, '-d')) return asLines(args.operands);
  if (args.operands.length === 0) return hasFlag(args, '-a -A') ? '*\n.*\n' : '*\n';
  return args.operands.some((word) => hasUnknown(word) || isFolder(scope.locate(word)))
    ? undefined
    : asLines(args.operands);
};

function revParse({ args, scope }: Invocation): string | undefined {
  const { root } = scope.state.place;
  if (args.operands[0] !== 'rev-parse' || hasUnknown(scope.cwd) || relativeTo(root, scope.cwd) === undefined)
    return undefined;
  if (hasFlag(args, '--show-toplevel')) return `${root}\n`;
  return hasFlag(args, '--git-dir --absolute-git-dir --git-common-dir') ? `${root}/.git\n` : undefined;
}

/** Prints something made from each operand, if they are all known. */
const eachOperand =
  (print: (word: string, invocation: Invocation) => string): Behaviour =>
  (invocation) => {
    const words = ownOperands(invocation.args);
    return words.some(hasUnknown) ? undefined : asLines(words.map((word) => print(word, invocation)));
  };

/** Programs whose output follows from the command line. */
export const PRINTERS: Record<string, Behaviour> = {
  echo,
  printf,
  cat,
  ls,
  git: revParse,
  tee: ({ stdin }) => stdin || undefined,
  'sort uniq': ({ args, stdin }) => (wordsFor(args, 'read').length === 0 && stdin) || undefined,
  'head tail': ({ args, stdin }) =>
    args.operands.length > 0 || !stdin ? undefined : asLines(itemsOf(stdin).map(someOf)),
  pwd: ({ scope }) => `${scope.cwd}\n`,
  whoami: ({ scope }) => `${baseName(scope.state.place.home)}\n`,
  printenv: ({ argv, scope }) => scope.get(argv[0] ?? '')?.[0]?.concat('\n'),
  which: eachOperand((word) => word),
  dirname: eachOperand((word) => posix.dirname(word)),
  basename: (invocation) => (invocation.argv.length === 1 ? eachOperand(baseName)(invocation) : undefined),
  'realpath readlink': eachOperand((word, { scope }) => scope.locate(word)),
};
