import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { NODE_SCRIPT } from '../../build/analyse/native.ts';
import { FOR_THE_AUTHOR } from '../../build/bundle/files.ts';
import { workIn } from '../../hosts/kit/importer.ts';
import { type Diagnostic, warningWith } from '../../model/diagnostic.ts';
import type { OutputFile } from '../../model/output.ts';
import { asList, type JsonObject, stringOr } from '../../model/values.ts';
import { checkoutAround } from '../../support/checkouts.ts';
import { leadsOutside, readIfPresent } from '../../support/disk.ts';
import { ignoredAmong } from '../../support/git.ts';
import { stringsIn } from '../../support/json.ts';
import {
  type HandlerCommands,
  isOutside,
  type Mention,
  readHandler,
  whyFixed,
  whyLeft,
  withMovedScripts,
} from './mentions.ts';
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

/** A handler, with its fields as its hook will have them. */
export interface Carried extends Found {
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

function commandsOf(root: string, { importer, fields, file }: Found, plugin?: string): HandlerCommands {
  const top = checkoutAround(root) ?? root;
  return readHandler(importer.host, fields, { root, top, config: join(plugin ?? root, file), plugin });
}

/** The files to copy for a handler's scripts, or why the scripts have to stay where they are. */
function copiesFor(root: string, scripts: Mention[], taken: OutputFile[]): OutputFile[] | string {
  const copies: OutputFile[] = [];
  for (const script of scripts) {
    const { path } = script;
    const fixed = whyFixed(root, script);
    if (fixed) return fixed;
    if (realpathSync(join(root, path)) !== join(realpathSync(root), path)) return `${path} is reached through a link`;
    const folder = posix.dirname(path);
    const files = withNeighbours(root, folder, [posix.basename(path)]);
    if (typeof files === 'string') return files;
    const inRepo = files.map((file) => posix.join(folder, file.path)).filter((one) => isFileIn(root, one));
    const ignored = files.length > 1 ? ignoredAmong(root, inRepo) : [];
    if (ignored[0] && !ignored.includes(path)) return `${ignored[0]} is ignored by git, and a copy would be committed`;
    for (const file of files) {
      const tie = tieToPlace(root, folder, file);
      const twin = [...taken, ...copies].find(({ path }) => path === file.path);
      if (tie) return `${posix.join(folder, file.path)} ${tie}`;
      if (twin && textOf(twin) !== textOf(file)) return `another of its files is called ${file.path} too`;
      if (!twin) copies.push(file);
    }
  }
  return copies;
}

/** hookc's config is directly in the `hooks` folder, which changes what a nested config's handler is told. */
function tieToConfig(root: string, { importer, file, fields }: Found, scripts: Mention[]): string | undefined {
  const variable = importer.configFolderVariable;
  if (!variable || posix.dirname(file) === `${importer.host.folder}/hooks`) return undefined;
  const texts = [...stringsIn(fields), ...scripts.map(({ path }) => String(readIfPresent(join(root, path))))];
  return texts.some((text) => text.includes(variable)) ? `${variable} would name another folder` : undefined;
}

function carry(root: string, found: Found, scripts: Mention[], draft: Draft): void {
  const copies = copiesFor(root, scripts, draft.scripts);
  if (typeof copies === 'string') {
    const fix = 'keep the script where it is; the hook calls it there';
    draft.warnings.push(found.at(warningWith('script-stays', `no copy was made: ${copies}`, fix)));
  } else draft.scripts.push(...copies);
  const { fields, importer } = found;
  const [start] = commandsOf(root, found).lines.map((line) => asList(line.start.command)[0]);
  draft.carried.push({
    ...found,
    fields: typeof copies === 'string' ? fields : withMovedScripts(importer.host, fields, scripts),
    runs: scripts[0]?.path ?? stringOr(workIn(fields) ?? start),
  });
}

/** One hook for each script's name, with every event and host that runs it. Other handlers stay together as they were. */
export function draftsForRepo(root: string, handlers: Found[]): Draft[] {
  const drafts = new Map<string, Draft>();
  for (const found of handlers) {
    const commands = commandsOf(root, found);
    const scripts = commands.mentions.filter(({ path }) => isScriptIn(root, path));
    const script = (scripts[0] ?? commands.mentions.find(({ command, path }) => command && looksLikeScript(path)))
      ?.path;
    const key = script ? posix.basename(script) : `${found.file}/${found.event}/${found.entryIndex}`;
    const name = script ? posix.parse(script).name : `${found.importer.host.name}-${found.event}`;
    const description = `Imported from ${found.file}.`;
    const draft = drafts.get(key) ?? { name, description, carried: [], scripts: [], warnings: [] };
    drafts.set(key, draft);
    const reason = whyLeft(root, commands) ?? tieToConfig(root, found, scripts);
    if (reason) draft.warnings.push(found.at(leftInPlace(reason)));
    else carry(root, found, scripts, draft);
  }
  return [...drafts.values()];
}

/** The files that a plugin's handler needs, or why it cannot have them. */
function pluginFilesFor(root: string, folder: string, found: Found): OutputFile[] | string {
  const { plugin, host } = found.importer;
  const commands = commandsOf(root, found, folder);
  const own = commands.mentions.filter(({ path }) => !isOutside(path));
  const reason = whyLeft(folder, { ...commands, mentions: own });
  if (reason) return reason;
  // The plugin's folder may be, or hold, the repo; a relative word then names a file of the repo.
  const paths = own.flatMap(({ path, word }) => (word.value.includes(folder) || word.cwd !== root ? path || '.' : []));
  const missing = paths.find((path) => looksLikeScript(path) && !isFileIn(folder, path));
  if (missing) return `${missing} does not exist`;
  const isInside = (path: string): boolean =>
    path !== '.' && existsSync(join(folder, path)) && !leadsOutside(folder, path);
  const seeds = paths.filter(isInside).map((path) => path.split('/')[0] ?? path);
  const codeIn = (files: OutputFile[]): string => files.filter(isScript).map(textOf).join('\n');
  const named = withNeighbours(folder, '.', seeds);
  if (typeof named === 'string') return named;
  const code = codeIn(named);
  const knowsFolder = usesOwnLocation(code) || code.includes(host.pluginVariable);
  const files = knowsFolder ? withNeighbours(folder, '.', [...seeds, ...withinReach(folder, code)]) : named;
  if (typeof files === 'string') return files;
  // A Node script's imports are bundled; what any other script starts has to be shipped.
  const unbundled = codeIn(files.filter(({ path }) => !NODE_SCRIPT.test(path)));
  const unshipped = files.find(
    (file) => isScript(file) && FOR_THE_AUTHOR.test(file.path) && unbundled.includes(`/${posix.basename(file.path)}`),
  );
  if (unshipped) return `it may need ${unshipped.path}, and a hook ships no TypeScript or tests`;
  const hidden = knowsFolder && hiddenAmong(folder, code);
  if (hidden) return `it may need ${hidden}, and hidden files are not copied`;
  const unportable = plugin?.unportable.exec([...stringsIn(found.fields), codeIn(files)].join('\n'))?.[0];
  return unportable ? `only a plugin is given ${unportable}` : files;
}

/** A plugin becomes one hook, whose files keep their places relative to each other. */
export function draftForPlugin(root: string, folder: string, manifest: JsonObject, handlers: Found[]): Draft {
  const name = stringOr(manifest.name, posix.basename(folder.replaceAll('\\', '/')));
  const description = stringOr(manifest.description) || `Imported from the plugin ${name}.`;
  const draft: Draft = { name, description, carried: [], scripts: [], warnings: [] };
  for (const found of handlers) {
    const needed = pluginFilesFor(root, folder, found);
    if (typeof needed === 'string') {
      draft.warnings.push(found.at(leftInPlace(needed)));
      continue;
    }
    const files = needed.filter(({ path }) => !handlers.some(({ file }) => file === path));
    draft.scripts.push(...files.filter(({ path }) => !draft.scripts.some((one) => one.path === path)));
    const { host, plugin } = found.importer;
    const readsFolder = files.some((file) => textOf(file).includes(host.pluginVariable));
    draft.carried.push(plugin && readsFolder ? { ...found, fields: plugin.exportingFolder(found.fields) } : found);
  }
  return draft;
}
