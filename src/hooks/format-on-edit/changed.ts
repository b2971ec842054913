import { dirname } from 'node:path';
import { Git, type ScriptContext } from 'hookc';
import { Surroundings } from './surroundings.ts';

/** Leaves out the files that git sees as unchanged. Each is judged by its own repo; without one it stays. */
export async function changedAmong(
  files: string[],
  root: string,
  runner: Pick<ScriptContext, 'run' | 'hook'>,
): Promise<string[]> {
  const changesByRepo = new Map<string, Set<string> | undefined>();
  const changed: string[] = [];
  for (const file of files) {
    const around = Surroundings.of(file, root);
    const repo = around.files('.git').map(dirname)[0] ?? root;
    if (!changesByRepo.has(repo)) {
      const listed = await (await Git.open(repo, runner)).changes();
      changesByRepo.set(repo, listed && new Set(listed));
    }
    const changes = changesByRepo.get(repo);
    if (!changes || [file, ...around.folders].some((path) => changes.has(path))) changed.push(file);
  }
  return changed;
}
