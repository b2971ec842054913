import { existsSync, lstatSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Diagnostic } from '../diagnostics/diagnostic.ts';
import type { OutputFile } from '../output.ts';
import { type JsonObject, stringOr } from '../runtime/values.ts';
import { leadsOutside } from '../support/disk.ts';
import { textsOf } from '../support/json.ts';
import { commandsOf, mentionsIn, pluginPathsIn, withMovedScripts } from './mentions.ts';
import {
  hiddenAmong,
  isFileIn,
  isScript,
  isScriptIn,
  looksLikeScript,
  textOf,
  tieToPlace,
  usesOwnLocation,
  withinReach,
  withNeighbours,
} from './scripts.ts';
import { type Found, leftInPlace } from './sources.ts';

/** A handler as its hook will have it. */
export interface Carried {
  found: Found;
  handler: JsonObject;
  /** For a handler of this repo: its script or command, by which an edited original is recognised. */
  runs?: string;
}

/** One hook folder in the making. */
export interface Draft {
  /** Not yet kebab-case or unique. */
  name: string;
  description: string;
  carried: Carried[];
  scripts: OutputFile[];
  warnings: Diagnostic[];
}

const scriptsOf = (root: string, found: Found): string[] => [
  ...new Set(mentionsIn(found).flatMap(({ path }) => (isScriptIn(root, path) ? path : []))),
];

/** The files to copy for a handler's scripts, or why the scripts have to stay where they are. */
function copiesFor(root: string, found: Found, taken: OutputFile[]): OutputFile[] | string {
  const scripts = scriptsOf(root, found);
  const fixed = mentionsIn(found).find(({ path, isMovable }) => scripts.includes(path) && !isMovable);
  if (fixed) return `the command does more with ${fixed.path} than start it`;
  const copies: OutputFile[] = [];
  for (const script of scripts) {
    if (lstatSync(join(root, script)).isSymbolicLink()) return `${script} is a link`;
    const folder = posix.dirname(script);
    const files = withNeighbours(root, folder, [posix.basename(script)]);
    if (!files) return `${script} and the files that it names are larger than 5 MB`;
    for (const file of files) {
      const tie = isScript(file) && tieToPlace(file);
      const twin = [...taken, ...copies].find(({ path }) => path === file.path);
      if (tie) return `${posix.join(folder, file.path)} ${tie}`;
      if (twin && textOf(twin) !== textOf(file)) return `another of its scripts is called ${file.path} too`;
      if (!twin) copies.push(file);
    }
  }
  return copies;
}

function carry(root: string, found: Found, draft: Draft): void {
  const scripts = scriptsOf(root, found);
  const copies = copiesFor(root, found, draft.scripts);
  const warn = (code: string, message: string, fix: string): void => {
    draft.warnings.push(found.at({ severity: 'warning', code, message, fix }));
  };
  const missing = mentionsIn(found).find(
    ({ path, isMovable }) => isMovable && looksLikeScript(path) && !isFileIn(root, path),
  );
  if (missing)
    warn(
      'missing-script',
      `${missing.path} does not exist, so the command was imported as it is`,
      'restore the script',
    );
  if (typeof copies === 'string')
    warn('script-stays', `no copy was made: ${copies}`, 'keep the script where it is; the hook calls it there');
  else draft.scripts.push(...copies);
  const { command, prompt, url, tool } = found.value;
  const runs = scripts[0] ?? missing?.path ?? stringOr(command ?? prompt ?? url ?? tool ?? commandsOf(found)[0]);
  draft.carried.push({
    found,
    handler: typeof copies === 'string' ? found.value : withMovedScripts(found, scripts),
    runs,
  });
}

/** One hook for each script's name, with every event and host that runs it. Other handlers stay together as they were. */
export function draftsForRepo(root: string, handlers: Found[]): Draft[] {
  const drafts = new Map<string, Draft>();
  for (const found of handlers) {
    const script = scriptsOf(root, found)[0] ?? mentionsIn(found).find(({ path }) => looksLikeScript(path))?.path;
    const key = script ? posix.basename(script) : `${found.file}/${found.event}/${found.entryIndex}`;
    const name = script ? posix.parse(script).name : `${found.importer.host.name}-${found.event}`;
    const description = `Imported from ${found.file}.`;
    const draft = drafts.get(key) ?? { name, description, carried: [], scripts: [], warnings: [] };
    drafts.set(key, draft);
    carry(root, found, draft);
  }
  return [...drafts.values()];
}

/** Only a plugin is given its folder in a variable, so a script that reads it needs it set. */
function withFolderVariable({ value, importer }: Found, scripts: OutputFile[]): JsonObject {
  const { variable } = importer.host.layout.plugin;
  const isRead =
    typeof value.command === 'string' &&
    !value.args &&
    value.shell !== 'powershell' &&
    scripts.some((file) => textOf(file).includes(variable));
  return isRead
    ? { ...value, command: `export ${variable}="\${${variable}}"; ${value.command}`, shell: 'bash' }
    : value;
}

/** The files that a plugin's handler needs, or why it cannot have them. */
function pluginFilesFor(folder: string, found: Found): OutputFile[] | string {
  const { plugin, host } = found.importer;
  const paths = pluginPathsIn(found);
  const missing = paths.find((path) => looksLikeScript(path) && !isFileIn(folder, path));
  if (missing) return `${missing} does not exist`;
  const isInside = (path: string): boolean =>
    path !== '.' && existsSync(join(folder, path)) && !leadsOutside(folder, path);
  const seeds = paths.filter(isInside).map((path) => path.split('/')[0] ?? path);
  const codeIn = (files: OutputFile[] = []): string => files.filter(isScript).map(textOf).join('\n');
  const named = withNeighbours(folder, '.', seeds);
  const code = codeIn(named);
  const knowsFolder = usesOwnLocation(code) || code.includes(host.layout.plugin.variable);
  const files = knowsFolder ? withNeighbours(folder, '.', [...seeds, ...withinReach(folder, code)]) : named;
  if (!files) return 'its files are larger than 5 MB';
  const hidden = knowsFolder && hiddenAmong(folder, code);
  if (hidden) return `it may need ${hidden}, and hidden files are not copied`;
  const unportable = plugin?.unportable.exec([...textsOf(found.value), codeIn(files)].join('\n'))?.[0];
  return unportable ? `only a plugin is given ${unportable}` : files;
}

/** A plugin becomes one hook, whose files keep their places relative to each other. */
export function draftForPlugin(folder: string, manifest: JsonObject, handlers: Found[]): Draft {
  const name = stringOr(manifest.name, posix.basename(folder.replaceAll('\\', '/')));
  const description = stringOr(manifest.description) || `Imported from the plugin ${name}.`;
  const draft: Draft = { name, description, carried: [], scripts: [], warnings: [] };
  for (const found of handlers) {
    const needed = pluginFilesFor(folder, found);
    if (typeof needed === 'string') {
      draft.warnings.push(found.at(leftInPlace(needed)));
      continue;
    }
    const files = needed.filter(({ path }) => !handlers.some(({ file }) => file === path));
    draft.scripts.push(...files.filter(({ path }) => !draft.scripts.some((one) => one.path === path)));
    draft.carried.push({ found, handler: withFolderVariable(found, files) });
  }
  return draft;
}
