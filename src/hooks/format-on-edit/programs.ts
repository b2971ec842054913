import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { foldersUpTo, type ScriptContext } from 'hookc';
import type { EditedFile } from './edited.ts';
import type { Choice } from './formatters.ts';
import { Surroundings } from './surroundings.ts';

const ON_WINDOWS = process.platform === 'win32';
const PROGRAM_SUFFIXES = ON_WINDOWS ? ['.exe', '.cmd'] : [''];
const SCRIPTS = ON_WINDOWS ? 'Scripts' : 'bin';
const LOCAL_PROGRAM_FOLDERS = ['node_modules/.bin', `.venv/${SCRIPTS}`, `venv/${SCRIPTS}`];
/** By lockfile, how to ask for a virtualenv that is kept outside the project. */
const VIRTUALENV_QUERIES = {
  'poetry.lock': ['poetry', 'env', 'info', '--path'],
  'Pipfile.lock': ['pipenv', '--venv'],
};

/** The words that start a formatter, and the folder that they need. */
export interface Program {
  argv: string[];
  cwd?: string;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function programIn(folders: string[], name: string): Program | undefined {
  const path = folders
    .flatMap((folder) => PROGRAM_SUFFIXES.map((suffix) => join(folder, name + suffix)))
    .find(isExecutable);
  return path ? { argv: [path] } : undefined;
}

const onPath = (name: string): Program | undefined =>
  programIn((process.env.PATH ?? '').split(delimiter).filter(isAbsolute), name);

const installedIn = (folders: string[], name: string): Program | undefined =>
  programIn(
    folders.flatMap((folder) => LOCAL_PROGRAM_FOLDERS.map((local) => join(folder, local))),
    name,
  );

/** Plug'n'Play has no `node_modules/.bin`. Only Yarn can start a program, from the workspace that depends on it. */
function throughYarn(around: Surroundings, { name, dependency }: Choice): Program | undefined {
  const cwd = dependency && around.files('.pnp.cjs').length > 0 && around.dependentOn(dependency);
  const yarn = cwd && onPath('yarn');
  return yarn ? { argv: [...yarn.argv, 'run', '--binaries-only', name], cwd } : undefined;
}

/** Finds formatters as the repo's package manager would, and never downloads one. */
export class Programs {
  private readonly checkouts: string[];
  private readonly run: ScriptContext['run'];
  private readonly virtualenvs = new Map<string, string>();

  constructor(checkouts: string[], run: ScriptContext['run']) {
    this.checkouts = checkouts;
    this.run = run;
  }

  async find(choice: Choice, { path, checkout }: EditedFile): Promise<Program | undefined> {
    const { name, dependency } = choice;
    const around = new Surroundings(foldersUpTo(dirname(path), checkout));
    // A new worktree has nothing installed yet, so it borrows from the same folders of the main checkout.
    const [main = checkout] = this.checkouts;
    const borrowed = around.folders.map((folder) => join(main, relative(checkout, folder)));
    const own =
      throughYarn(around, choice) ??
      installedIn(around.folders, name) ??
      (name === 'ruff' ? programIn(await this.virtualenvFolders(around), name) : undefined) ??
      installedIn(borrowed, name);
    // A global copy of another version would reformat lines that the agent did not touch.
    return own ?? (dependency && around.dependentOn(dependency) ? undefined : onPath(name));
  }

  private async virtualenvFolders(around: Surroundings): Promise<string[]> {
    const { VIRTUAL_ENV, UV_PROJECT_ENVIRONMENT: ofUv } = process.env;
    const found = ofUv ? around.files('uv.lock').map((lockfile) => resolve(dirname(lockfile), ofUv)) : [];
    for (const [name, query] of Object.entries(VIRTUALENV_QUERIES)) {
      const [lockfile] = around.files(name);
      if (lockfile) found.push(await this.askForVirtualenv(query, lockfile));
    }
    return [...found, VIRTUAL_ENV ?? ''].filter(existsSync).map((folder) => join(folder, SCRIPTS));
  }

  private async askForVirtualenv(query: string[], lockfile: string): Promise<string> {
    if (!this.virtualenvs.has(lockfile)) {
      const result = await this.run(query, { cwd: dirname(lockfile) }).catch(() => undefined);
      this.virtualenvs.set(lockfile, result?.stdout.trim() ?? '');
    }
    return this.virtualenvs.get(lockfile) ?? '';
  }
}
