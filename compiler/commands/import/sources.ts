import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import glob from 'fast-glob';
import { type Node, parse, parseTree } from 'jsonc-parser';
import { inlineConfig, speaksOfHooks } from '../../hosts/kit/config/file.ts';
import { concerns, entryPathOf, type Handler, HookConfig } from '../../hosts/kit/config/hook-config.ts';
import { type JsonSource, rejections, syntaxErrors } from '../../hosts/kit/config/rejections.ts';
import { type CommandHost, configPatternOf } from '../../hosts/kit/host.ts';
import type { Importer, Leftover } from '../../hosts/kit/importer.ts';
import { type Diagnostic, diagnosticAt, type Problem, warningWith } from '../../model/diagnostic.ts';
import { asList, isObject, type JsonObject, type JsonPath } from '../../model/values.ts';
import { readIfPresent, readTextIfPresent, splitBom } from '../../support/disk.ts';
import { diagnosticInJson } from '../../support/parse-json.ts';
import { shownPath } from '../../support/paths.ts';
import { isFileIn } from './scripts.ts';

export type HostImporter = Importer & { host: CommandHost };

/** A hand-written handler that its host runs. */
export interface Found extends Handler {
  importer: HostImporter;
  /** Relative to the repo or plugin. */
  file: string;
  /** All of that file. */
  config: HookConfig;
  at(problem: Problem): Diagnostic;
}

export interface Reading {
  found: Found[];
  /** An error is a file that was refused; a warning, something that stays where it is. */
  diagnostics: Diagnostic[];
}

export const leftInPlace = (reason: string, fix = 'nothing to do: it stays where it is'): Problem =>
  warningWith('not-imported', `not imported: ${reason}`, fix);

export const joinReadings = (readings: Reading[]): Reading => ({
  found: readings.flatMap(({ found }) => found),
  diagnostics: readings.flatMap(({ diagnostics }) => diagnostics),
});

const filesIn = (root: string, globs: string[]): string[] =>
  glob
    .sync(globs, { cwd: root, followSymbolicLinks: false, onlyFiles: false })
    .filter((file) => isFileIn(root, file))
    .sort();

function leftoversIn(root: string, leftovers: Leftover[]): Diagnostic[] {
  return leftovers.flatMap(({ globs, sign, reason }) =>
    filesIn(root, globs).flatMap((file) => {
      const source = { file: shownPath(join(root, file)), text: String(readIfPresent(join(root, file))) };
      const match = sign.exec(source.text);
      return match ? diagnosticAt(source, match.index, match[0].length, leftInPlace(reason)) : [];
    }),
  );
}

function sourceAt(root: string, file: string): JsonSource {
  const { bom, text } = splitBom(readTextIfPresent(join(root, file)) ?? '');
  return { file: shownPath(join(root, file)), bom, text: text.trim() ? text : '{}' };
}

/** A handler that the host never runs, or that would not validate, is left: importing it would change behaviour. */
function readConfig(importer: HostImporter, file: string, source: JsonSource): Reading {
  const format = importer.host.configFormat;
  const unreadable = syntaxErrors(source);
  const refusals = unreadable.length > 0 ? unreadable : rejections(source, format);
  if (refusals.length > 0) return { found: [], diagnostics: refusals };
  const config = new HookConfig(JSON.parse(source.text));
  const tree = parseTree(source.text) as Node;
  const at = (path: JsonPath, problem: Problem): Diagnostic => diagnosticInJson(source, tree, path, problem);
  const faults = format.check(config.value).filter(({ severity }) => severity === 'error');
  const found = config.handlers
    .filter((handler) => !faults.some(({ path }) => concerns(path, handler)))
    .map((handler): Found => ({ ...handler, importer, file, config, at: (problem) => at(handler.path, problem) }));
  const notLists = config.misshapenEvents.filter(([, event]) => !faults.some(({ path }) => path[1] === event));
  const diagnostics = [
    ...faults.map(({ path, message, fix }) => at(path, leftInPlace(message, `${fix}, then import again`))),
    ...notLists.map((path) => at(path, leftInPlace(`${path.at(-1)} is not a list of hooks`))),
  ];
  return { found, diagnostics };
}

/** The handlers in one host's committed configs. */
export function readRepo(root: string, importer: HostImporter, isGenerated: (file: string) => boolean): Reading {
  const { host } = importer;
  const files = filesIn(root, [configPatternOf(host)]).filter((file) => !isGenerated(file));
  const readings = files.flatMap((file) => {
    const source = sourceAt(root, file);
    return host.sharedConfig || speaksOfHooks(source) ? readConfig(importer, file, source) : [];
  });
  return joinReadings([...readings, { found: [], diagnostics: leftoversIn(root, importer.leftovers) }]);
}

/** Points at the first handler in a clone's personal config that hookc did not put there. */
export function personalHooks(
  root: string,
  host: CommandHost,
  isInstalled: (handler: Handler) => boolean,
): Diagnostic[] {
  const { folder, personalConfig } = host;
  return filesIn(root, personalConfig ? [`${folder}/${personalConfig}`] : []).flatMap((file) => {
    const source = sourceAt(root, file);
    if (syntaxErrors(source).length > 0) return [];
    const own = new HookConfig(parse(source.text)).handlers.find((handler) => !isInstalled(handler));
    const problem = leftInPlace('these hooks are personal, and an imported hook is shared with the team');
    return own ? diagnosticInJson(source, parseTree(source.text) as Node, entryPathOf(own).slice(0, -1), problem) : [];
  });
}

/** A plugin's manifest and handlers; undefined when `folder` is no plugin of this host's. */
export function readPlugin(folder: string, importer: HostImporter): (Reading & { manifest: JsonObject }) | undefined {
  const { plugin, host } = importer;
  const standard = host.plugin?.config;
  if (!plugin || !standard || ![plugin.manifest, standard].some((file) => existsSync(join(folder, file))))
    return undefined;
  const source = sourceAt(folder, plugin.manifest);
  const unreadable = syntaxErrors(source);
  if (unreadable.length > 0) return { found: [], diagnostics: unreadable, manifest: {} };
  const manifest: JsonObject = Object(parse(source.text));
  const named = asList(manifest.hooks).flatMap((file) => (typeof file === 'string' ? posix.normalize(file) : []));
  const files = [...new Set([standard, ...named])].filter((file) => isFileIn(folder, file));
  const readings = files.map((file) => readConfig(importer, file, sourceAt(folder, file)));
  if (isObject(manifest.hooks)) readings.push(readConfig(importer, plugin.manifest, inlineConfig(source)));
  return {
    ...joinReadings([...readings, { found: [], diagnostics: leftoversIn(folder, plugin.leftovers) }]),
    manifest,
  };
}
