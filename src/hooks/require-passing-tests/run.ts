import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join, relative, resolve } from 'node:path';
import type { CommandResult, ScriptContext } from 'hookc';
import { makeCopy } from './copy.ts';
import { type Failure, summarise } from './failures.ts';
import { ifPossible } from './memory.ts';
import type { Start } from './start.ts';
import type { Suite } from './suites.ts';
import type { Survey } from './survey.ts';

type Context = Pick<ScriptContext, 'run' | 'hook' | 'deadline'>;

/** CI keeps test runners out of watch mode. */
const ENV = { CI: 'true' };
/** Tests in a copy must not install it into an environment that the checkout uses. */
const NO_INSTALLS = {
  PIP_DRY_RUN: '1',
  UV_NO_SYNC: '1',
  npm_config_verify_deps_before_run: 'false',
  pnpm_config_verify_deps_before_run: 'false',
};
/** For the copy and a cold build, on top of twice the time that the tests took. */
const EXTRA_MS = 120_000;

const NO_TESTS_COLLECTED = 5;
const COMMAND_NOT_FOUND = 127;
/** How make, pnpm, Yarn, Python and cmd.exe end when they hide that exit code behind their own. */
const RUNNER_MISSING =
  /(?:\] Error 127|node_modules missing.*|find the node_modules state file.*|No module named pytest|operable program or batch file\.)$/;

/** Leaves a twentieth of the time for cleaning up and answering. */
const timeLeft = ({ deadline }: Context): number => (deadline - Date.now()) * 0.95 - 300;

export const runSuite = ({ argv, folder }: Suite, context: Context): Promise<CommandResult> =>
  context.run(argv, { cwd: folder, env: ENV, timeoutMs: timeLeft(context) });

/** Why a failure says nothing about the agent's work, if so. */
export function reasonNothingRan({ argv }: Suite, { code, output }: CommandResult): string | undefined {
  const end = output.trimEnd().slice(-500);
  if (code === NO_TESTS_COLLECTED && /pytest|no tests ran/i.test(`${argv.join(' ')} ${end}`)) return 'none were found';
  if (code === COMMAND_NOT_FOUND || RUNNER_MISSING.test(end)) return 'a program that they need is not installed';
  return undefined;
}

/** Python keeps the checkout's virtualenv, whose editable installs would import the agent's code if they came first. */
async function pythonEnv(suite: Suite, packages: string[], { run }: Context): Promise<Record<string, string>> {
  const isProject = (folder: string): boolean =>
    ['pyproject.toml', 'setup.py'].some((name) => existsSync(join(folder, name)));
  const sources = packages.filter(isProject).flatMap((folder) => [join(folder, 'src'), folder]);
  const env: Record<string, string> = {};
  if (sources.length > 0) env.PYTHONPATH = [...sources, process.env.PYTHONPATH].filter(Boolean).join(delimiter);
  if (suite.argv[0] === 'poetry')
    env.VIRTUAL_ENV = (await run(['poetry', 'env', 'info', '--path'], { cwd: suite.folder })).stdout.trim();
  if (suite.argv[0] === 'uv') {
    const { stdout } = await run(['uv', 'run', 'python', '-c', 'import sys; print(sys.prefix)'], { cwd: suite.folder });
    env.UV_PROJECT_ENVIRONMENT = stdout.trim();
  }
  return env;
}

/** How the suite did before the session, from a run in a temporary copy. */
export async function runAsAtStart(
  suite: Suite,
  { start, files, tookMs }: { start: Start; files: Survey | undefined; tookMs: number },
  context: Context,
): Promise<Failure | 'passed' | 'unknown'> {
  const { checkout } = suite;
  const { contents, fingerprints } = start;
  // Nothing records what an inner repo held.
  const hasChanged = (repo: string): boolean => files?.fingerprints[repo] !== fingerprints[repo];
  if (!contents || !files || files.innerRepos.some(hasChanged)) return 'unknown';
  const deadline = Date.now() + Math.min(timeLeft(context), 2 * tookMs + EXTRA_MS);
  const scratch = ifPossible(() => realpathSync(mkdtempSync(join(tmpdir(), 'hookc-tests-'))));
  if (!scratch) return 'unknown';
  const folder = join(scratch, basename(checkout));
  const inCopy = (path: string): string => join(folder, relative(checkout, path));
  try {
    await makeCopy({ checkout, folder, contents, innerRepos: files.innerRepos, deadline }, context);
    const cwd = inCopy(suite.folder);
    // A package that was not there had no failures. Its package manager would climb to another one.
    if (!existsSync(cwd)) return 'passed';
    const [program = '', ...args] = suite.argv;
    const isInVirtualenv = /^\.?\/?\.?venv[\\/]/.test(program);
    const argv = [isInVirtualenv ? resolve(suite.folder, program) : program, ...args];
    const python = await pythonEnv(suite, Object.keys(files.fingerprints).map(inCopy), context);
    const env = { ...ENV, ...NO_INSTALLS, ...python, PWD: cwd };
    const result = await context.run(argv, { cwd, env, timeoutMs: deadline - Date.now() });
    if (result.code === 0) return 'passed';
    return reasonNothingRan(suite, result) ? 'unknown' : summarise(result, [folder, checkout]);
  } catch {
    return 'unknown';
  } finally {
    ifPossible(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  }
}
