import { existsSync, readFileSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import { RESERVED_NAMES } from '../../build/analyse/hook.ts';
import { hookNamesIn } from '../../build/load/folders.ts';
import { OWN_SOURCE } from '../../build/load/project.ts';
import { type Change, textChange } from '../../install/change.ts';
import { layoutFor } from '../../install/formatters.ts';
import { INSTALLED_SCHEMAS, type ProjectFile, schemaComment } from '../../install/project-file.ts';
import type { OutputFile } from '../../model/output.ts';
import { BUNDLED_HOOKS, inPackage } from '../../package.ts';
import { readTextIfPresent } from '../../support/disk.ts';
import { jsonFile, jsonText } from '../../support/json-layout.ts';
import { relativePath } from '../../support/paths.ts';
import { withLf } from '../../support/text.ts';

/** Under the folder of the repo's own hooks. */
export const EDITOR_FOLDER = '.hookc';
export const TYPES_FILE = 'hookc.d.ts';

const ENTRY = 'sdk/index';
const RELATIVE_IMPORT = /(?<=(?:from |import\()['"])\.[^'"]+/g;

/** The SDK's types as one ambient file, which works under whatever tsconfig.json the repo has, or none. */
function sdkTypes(): string {
  const nameOf = (module: string): string => (module === ENTRY ? 'hookc' : `hookc/internal/${module}`);
  const modules = new Set([ENTRY]);
  let text = '// Written by `hookc new`.\n';
  // The set grows while it is walked.
  for (const module of modules) {
    const body = readFileSync(inPackage('lib', 'types', `${module}.d.ts`), 'utf8').replace(
      RELATIVE_IMPORT,
      (specifier) => {
        const imported = posix.join(posix.dirname(module), specifier).replace(/\.ts$/, '');
        modules.add(imported);
        return nameOf(imported);
      },
    );
    text += `// prettier-ignore\ndeclare module '${nameOf(module)}' {\n${body.replace(/^(export )?declare /gm, '$1')}}\n`;
  }
  return text;
}

/** What an editor needs for completion in a repo that does not have hookc in node_modules. */
function editorFiles(withTypes: boolean): OutputFile[] {
  const schemas = ['hook.schema.json', 'hookc.schema.json'].map((path) =>
    jsonFile(path, JSON.parse(readFileSync(inPackage('schemas', path), 'utf8'))),
  );
  const files = [{ path: '.gitattributes', content: '* linguist-generated\n' }, ...schemas];
  return withTypes ? [...files, { path: TYPES_FILE, content: sdkTypes() }] : files;
}

/** Leaves room for a number within the schema's limit. */
const MAX_NAME_STEM = 60;

export const toKebabCase = (text: string): string =>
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
