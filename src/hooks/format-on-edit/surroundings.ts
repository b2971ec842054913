import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

interface Manifest {
  prettier?: unknown;
  scripts?: Record<string, unknown>;
  dependencies?: object;
  devDependencies?: object;
}

/** What lies in the folders from a file up to the repo's root. Every answer gives the nearest first. */
export class Surroundings {
  readonly folders: string[];

  constructor(folders: string[]) {
    this.folders = folders;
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

  /** The folder of the package that depends on this one. */
  dependentOn(name: string): string | undefined {
    return this.folders.find((folder) =>
      new Surroundings([folder])
        .manifests()
        .some(({ dependencies, devDependencies }) => name in { ...dependencies, ...devDependencies }),
    );
  }
}
