import { readFileSync } from 'node:fs';
import { parse, parseTree } from 'jsonc-parser';
import { readSource, sourceOf } from '../../build/load/source.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { rejections, syntaxErrors } from '../../install/config/rejections.ts';
import { type Diagnostic, diagnosticAt, type Problem, type Source } from '../../model/diagnostic.ts';
import { type JsonObject, messageOf } from '../../model/values.ts';
import { splitBom } from '../../support/disk.ts';
import { objectAt } from '../../support/json.ts';
import { diagnosticInJson, type JsonPath } from '../../support/parse-json.ts';
import { isFile } from '../../support/probe.ts';
import { readState } from './state.ts';

export interface Plugin {
  /** `name@marketplace` */
  id: string;
  folder: string;
}

/** A file that a host reads hooks from. */
export interface ConfigFile {
  path: string;
  /** Empty when the file cannot be parsed. */
  value: JsonObject;
  /** What is wrong with the file itself. */
  findings: Diagnostic[];
  /** The host ignores the whole file. */
  isDropped: boolean;
  plugin?: Plugin;
  at(path: JsonPath, problem: Problem): Diagnostic;
}

/** A finding about a file as a whole. */
export const aboutFile = (path: string, problem: Problem): Diagnostic => ({
  ...diagnosticAt(sourceOf(path, ''), 0, 1, problem),
  frame: '',
});

export const unreadable = (path: string, findings: Diagnostic[]): ConfigFile => ({
  path,
  value: {},
  findings,
  isDropped: true,
  at: (_path, problem) => aboutFile(path, problem),
});

export function checked(host: Host, config: Pick<ConfigFile, 'path' | 'value' | 'at'>, hooks: unknown): ConfigFile {
  // Whether a switch takes effect depends on the other files, which each host's doctor weighs.
  const found = host.configFormat.check(hooks).filter(({ code }) => code !== 'hooks-off');
  const findings = found.map((finding) => config.at(finding.path, finding));
  return { ...config, findings, isDropped: found.some(({ loses }) => loses === 'file') };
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

export function readJsonConfig(host: Host, path: string, plugin?: Plugin): ConfigFile[] {
  return withSource(path, (source) => {
    const broken = syntaxErrors(source);
    const tree = broken.length === 0 ? parseTree(source.text) : undefined;
    if (!tree) return unreadable(path, broken);
    const value = parse(source.text);
    const at: ConfigFile['at'] = (where, problem) => diagnosticInJson(source, tree, where, problem);
    const config = checked(host, { path, value: objectAt(value), at }, value);
    const { bom } = splitBom(readFileSync(path, 'utf8'));
    const textual = rejections({ ...source, bom }, host, []).filter(({ code }) => code.startsWith('json-'));
    return { ...config, findings: [...textual, ...config.findings], isDropped: config.isDropped || textual.length > 0 };
  }).map((config) => ({ ...config, plugin }));
}

/** Files that look like a host's hook config, in places where it does not look. */
export const misplaced = (host: Host, paths: string[], rightPlace: string): Diagnostic[] =>
  paths
    .filter((path) => Object.keys(objectAt(readState(path), 'hooks')).length > 0)
    .map((path) =>
      aboutFile(path, {
        code: 'unread-config',
        message: `${host.title} does not read this file, so its hooks never run`,
        fix: `move them to ${rightPlace}`,
      }),
    );
