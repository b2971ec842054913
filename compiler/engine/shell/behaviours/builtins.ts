import { optionValue, ownOperands } from '../arguments.ts';
import type { Behaviour, Invocation } from '../invocation.ts';
import { hasUnknown } from '../unknowns.ts';

/** A builtin that changes the shell and prints nothing. */
const silent =
  (change: (invocation: Invocation) => void): Behaviour =>
  (invocation) => {
    change(invocation);
    return '';
  };

function destination({ args, scope }: Invocation): string {
  const [word = scope.get('HOME')?.[0]] = args.operands;
  return (word === '-' ? scope.get('OLDPWD')?.[0] : word) ?? scope.state.unknowns.variable('OLDPWD');
}

function read({ args, stdin, scope }: Invocation): void {
  const names = ownOperands(args);
  const line = stdin.split('\n', 1)[0]?.trim() ?? '';
  const [separator] = scope.get('IFS')?.[0]?.trim() ?? '';
  const fields = names.length > 1 ? line.split(separator ?? /\s+/) : [line];
  const hidden = !stdin || (names.length > 1 && hasUnknown(line));
  for (const [index, name] of names.entries()) {
    const value = index === names.length - 1 ? fields.slice(index).join(separator ?? ' ') : (fields[index] ?? '');
    scope.set(name, hidden ? undefined : [value]);
  }
  scope.set(optionValue(args, '-a') ?? 'REPLY', undefined);
}

export const BUILTINS: Record<string, Behaviour> = {
  cd: silent((invocation) => invocation.scope.changeFolder(destination(invocation))),
  pushd: silent((invocation) => invocation.scope.pushFolder(destination(invocation))),
  popd: silent(({ scope }) => scope.popFolder()),
  read: silent(read),
  'mapfile readarray getopts': silent(({ args, scope }) => scope.set(args.operands.at(-1) ?? '', undefined)),
  unset: silent(({ args, scope }) => {
    for (const name of args.operands) scope.set(name, []);
  }),
  set: silent(({ argv, scope }) => {
    if (argv.includes('--')) scope.args = argv.slice(argv.indexOf('--') + 1);
  }),
  shift: silent(({ argv, scope }) => {
    scope.state.spend('words', scope.args?.length ?? 0);
    scope.args = scope.args?.slice(Number(argv[0] ?? 1));
  }),
  'export local declare readonly true false : test [ exit return break continue mkdir': () => '',
};
