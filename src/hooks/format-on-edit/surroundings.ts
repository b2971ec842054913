import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';

const ON_WINDOWS = process.platform === 'win32';
const PROGRAM_SUFFIXES = ON_WINDOWS ? ['.exe', '.cmd'] : [''];
const SCRIPTS = ON_WINDOWS ? 'Scripts' : 'bin';
const LOCAL_PROGRAM_FOLDERS = ['node_modules/.bin', `.venv/${SCRIPTS}`, `venv/${SCRIPTS}`];

interface Manifest {
  prettier?: unknown;
  dependencies?: object;
  devDependencies?: object;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** What lies in the folders from a file up to the repo's root. Every answer gives the nearest first. */
export class Surroundings {
  readonly folders: string[];

  constructor(folders: string[]) {
    this.folders = folders;
  }

  static of(file: string, root: string): Surroundings {
    const folders: string[] = [];
    for (let folder = dirname(file); folder !== root; folder = dirname(folder)) folders.push(folder);
    return new Surroundings([...folders, root]);
  }

  /** The files with any of these names. */
  files(...names: string[]): string[] {
    return this.folders.flatMap((folder) => names.map((name) => join(folder, name))).filter(existsSync);
  }

  texts(...names: string[]): string[] {
    return this.files(...names).map((path) => new TextDecoder().decode(readFileSync(path)));
  }

  mentions(pattern: RegExp, ...names: string[]): boolean {
    return this.texts(...names).some((text) => pattern.test(text));
  }

  /** A manifest that the agent has just broken says nothing. */
  manifests(): Manifest[] {
    return this.texts('package.json').flatMap((text) => {
      try {
        return JSON.parse(text) ?? [];
      } catch {
        return [];
      }
    });
  }

  dependsOn(name: string): boolean {
    return this.manifests().some(
      ({ dependencies, devDependencies }) => name in { ...dependencies, ...devDependencies },
    );
  }

  /** The repo's own copy of a program, or else the one on the PATH. */
  program(name: string): string | undefined {
    const { PATH = '', VIRTUAL_ENV } = process.env;
    return [
      ...this.folders.flatMap((folder) => LOCAL_PROGRAM_FOLDERS.map((local) => join(folder, local))),
      ...(VIRTUAL_ENV ? [join(VIRTUAL_ENV, SCRIPTS)] : []),
      ...PATH.split(delimiter).filter(isAbsolute),
    ]
      .flatMap((folder) => PROGRAM_SUFFIXES.map((suffix) => join(folder, name + suffix)))
      .find(isExecutable);
  }
}
