import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { stringify } from 'yaml';
import { RESERVED_NAMES } from '../build/analyse/hook.ts';
import { hookNamesIn } from '../build/load/folders.ts';
import { OWN_SOURCE } from '../build/load/project.ts';
import { Refusal } from '../model/diagnostic.ts';
import { BUNDLED_HOOKS } from '../package.ts';
import { readTextIfPresent } from '../support/disk.ts';
import { jsonText } from '../support/json-layout.ts';
import { relativePath } from '../support/paths.ts';
import { withLf } from '../support/text.ts';
import { type Change, creations, textChange } from './change.ts';
import { EDITOR_FOLDER, editorFiles, TYPES_FILE } from './editor-files.ts';
import { layoutFor } from './formatters.ts';
import { INSTALLED_SCHEMAS, type ProjectFile, schemaComment } from './project-file.ts';
import { DECLARATIVE, SCRIPT, SCRIPTED } from './templates.ts';

/** Leaves room for a number within the schema's limit. */
const MAX_NAME_STEM = 60;

export const kebabCase = (text: string): string =>
  text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?<=[a-z0-9])(?=[A-Z])/g, '-')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, MAX_NAME_STEM)
    .replace(/^-|-$/g, '');

/** Why a new hook cannot have this name. */
export function nameTaken(file: ProjectFile, name: string): string | undefined {
  if (RESERVED_NAMES.includes(name)) return `hookc uses the name ${name} itself`;
  if (existsSync(resolve(file.root, file.source, name))) return `${posix.join(file.source, name)} already exists`;
  if (hookNamesIn(BUNDLED_HOOKS).includes(name)) return `${name} is a bundled hook, which one of yours would hide`;
  return file.has(['hooks', name, 'path']) ? `hookc.yaml already has a hook called ${name}` : undefined;
}

/** Readies the folder of the repo's own hooks, and gives what a hook.yaml in it starts with. */
export function prepareSource(
  file: ProjectFile,
  withTypes: boolean,
): { changes: Change[]; header: string; isInstalled: boolean } {
  file.ensureSource(`${OWN_SOURCE}/${EDITOR_FOLDER}`);
  const source = resolve(file.root, file.source);
  const installed = existsSync(join(file.root, INSTALLED_SCHEMAS)) ? join(file.root, INSTALLED_SCHEMAS) : undefined;
  const schemas = relativePath(join(source, 'hook'), installed ?? join(source, EDITOR_FOLDER));
  const changes = (installed ? [] : editorFiles(withTypes)).flatMap(({ path, content, json }) => {
    const place = join(source, EDITOR_FOLDER, path);
    const [before, after] = [
      readTextIfPresent(place),
      json ? jsonText(json, layoutFor(file.root, place)) : String(content),
    ];
    return withLf(before) === withLf(after) ? [] : textChange('generated', place, before, after);
  });
  return { changes, header: schemaComment(`${schemas}/hook.schema.json`), isInstalled: installed !== undefined };
}

/** The files of a small hook that works and passes its tests. */
export function scaffold(file: ProjectFile, name: string, withScript: boolean): Change[] {
  if (kebabCase(name) !== name)
    throw new Refusal(`a hook's name is kebab-case, such as ${kebabCase(name) || 'safe-deploys'}`);
  const { changes, header, isInstalled } = prepareSource(file, withScript);
  const taken = nameTaken(file, name);
  if (taken) throw new Refusal(`${taken}; choose another name`);
  const reference = isInstalled ? '' : `/// <reference path="../${EDITOR_FOLDER}/${TYPES_FILE}" />\n`;
  const script = withScript ? [{ path: 'check.ts', content: reference + SCRIPT }] : [];
  const yaml = { path: 'hook.yaml', content: header + stringify({ name }) + (withScript ? SCRIPTED : DECLARATIVE) };
  return [...changes, ...creations(resolve(file.root, file.source, name), [...script, yaml])];
}
