import { readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { OutputFile } from '../model/output.ts';
import { inPackage } from '../package.ts';
import { jsonFile } from '../support/json-layout.ts';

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
export function editorFiles(withTypes: boolean): OutputFile[] {
  const schemas = ['hook.schema.json', 'hookc.schema.json'].map((path) =>
    jsonFile(path, JSON.parse(readFileSync(inPackage('schemas', path), 'utf8'))),
  );
  const files = [{ path: '.gitattributes', content: '* linguist-generated\n' }, ...schemas];
  return withTypes ? [...files, { path: TYPES_FILE, content: sdkTypes() }] : files;
}
