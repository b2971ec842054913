import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { folderAround, foldersUpTo, Git, type ScriptContext } from 'hookc';

type Runner = Pick<ScriptContext, 'run' | 'hook'>;

export interface EditedFile {
  /** Real and absolute, so it cannot be taken for an option. */
  path: string;
  /** The main checkout or the worktree that it is in. */
  checkout: string;
  /** The checkout, or the submodule or nested repo in it that holds the file. */
  repo: string;
}

/** One is enough, since the agent resolves a conflict in several edits. */
const CONFLICT_MARKER = /^(?:<{7,}|>{7,})(?: |$)|^\|{7,} \S/m;
/** Also a heading's underline or a quotation, so git decides. Markers can be set to be shorter than seven. */
const POSSIBLE_MARKER = /^(?:={7,}|\|{7,})$|^(?:<{3,}|>{3,}) /m;

/** Those of the paths that are files in one of the checkouts. */
export function locate(paths: string[], checkouts: string[]): EditedFile[] {
  const real = paths.filter((path) => existsSync(path) && statSync(path).isFile()).map((path) => realpathSync(path));
  return [...new Set(real)].flatMap((path) => {
    const checkout = folderAround(path, checkouts);
    if (!checkout) return [];
    const names = relative(checkout, path).split(sep);
    if (names.includes('.git') || names.includes('node_modules')) return [];
    const repo = foldersUpTo(dirname(path), checkout).find((folder) => existsSync(join(folder, '.git')));
    return { path, checkout, repo: repo ?? checkout };
  });
}

/** Leaves out the files that git sees as unchanged. Each is judged by its own repo; without one it stays. */
export async function changedAmong(files: EditedFile[], runner: Runner): Promise<EditedFile[]> {
  const changesByRepo = new Map<string, Set<string> | undefined>();
  for (const repo of new Set(files.map((file) => file.repo))) {
    const listed = await (await Git.open(repo, runner)).changes();
    changesByRepo.set(repo, listed && new Set(listed));
  }
  return files.filter(({ path, repo }) => {
    const changes = changesByRepo.get(repo);
    return !changes || foldersUpTo(path, repo).some((entry) => changes.has(entry));
  });
}

export async function hasOpenConflict({ path, repo }: EditedFile, runner: Runner): Promise<boolean> {
  const text = new TextDecoder().decode(readFileSync(path));
  if (CONFLICT_MARKER.test(text)) return true;
  if (!POSSIBLE_MARKER.test(text)) return false;
  return Boolean(await (await Git.open(repo, runner)).read('ls-files', '--unmerged', '--', path));
}
