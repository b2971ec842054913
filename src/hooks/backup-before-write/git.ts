import { resolve } from 'node:path';
import { Git, type ScriptContext, type ShellCommand } from 'hookc';
import { checkoutAround, holds, realPath, statsOf, upFrom } from './disk.mjs';

type Runner = Pick<ScriptContext, 'run' | 'hook'>;

const DISCARDING = ['reset', 'clean', 'checkout', 'switch', 'restore'];
/** A pathspec that git expands itself. */
const PATTERN = /^:|[*?[]/;

async function ignoredIn(checkout: string, runner: Runner): Promise<Set<string>> {
  const git = await Git.open(checkout, runner);
  const listing = await git.read('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  return new Set(listing?.split('\0').flatMap((path) => (path ? resolve(checkout, path) : [])));
}

/** Asks the path's own checkout, once. The one around it may ignore a whole nested worktree. */
export function ignoreTest(runner: Runner): (path: string) => Promise<boolean> {
  const byCheckout = new Map<string, Set<string>>();
  return async (path) => {
    const checkout = checkoutAround(path);
    if (!checkout) return false;
    const ignored = byCheckout.get(checkout) ?? (await ignoredIn(checkout, runner));
    byCheckout.set(checkout, ignored);
    return upFrom(path).some((one) => ignored.has(one));
  };
}

/** Where a git command discards changes: in the folders that it names, or anywhere. */
function scopeOf({ operands, flags, files }: ShellCommand): string[] | 'anywhere' {
  const [action, ...pathspecs] = operands;
  const isForced = flags.includes('-f') || flags.includes('--force');
  const takesPaths = action === 'restore' || (action === 'checkout' && !isForced);
  if (!takesPaths || pathspecs.some((word) => PATTERN.test(word))) return 'anywhere';
  return files.flatMap(({ path }) => realPath(path) ?? []).filter((path) => statsOf(path)?.isDirectory());
}

/** What git has no copy of, among the files that a command may overwrite or delete. */
export async function discardedBy(command: ShellCommand, root: string, runner: Runner): Promise<string[]> {
  const { program, operands, flags, cwd = root } = command;
  const [action = '', subcommand, worktree] = operands;
  const changesIn = async (folder: string, ignored: boolean): Promise<string[]> =>
    (await (await Git.open(folder, runner)).changes({ ignored })) ?? [];
  if (program !== 'git') return [];
  if (action === 'worktree' && subcommand === 'remove' && worktree) return changesIn(resolve(cwd, worktree), true);
  const scope = DISCARDING.includes(action) ? scopeOf(command) : [];
  if (scope.length === 0) return [];
  const changes = await changesIn(cwd, flags.includes('-x') || flags.includes('-X'));
  if (scope === 'anywhere') return changes;
  return changes.filter((path) => scope.some((folder) => holds(folder, path) || holds(path, folder)));
}
