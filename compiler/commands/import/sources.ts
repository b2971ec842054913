import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import glob from 'fast-glob';
import { findNodeAtLocation, type Node, parse, parseTree } from 'jsonc-parser';
import { type Handler, handlersOf, isGroup } from '../../install/config/handlers.ts';
import { rejections, syntaxErrors } from '../../install/config/rejections.ts';
import { type Diagnostic, diagnosticAt, type Problem, type Source } from '../../model/diagnostic.ts';
import { asList, isObject, type JsonObject, valueAt } from '../../model/values.ts';
import { readIfPresent, readTextIfPresent, splitBom } from '../../support/disk.ts';
import { diagnosticInJson, type JsonPath } from '../../support/parse-json.ts';
import { shownPath } from '../../support/paths.ts';
import type { Importer, Leftover } from './importer.ts';
import { isFileIn } from './scripts.ts';

/** A hand-written handler that its host runs. */
export interface Found extends Handler {
  importer: Importer;
  /** Relative to the repo or plugin. */
  file: string;
  /** All of that file. */
  config: JsonObject;
  value: JsonObject;
  /** The keys of its group beside `hooks`; absent when it has no group. */
  group?: JsonObject;
  at(problem: Problem): Diagnostic;
}

export interface Reading {
  found: Found[];
  /** An error is a file that was refused; a warning, something that stays where it is. */
  diagnostics: Diagnostic[];
}

export const leftInPlace = (reason: string, fix = 'nothing to do: it stays where it is'): Problem => ({
  severity: 'warning',
  code: 'not-imported',
  message: `not imported: ${reason}`,
  fix,
});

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

function sourceAt(root: string, file: string): Source & { bom: string } {
  const { bom, text } = splitBom(readTextIfPresent(join(root, file)) ?? '');
  return { file: shownPath(join(root, file)), bom, text: text.trim() ? text : '{}' };
}

/** A handler that the host never runs, or that would not validate, is left: importing it would change behaviour. */
function readHandlers(importer: Importer, file: string, source: Source): Reading {
  const config: JsonObject = JSON.parse(source.text);
  const tree = parseTree(source.text) as Node;
  const faults = importer.host.configFormat.check(config).filter(({ severity }) => severity === 'error');
  const isWithin = (inner: JsonPath, outer: JsonPath): boolean => outer.every((step, at) => inner[at] === step);
  const found = handlersOf(config.hooks).flatMap((handler): Found[] => {
    const { event, entryIndex, index, value } = handler;
    const entryPath = ['hooks', event, entryIndex];
    const path = index === undefined ? entryPath : [...entryPath, 'hooks', index];
    const concerns = ({ path: at }: { path: JsonPath }): boolean =>
      isWithin(at, path) || isWithin(path, at) || (isWithin(at, entryPath) && at[3] !== 'hooks');
    if (!isObject(value) || faults.some(concerns)) return [];
    const entry = (valueAt(config, 'hooks') as Record<string, unknown[]>)[event]?.[entryIndex];
    const { hooks: _, ...group } = isGroup(entry) ? entry : { hooks: [] };
    const at = (problem: Problem): Diagnostic => diagnosticInJson(source, tree, path, problem);
    return [{ ...handler, value, importer, file, config, group: isGroup(entry) ? group : undefined, at }];
  });
  const diagnostics = faults.map(({ path, message, fix }) =>
    diagnosticInJson(source, tree, path, leftInPlace(message, `${fix}, then import again`)),
  );
  const unlisted = Object.entries(config.hooks ?? {}).filter(
    ([event, list]) =>
      typeof list === 'object' && !Array.isArray(list) && !faults.some(({ path }) => path[1] === event),
  );
  const notLists = unlisted.map(([event]) =>
    diagnosticInJson(source, tree, ['hooks', event], leftInPlace(`${event} is not a list of hooks`)),
  );
  return { found, diagnostics: [...diagnostics, ...notLists] };
}

function readConfig(importer: Importer, file: string, source: Source & { bom: string }): Reading {
  const unreadable = syntaxErrors(source);
  const diagnostics = unreadable.length > 0 ? unreadable : rejections(source, importer.host, []);
  return diagnostics.length > 0 ? { found: [], diagnostics } : readHandlers(importer, file, source);
}

/** The handlers in one host's committed configs. Among many JSON files, only those that speak of hooks count. */
export function readRepo(root: string, importer: Importer, isGenerated: (file: string) => boolean): Reading {
  const { folder, sharedConfig } = importer.host.layout;
  const files = filesIn(root, [`${folder}/${sharedConfig ?? 'hooks/**/*.json'}`]).filter((file) => !isGenerated(file));
  const readings = files.flatMap((file) => {
    const source = sourceAt(root, file);
    return sharedConfig || source.text.includes('"hooks"') ? readConfig(importer, file, source) : [];
  });
  return joinReadings([...readings, { found: [], diagnostics: leftoversIn(root, importer.leftovers) }]);
}

/** Points at the first handler in a clone's personal config that hookc did not put there. */
export function personalHooks(
  root: string,
  { host }: Importer,
  isInstalled: (handler: Handler) => boolean,
): Diagnostic[] {
  const { folder, personalConfig } = host.layout;
  return filesIn(root, personalConfig ? [`${folder}/${personalConfig}`] : []).flatMap((file) => {
    const source = sourceAt(root, file);
    if (syntaxErrors(source).length > 0) return [];
    const own = handlersOf(valueAt(parse(source.text), 'hooks')).find((handler) => !isInstalled(handler));
    const problem = leftInPlace('these hooks are personal, and an imported hook is shared with the team');
    return own ? diagnosticInJson(source, parseTree(source.text) as Node, ['hooks', own.event], problem) : [];
  });
}

/** Hooks written into a manifest, with all else blanked so that positions stay true. */
function inlineConfig(manifest: Source & { bom: string }): Source & { bom: string } {
  const tree = parseTree(manifest.text) as Node;
  const config = findNodeAtLocation(tree, ['hooks', 'hooks']) && findNodeAtLocation(tree, ['hooks']);
  if (!config) return manifest;
  const before = manifest.text.slice(0, config.offset).replace(/[^\n]/g, ' ');
  return { ...manifest, text: before + manifest.text.slice(config.offset, config.offset + config.length) };
}

/** A plugin's manifest and handlers; undefined when `folder` is no plugin of this host's. */
export function readPlugin(folder: string, importer: Importer): (Reading & { manifest: JsonObject }) | undefined {
  const { plugin, host } = importer;
  const standard = host.layout.plugin.config;
  if (!plugin || ![plugin.manifest, standard].some((file) => existsSync(join(folder, file)))) return undefined;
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
