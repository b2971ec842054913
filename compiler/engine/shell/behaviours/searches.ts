import { type Arguments, hasFlag, wordsFor } from '../arguments.ts';
import type { Behaviour } from '../invocation.ts';
import { PICK, searchDisk } from '../search.ts';

/** The search's own choice of files, as an expression of `find`. */
function expressionFor({ values }: Arguments): string[] {
  const named = (globs: string[]): string[] => [
    '(',
    ...globs.flatMap((glob) => ['-o', '-name', glob.replace(/^!?(?:\*\*\/|\.\/)?|\/\**$/g, '')]).slice(1),
    ')',
  ];
  const isExclusion = ({ option, role, word }: (typeof values)[number]): boolean =>
    option === '--exclude' || option === '--exclude-dir' || (role === 'filter' && word.startsWith('!'));
  const skipped = values.filter(isExclusion).map(({ word }) => word);
  const wanted = values.filter((value) => value.role === 'filter' && !isExclusion(value)).map(({ word }) => word);
  return [
    ...(skipped.length > 0 ? [...named(skipped), '-prune', '-o'] : []),
    ...['-type', 'f', ...(wanted.length > 0 ? named(wanted) : []), PICK],
  ];
}

/** Output without file names cannot be traced to its files afterwards, so such a search reads each of them. */
const namelessWhere =
  (isNameless: (args: Arguments) => boolean): Behaviour =>
  ({ command, args, stdin, scope }) => {
    if (!isNameless(args) || hasFlag(args, '-l -c -q --files-with-matches --count --quiet --files')) return undefined;
    const given = wordsFor(args, 'read');
    for (const start of given.length > 0 || stdin ? given : ['.'])
      for (const path of searchDisk(start, expressionFor(args), scope)) command.files.push({ access: 'read', path });
    return undefined;
  };

export const SEARCHES: Record<string, Behaviour> = {
  'grep egrep fgrep': namelessWhere(
    (args) => hasFlag(args, '-h --no-filename') && hasFlag(args, args.program.recursive),
  ),
  // Left to itself it skips the files that git ignores, and a file type is some kind of source code.
  rg: namelessWhere(
    (args) => hasFlag(args, '-I --no-filename') && hasFlag(args, '-u --no-ignore') && !hasFlag(args, '-t --type'),
  ),
};
