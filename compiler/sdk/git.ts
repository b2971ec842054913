import { resolve } from 'node:path';
import type { ScriptContext } from './script.ts';

type Runner = Pick<ScriptContext, 'run' | 'hook'>;

/** Settings under which merely looking at a repo would start a program of the repo's choice. */
const HARMLESS: [string, string][] = [
  ['core.fsmonitor', 'false'],
  ['log.showSignature', 'false'],
  ['safe.bareRepository', 'explicit'],
  ['core.quotePath', 'false'],
];

/** Looks at a repo without running anything named in its own config, which an unpacked archive can bring along. */
export class Git {
  /** What git printed when it failed. */
  complaint = '';
  private readonly folder: string;
  private readonly runner: Runner;
  private readonly settings = [...HARMLESS];

  private constructor(folder: string, runner: Runner) {
    this.folder = folder;
    this.runner = runner;
  }

  static async open(folder: string, runner: Runner): Promise<Git> {
    const git = new Git(folder, runner);
    const listing = await git.read('config', '--show-scope', '--name-only', '--get-regexp', '^filter\\.');
    for (const [, key = ''] of (listing ?? '').matchAll(/^(?:local|worktree)\t([^\n]*)/gm))
      git.settings.push([key, '']);
    return git;
  }

  /** Git's output, or undefined when git fails or is missing. */
  async read(...args: string[]): Promise<string | undefined> {
    const argv = ['git', '--no-pager', '--no-optional-locks', '--literal-pathspecs', '-C', this.folder, ...args];
    // Windows would look for git in the working directory first.
    const options = { cwd: this.runner.hook, env: this.environment() };
    const result = await this.runner.run(argv, options).catch(() => undefined);
    if (result?.code === 0) return result.stdout.trimEnd();
    this.complaint += result?.stderr ?? '';
    return undefined;
  }

  /** The absolute paths of what is changed or untracked, and `ignored` too if asked. A new folder is one entry, unless `eachFile`. */
  async changes({ ignored = false, eachFile = false } = {}): Promise<string[] | undefined> {
    const untracked = `--untracked-files=${eachFile ? 'all' : 'normal'}`;
    // Looking inside a submodule would use its config.
    const flags = ['--porcelain', '-z', '--no-renames', untracked, '--ignore-submodules=all'];
    const [top, status] = await Promise.all([
      this.read('rev-parse', '--show-toplevel'),
      this.read('status', ...flags, ...(ignored ? ['--ignored'] : [])),
    ]);
    if (top === undefined) return undefined;
    return status?.split('\0').flatMap((entry) => (entry ? resolve(top, entry.slice(3)) : []));
  }

  /** Whether the user lets hooks run this repo's code. Trust in a repo does not extend to the repos inside it. */
  async isTrusted(): Promise<boolean> {
    return (await this.read('config', '--bool', 'hookc.trusted')) === 'true';
  }

  /** Settings go through the environment because `-c` cannot spell a key that has `=` in it. */
  private environment(): Record<string, string> {
    // No protocol is allowed, so that a partial clone cannot fetch.
    const env: Record<string, string> = { GIT_ALLOW_PROTOCOL: '' };
    let count = Number(process.env.GIT_CONFIG_COUNT ?? 0);
    for (const [key, value] of this.settings) {
      env[`GIT_CONFIG_KEY_${count}`] = key;
      env[`GIT_CONFIG_VALUE_${count++}`] = value;
    }
    return { ...env, GIT_CONFIG_COUNT: String(count) };
  }
}
