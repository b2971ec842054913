import { resolve } from 'node:path';
import { Surroundings } from './surroundings.ts';

const CONFIGS = [
  '.prettierrc',
  ...['json', 'json5', 'yaml', 'yml', 'toml'].map((type) => `.prettierrc.${type}`),
  ...['js', 'cjs', 'mjs', 'ts', 'cts', 'mts'].flatMap((type) => [`.prettierrc.${type}`, `prettier.config.${type}`]),
];
/** A call of Prettier in a package's script. */
const CALL = /(?:^|[\s/])prettier\s[^&|;]*/g;

export const hasPrettierConfig = (around: Surroundings): boolean =>
  around.files(...CONFIGS).length > 0 || around.manifests().some(({ prettier }) => prettier);

const callsIn = (folder: string): string[] =>
  new Surroundings([folder])
    .manifests()
    .flatMap(({ scripts }) => Object.values(scripts ?? {}))
    .flatMap((script) => String(script).match(CALL) ?? []);

/** The files that the package's scripts give Prettier with this option. */
function pathsGiven(option: string, folder: string): string[] {
  const pattern = new RegExp(String.raw`\s${option}[= ]["']?([^\s"']+)`, 'g');
  const given = callsIn(folder).flatMap((call) => [...call.matchAll(pattern)].map(([, path = '']) => path));
  return [...new Set(given.map((path) => resolve(folder, path)))];
}

/** A package that runs Prettier itself, or has both a config and an ignore file, is not formatted from the root. */
function standsAlone(folder: string): boolean {
  const here = new Surroundings([folder]);
  return callsIn(folder).length > 0 || (here.files('.prettierignore').length > 0 && hasPrettierConfig(here));
}

/** The folders from the file up to the one that the repo runs Prettier in. */
function scopeOf({ folders }: Surroundings): Surroundings {
  const index = folders.findIndex(standsAlone);
  return new Surroundings(index < 0 ? folders : folders.slice(0, index + 1));
}

/** Prettier looks for plugins from its working directory. */
export function prettierFolder(around: Surroundings): string | undefined {
  const { folders } = scopeOf(around);
  return folders.find((folder) => hasPrettierConfig(new Surroundings([folder]))) ?? folders.at(-1);
}

export function prettierArgs(around: Surroundings): string[] {
  const scope = scopeOf(around);
  const home = scope.folders.at(-1) ?? '';
  const configs = pathsGiven('--config', home);
  // Prettier looks for these in one folder only. Version 2 takes just the last that it is given.
  const ignoreFiles = [
    ...around.files('.gitignore').reverse(),
    ...pathsGiven('--ignore-path', home),
    ...scope.files('.prettierignore').reverse(),
  ];
  return [
    '--write',
    '--ignore-unknown',
    // Which of several applies to the file cannot be told.
    ...(configs.length === 1 && callsIn(home).every((call) => /\s--config[= ]/.test(call))
      ? ['--config', ...configs]
      : []),
    ...ignoreFiles.flatMap((path) => ['--ignore-path', path]),
  ];
}
