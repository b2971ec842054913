import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join, posix } from 'node:path';
import glob from 'fast-glob';
import { parse } from 'jsonc-parser';
import { NATIVE_CONFIG, NODE_SCRIPT } from '../../build/analyse/native.ts';
import { FOR_THE_AUTHOR, hasModuleSyntax, needsModuleType } from '../../build/bundle/files.ts';
import { HOST_NAMES } from '../../hosts/index.ts';
import { SCRIPT_NAME } from '../../hosts/kit/command-line.ts';
import type { OutputFile } from '../../model/output.ts';
import { valueAt } from '../../model/values.ts';
import { leadsOutside } from '../../support/disk.ts';
import { jsonFile } from '../../support/json-layout.ts';
import { attempt, isFile } from '../../support/probe.ts';

/** A hook is committed once for each host, so what it brings along has to stay small. */
const MAX_BYTES = 5 * 1024 * 1024;
const NEVER_COPIED = /^(?:node_modules|__pycache__|venv|vendor|logs?|\..*|.*\.(?:log|jsonl|pyc))$/;
/** Names that mean something else in a hook's folder. */
const RESERVED = ['hook.yaml', 'hook.yml', NATIVE_CONFIG, ...HOST_NAMES];
const PYTHON_PROJECT = ['pyproject.toml', 'uv.toml', '.python-version'];
/** The ways in which a script finds its own folder, or loads files from it that its text does not name. */
const OWN_LOCATION = new RegExp(
  [
    /\$\{?0\b|BASH_SOURCE|BASH_ARGV0|\(%\):-%[xN]|ZSH_ARGZERO|%~\w*0|PSScriptRoot|PSCommandPath|MyInvocation/,
    /__file__|__dir__|argv\[0\]|sys\.path\b|__(?:spec|path|import)__|importlib|pkgutil|\binspect\.|co_filename/,
    /__dirname|__filename|import\.meta|require\.(?:main|resolve)|process\.argv\[1\]|module\.(?:path|filename)/,
    /\b(?:require|import)\((?!\s*['"][^'"]*['"]\s*[,)])|require_relative|PROGRAM_NAME|FindBin|SCRIPT_FILENAME/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'i',
);
const IMPORTS_UNCOPIED = /^\s*(?:from|import)\s+(vendor|logs?)\b/m;
const IMPORT = /(?:\bfrom|\bimport|\brequire)\s*\(?\s*['"]([^'"]+)['"]/g;

export const textOf = ({ content }: OutputFile): string => String(content);

export const looksLikeScript = (path: string): boolean => SCRIPT_NAME.test(path);

export const usesOwnLocation = (code: string): boolean => OWN_LOCATION.test(code);

export const isScript = (file: OutputFile): boolean => looksLikeScript(file.path) || textOf(file).startsWith('#!');

/** A regular file inside `root`, reached through no link that leads out. */
export const isFileIn = (root: string, path: string): boolean =>
  isFile(join(root, path)) && attempt(() => leadsOutside(root, path)) === false;

export function isScriptIn(root: string, path: string): boolean {
  if (!isFileIn(root, path) || /(?:^|\/)(?:node_modules|\.?venv|vendor)\//.test(path)) return false;
  return looksLikeScript(path) || readFileSync(join(root, path)).subarray(0, 2).toString() === '#!';
}

function isMentioned(name: string, text: string): boolean {
  const stem = name.replace(/\.(?:py|rb|[cm]?[jt]s)$/, '').replace(/[^\w-]/g, '\\$&');
  const asModule = `(?:\\b(?:from|import|require_relative)\\s+(?:['"]|[\\w., ]*,\\s*)?|\\./|/\\s*['"]|['"]\\s*[,/]\\s*['"])${stem}\\b|\\b${stem}/`;
  return (name.includes('.') && text.includes(name)) || new RegExp(asModule).test(text);
}

/** The first of these names in `folder` or above it, up to the root. */
function nearest(root: string, folder: string, names: string[]): string | undefined {
  const found = names.map((name) => posix.join(folder, name)).find((path) => existsSync(join(root, path)));
  return found ?? (folder === '.' ? undefined : nearest(root, posix.dirname(folder), names));
}

function moduleTypeIn(root: string, folder: string): unknown {
  const path = nearest(root, folder, ['package.json']);
  return path && valueAt(parse(readFileSync(join(root, path), 'utf8')), 'type');
}

/** These entries of a folder, every neighbour that they mention and their module type, or why they cannot be copied. */
export function withNeighbours(root: string, folder: string, seeds: string[]): OutputFile[] | string {
  const files: OutputFile[] = [];
  let size = 0;
  let link: string | undefined;
  const namesIn = (path: string): string[] =>
    readdirSync(join(root, folder, path)).filter((name) => !NEVER_COPIED.test(name));
  const take = (path: string): void => {
    const full = join(root, folder, path);
    if (size > MAX_BYTES) return;
    if (lstatSync(full).isDirectory()) for (const name of namesIn(path)) take(posix.join(path, name));
    if (!isFileIn(root, posix.join(folder, path))) {
      if (lstatSync(full).isSymbolicLink()) link ??= posix.join(folder, path);
      return;
    }
    const stats = statSync(full);
    size += stats.size;
    if (size <= MAX_BYTES) files.push({ path, content: readFileSync(full), executable: (stats.mode & 0o100) !== 0 });
  };
  for (const seed of new Set(seeds)) take(seed);
  let unseen = namesIn('.').filter((name) => !seeds.includes(name));
  // The list grows while it is walked.
  for (const file of files) {
    if (!isScript(file)) continue;
    const mentioned = unseen.filter((name) => isMentioned(name, textOf(file)));
    unseen = unseen.filter((name) => !mentioned.includes(name));
    mentioned.forEach(take);
  }
  if (size > MAX_BYTES) return 'its files are larger than 5 MB';
  if (link) return `it may need ${link}, which is a link`;
  if (!files.some(needsModuleType) || files.some(({ path }) => path === 'package.json')) return files;
  const type =
    moduleTypeIn(root, folder) ?? (files.filter(needsModuleType).some(hasModuleSyntax) ? undefined : 'commonjs');
  return [...files, jsonFile('package.json', { type })];
}

const wordsIn = (code: string): Set<string> => new Set(code.split(/[^\p{L}\p{N}_.-]+/u));

/** What a plugin's code can reach once it knows its folder: any file at the top, and each folder that it may name. */
export function withinReach(folder: string, code: string): string[] {
  const words = wordsIn(code);
  return readdirSync(folder).filter(
    (name) => !NEVER_COPIED.test(name) && !RESERVED.includes(name) && (isFileIn(folder, name) || words.has(name)),
  );
}

/** A hidden file of a plugin that its code names. Those may hold secrets, and are never copied. */
export const hiddenAmong = (folder: string, code: string): string | undefined =>
  glob
    .sync('**/.*', {
      cwd: folder,
      onlyFiles: false,
      followSymbolicLinks: false,
      ignore: ['**/node_modules', '**/.git*'],
    })
    .find((path) => wordsIn(code).has(posix.basename(path)));

/** Node refuses a file whose syntax is not of its package's type. Bundling would hide that. */
function hasWrongType(file: OutputFile, type: unknown): boolean {
  if (!needsModuleType(file)) return false;
  return hasModuleSyntax(file) ? type === 'commonjs' : type === 'module' && /\brequire\(/.test(textOf(file));
}

/** Why a file of `folder` would behave differently as a copy in a hook. */
export function tieToPlace(root: string, folder: string, file: OutputFile): string | undefined {
  const { path } = file;
  const text = textOf(file);
  const isNode = NODE_SCRIPT.test(path) || needsModuleType(file);
  if (/\.[cm]?ts$/.test(path)) return "is TypeScript, run with the repo's own set-up";
  if (RESERVED.includes(path.split('/')[0] ?? '') || (isScript(file) && FOR_THE_AUTHOR.test(path)))
    return "has a name that means something else in a hook's folder";
  if (!isScript(file)) return undefined;
  const project = path.endsWith('.py') && nearest(root, folder, [...PYTHON_PROJECT, `${path}.lock`]);
  if (project && (project.includes('/') || project.endsWith('.lock'))) return `belongs with ${project}`;
  if (hasWrongType(file, moduleTypeIn(root, posix.dirname(posix.join(folder, path)))))
    return 'is not of the module type that its package.json gives';
  if (text.includes('PLUGIN_ROOT')) return 'reads PLUGIN_ROOT, which would be set for a copy';
  if (usesOwnLocation(text)) return 'depends on its own location';
  if (file.executable && file.path.endsWith('sh') && !text.startsWith('#!')) {
    return 'has no #! line, so a copy would not be executable';
  }
  const imports = isNode ? [...text.matchAll(IMPORT)].map(([, name = '']) => name) : [];
  const outside =
    imports.find((name) => !name.startsWith('./') && !isBuiltin(name)) ?? IMPORTS_UNCOPIED.exec(text)?.[1];
  return outside && `imports ${outside}`;
}
