import type { ScriptContext } from 'hookc';

/** Gives git's output, or undefined when git fails or is missing. */
export type Git = (...args: string[]) => Promise<string | undefined>;

/** Settings under which merely looking at a repo would start a program of the repo's choice. */
const HARMLESS: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['log.showSignature', 'false'],
  ['safe.bareRepository', 'explicit'],
  ['core.quotePath', 'false'],
];

function gitWith(settings: [string, string][], root: string, { run, hook }: Pick<ScriptContext, 'run' | 'hook'>): Git {
  // No protocol is allowed, so that a partial clone cannot fetch.
  const env: Record<string, string> = { GIT_ALLOW_PROTOCOL: '' };
  // These go through the environment because `-c` cannot spell a key that has `=` in it.
  let count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  for (const [key, value] of settings) {
    env[`GIT_CONFIG_KEY_${count}`] = key;
    env[`GIT_CONFIG_VALUE_${count++}`] = value;
  }
  env.GIT_CONFIG_COUNT = String(count);
  return async (...args) => {
    const argv = ['git', '--no-pager', '--no-optional-locks', '--literal-pathspecs', '-C', root, ...args];
    // Windows would look for git in the working directory first.
    const result = await run(argv, { cwd: hook, env }).catch(() => undefined);
    return result?.code === 0 ? result.stdout.trimEnd() : undefined;
  };
}

/** A git that runs nothing named in the repo's own config, which an unpacked archive can bring along. */
export async function openGit(root: string, context: Pick<ScriptContext, 'run' | 'hook'>): Promise<Git> {
  const listing = await gitWith(HARMLESS, root, context)(
    'config',
    '--show-scope',
    '--name-only',
    '--get-regexp',
    '^filter\\.',
  );
  const filters = [...(listing ?? '').matchAll(/^(?:local|worktree)\t([^\n]*)/gm)];
  return gitWith([...HARMLESS, ...filters.map(([, key = '']): [string, string] => [key, ''])], root, context);
}
