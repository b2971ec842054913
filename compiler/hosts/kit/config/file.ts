import { readFileSync } from 'node:fs';
import { findNodeAtLocation, type Node, parse, parseTree } from 'jsonc-parser';
import { type Diagnostic, errorWith, type Problem, type Source } from '../../../model/diagnostic.ts';
import { type JsonObject, type JsonPath, messageOf } from '../../../model/values.ts';
import { splitBom } from '../../../support/disk.ts';
import { objectAt } from '../../../support/json.ts';
import { diagnosticInJson, readState } from '../../../support/parse-json.ts';
import { isFile } from '../../../support/probe.ts';
import { aboutFile, readSource } from '../../../support/source.ts';
import { type Handler, HookConfig } from './hook-config.ts';
import { type JsonSource, rejections, syntaxErrors } from './rejections.ts';
import type { ConfigFormat } from './spec.ts';

export interface InstalledPlugin {
  /** `name@marketplace` */
  id: string;
  folder: string;
}

/** A file that a host reads hooks from. */
export interface ConfigFile {
  path: string;
  /** Empty when the file cannot be parsed. */
  value: JsonObject;
  /** Those that the host would run. */
  handlers: Handler[];
  /** What is wrong with the file itself. */
  findings: Diagnostic[];
  /** The host ignores the whole file. */
  isDropped: boolean;
  plugin?: InstalledPlugin;
  at(path: JsonPath, problem: Problem): Diagnostic;
}

export type ConfiguredHandler = Handler & { config: ConfigFile };

export const handlersIn = (config: ConfigFile): ConfiguredHandler[] =>
  config.handlers.map((one) => ({ ...one, config }));

export const hasHooks = ({ handlers }: ConfigFile): boolean => handlers.length > 0;

export const unreadable = (path: string, findings: Diagnostic[]): ConfigFile => ({
  path,
  value: {},
  handlers: [],
  findings,
  isDropped: true,
  at: (_path, problem) => aboutFile(path, problem),
});

export function checked(
  format: ConfigFormat,
  config: Pick<ConfigFile, 'path' | 'value' | 'at'>,
  hooks: unknown,
): ConfigFile {
  // Whether a switch takes effect depends on the other files, which each host's doctor weighs.
  const found = format.check(hooks).filter(({ code }) => code !== 'hooks-off');
  const findings = found.map((finding) => config.at(finding.path, finding));
  const { handlers } = new HookConfig(hooks);
  return { ...config, handlers, findings, isDropped: found.some(({ loses }) => loses === 'file') };
}

/** None when there is no such file. */
export function withSource(path: string, read: (source: Source) => ConfigFile): ConfigFile[] {
  if (!isFile(path)) return [];
  try {
    const source = readSource(path);
    return ['error' in source ? unreadable(path, [source.error]) : read(source)];
  } catch (error) {
    const problem = { code: 'unreadable', message: messageOf(error), fix: 'let your user read this file' };
    return [unreadable(path, [aboutFile(path, problem)])];
  }
}

export function readJsonConfig(format: ConfigFormat, path: string, plugin?: InstalledPlugin): ConfigFile[] {
  return withSource(path, (source) => {
    const broken = syntaxErrors(source);
    const tree = broken.length === 0 ? parseTree(source.text) : undefined;
    if (!tree) return unreadable(path, broken);
    const value = parse(source.text);
    const at: ConfigFile['at'] = (where, problem) => diagnosticInJson(source, tree, where, problem);
    const config = checked(format, { path, value: objectAt(value), at }, value);
    const { bom } = splitBom(readFileSync(path, 'utf8'));
    const textual = rejections({ ...source, bom }, format).filter(({ code }) => code.startsWith('json-'));
    return { ...config, findings: [...textual, ...config.findings], isDropped: config.isDropped || textual.length > 0 };
  }).map((config) => ({ ...config, plugin }));
}

/** Files that look like a host's hook config, in places where it does not look. */
export function misplaced({ product }: ConfigFormat, paths: string[], rightPlace: string): Diagnostic[] {
  const message = `${product} does not read this file, so its hooks never run`;
  return paths
    .filter((path) => new HookConfig(readState(path)).events.length > 0)
    .map((path) => aboutFile(path, errorWith('unread-config', message, `move them to ${rightPlace}`)));
}

/** Hooks written into a manifest, with all else blanked so that positions stay true. */
export function inlineConfig(manifest: JsonSource): JsonSource {
  const tree = parseTree(manifest.text) as Node;
  const config = findNodeAtLocation(tree, ['hooks', 'hooks']) && findNodeAtLocation(tree, ['hooks']);
  if (!config) return manifest;
  const before = manifest.text.slice(0, config.offset).replace(/[^\n]/g, ' ');
  return { ...manifest, text: before + manifest.text.slice(config.offset, config.offset + config.length) };
}

/** Among many JSON files, only those that speak of hooks are meant as configs. */
export const speaksOfHooks = ({ text }: Source): boolean => text.includes('"hooks"');
