import { dirname, extname, relative } from 'node:path';
import { foldersUpTo } from 'hookc';
import { hasPrettierConfig, prettierArgs, prettierFolder } from './prettier.ts';
import { Surroundings } from './surroundings.ts';

/** How to start a formatter. Files with equal invocations are formatted in one run. */
export interface Invocation {
  name: string;
  argv: string[];
  cwd: string;
}

/** The formatter for a file, before its program has been found. */
export interface Choice {
  name: string;
  dependency?: string;
  args: string[];
  cwd: string;
}

interface Formatter {
  program: string;
  /** Absent when the formatter itself tells which files it knows. */
  extensions?: string[];
  /** Known only to recent versions, so any other formatter goes first. */
  newExtensions?: string[];
  isConfigured(around: Surroundings): boolean;
  /** Its npm package, which counts only where no formatter has a config. */
  dependency?: string;
  /** The repo uses the tool, but not to format this file. */
  isRuledOut?(around: Surroundings, pathInRepo: string): boolean;
  args(around: Surroundings): string[];
  /** Default: the repo's root. */
  cwd?(around: Surroundings): string | undefined;
}

const BIOME_CONFIGS = ['biome.json', 'biome.jsonc', '.biome.json', '.biome.jsonc'];
const RUFF_CONFIGS = ['ruff.toml', '.ruff.toml'];
const PYTHON_TOOL_LISTS = ['pyproject.toml', 'requirements.txt', 'requirements-dev.txt', '.pre-commit-config.yaml'];

const namesPythonTool = (around: Surroundings, tool: string): boolean =>
  around.mentions(new RegExp(String.raw`(?:^|["']|^\[tool\.|\bid: *)(?:${tool})(?![\w-])`, 'm'), ...PYTHON_TOOL_LISTS);

/** A top-level `formatter` section that is switched off, as opposed to one in a language's section or an override. */
function turnsFormatterOff(config: string): boolean {
  let depth = 0;
  for (const { 0: token, index } of config.matchAll(/"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\/|[{}]/g)) {
    if (token === '{' || token === '}') depth += token === '{' ? 1 : -1;
    if (depth === 1 && token === '"formatter"') return /^[^}]*"enabled"\s*:\s*false/.test(config.slice(index));
  }
  return false;
}

const FORMATTERS: Formatter[] = [
  {
    program: 'ruff',
    extensions: ['.py', '.pyi', '.ipynb'],
    isConfigured: (around) => around.files(...RUFF_CONFIGS).length > 0 || namesPythonTool(around, 'ruff|ruff-format'),
    // Many repos lint with ruff and format with something else.
    isRuledOut: (around) =>
      namesPythonTool(around, 'black|yapf|autopep8') &&
      !around.mentions(/^\[(?:tool\.ruff\.)?format\]|\bid: *ruff-format/m, ...RUFF_CONFIGS, ...PYTHON_TOOL_LISTS),
    args: () => ['format', '--force-exclude', '--no-cache'],
  },
  {
    program: 'gofmt',
    extensions: ['.go'],
    isConfigured: (around) => around.files('go.mod', 'go.work').length > 0,
    isRuledOut: (_, path) => /(?:^|[\\/])(?:vendor|testdata)[\\/]/.test(path),
    args: () => ['-w'],
  },
  {
    program: 'rustfmt',
    extensions: ['.rs'],
    isConfigured: (around) => around.files('Cargo.toml', 'rustfmt.toml', '.rustfmt.toml').length > 0,
    args(around) {
      const edition = /^\s*(?:package\.)?edition\s*=\s*["'](\d+)/m.exec(around.texts('Cargo.toml').join('\n'))?.[1];
      return edition ? ['--edition', edition] : [];
    },
    cwd: (around) => around.folders[0],
  },
  {
    program: 'biome',
    extensions: '.js .jsx .cjs .mjs .ts .tsx .cts .mts .json .jsonc .css .graphql .gql .vue .svelte .astro'.split(' '),
    newExtensions: ['.md', '.yaml', '.yml', '.html'],
    isConfigured: (around) => around.files(...BIOME_CONFIGS).length > 0,
    dependency: '@biomejs/biome',
    isRuledOut: (around) => turnsFormatterOff(around.texts(...BIOME_CONFIGS)[0] ?? ''),
    args: () => ['format', '--write', '--no-errors-on-unmatched', '--files-ignore-unknown=true', '--colors=off'],
    cwd: (around) => around.files(...BIOME_CONFIGS).map(dirname)[0],
  },
  {
    program: 'prettier',
    isConfigured: hasPrettierConfig,
    dependency: 'prettier',
    isRuledOut: (_, path) => /\.(?:pyi?|ipynb|go|rs)$/.test(path),
    args: prettierArgs,
    cwd: prettierFolder,
  },
];

function evidentAmong(candidates: Formatter[], around: Surroundings): Formatter | undefined {
  const [configured] = around.folders.flatMap((folder) =>
    candidates.filter(({ isConfigured }) => isConfigured(new Surroundings([folder]))),
  );
  return configured ?? candidates.find(({ dependency }) => dependency && around.dependentOn(dependency));
}

/** The formatter that the repo evidently uses for this file. */
export function detectFormatter(file: string, root: string): Choice | undefined {
  const around = new Surroundings(foldersUpTo(dirname(file), root));
  const type = extname(file);
  const possible = FORMATTERS.filter(({ isRuledOut }) => !isRuledOut?.(around, relative(root, file)));
  const sure = possible.filter(({ extensions }) => extensions?.includes(type) ?? true);
  const unsure = possible.filter(({ newExtensions }) => newExtensions?.includes(type));
  const formatter = evidentAmong(sure, around) ?? evidentAmong(unsure, around);
  if (!formatter) return undefined;
  const { program: name, dependency } = formatter;
  return { name, dependency, args: formatter.args(around), cwd: formatter.cwd?.(around) ?? root };
}
