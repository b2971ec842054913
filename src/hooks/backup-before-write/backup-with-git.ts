import { defineScript, type FileAccess, Git, type ScriptContext, type ShellCommand } from 'hookc';
import { keep, type Options } from './keep.ts';
import { Originals, realEntry } from './originals.ts';
import { holds } from './store.mjs';

const DISCARDING = ['reset', 'clean', 'checkout', 'switch', 'restore'];
/** A pathspec that git expands itself. */
const PATTERN = /^:|[*?[]/;

const isFolder = (path: string): boolean => realEntry(path)?.stats.isDirectory() ?? false;
const cleansIgnored = ({ flags }: ShellCommand): boolean => flags.includes('-x') || flags.includes('-X');

async function ignoredIn(root: string, context: ScriptContext<Options>): Promise<string[]> {
  const git = await Git.open(root, context);
  const listing = await git.read('ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory');
  return listing?.split('\0').filter(Boolean) ?? [];
}

/** Where a git command discards changes: in the folders that it names, or anywhere. */
function scopeOf({ operands, flags, files }: ShellCommand): string[] | 'anywhere' {
  const [action, ...pathspecs] = operands;
  const isForced = flags.includes('-f') || flags.includes('--force');
  const takesPaths = action === 'restore' || (action === 'checkout' && !isForced);
  if (!takesPaths || pathspecs.some((word) => PATTERN.test(word))) return 'anywhere';
  return files.flatMap(({ path }) => (isFolder(path) && realEntry(path)?.path) || []);
}

/** What git has no copy of, among the files that the command may overwrite or delete. */
async function discardedBy(command: ShellCommand, root: string, context: ScriptContext<Options>): Promise<string[]> {
  const scope = scopeOf(command);
  if (scope.length === 0) return [];
  const git = await Git.open(command.cwd ?? root, context);
  const changes = (await git.changes({ ignored: cleansIgnored(command) })) ?? [];
  if (scope === 'anywhere') return changes;
  return changes.filter((path) => scope.some((folder) => holds(folder, path) || holds(path, folder)));
}

export default defineScript<'before-tool', Options>('before-tool', async ({ root }, context) => {
  const files: FileAccess[] = [];
  const discarding = new Set<ShellCommand>();
  for (const { command, file } of context.subjects) {
    if (command?.program === 'git' && DISCARDING.includes(command.operands[0] ?? '')) discarding.add(command);
    if (file) files.push(file);
  }
  for (const command of discarding) {
    for (const path of await discardedBy(command, root, context))
      files.push({ access: 'write', path, removed: true, recursive: true });
  }
  const walksFolders = files.some(({ path, recursive }) => recursive && isFolder(path));
  const originals = new Originals(
    root,
    context.options.skipFolders,
    walksFolders ? await ignoredIn(root, context) : [],
  );
  for (const file of files) originals.add(file);
  return keep(originals, context);
});
