import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import type { OutputFile } from '../output.ts';
import { inPackage } from '../package.ts';

/** Under the folder of the repo's own hooks. */
export const EDITOR_FOLDER = '.hookc';
export const TYPES_FILE = 'hookc.d.ts';

const moduleOf = (path: string): string => `hookc/internal/${path.replace(/(?:\.d)?\.ts$/, '')}`;

function ambientModule(path: string): string {
  const body = readFileSync(inPackage('lib', 'types', path), 'utf8')
    .replace(/(?<=(?:from |import\()['"])\.[^'"]+/g, (specifier) =>
      moduleOf(posix.join(posix.dirname(path), specifier)),
    )
    .replace(/^(export )?declare /gm, '$1');
  return `declare module '${path === 'sdk/index.d.ts' ? 'hookc' : moduleOf(path)}' {\n${body}}\n`;
}

/** One ambient file, which works under whatever tsconfig.json the repo has, or none. */
function sdkTypes(): string {
  const paths = readdirSync(inPackage('lib', 'types'), { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll('\\', '/'))
    .filter((path) => /^(?!testing\/).*\.d\.ts$/.test(path));
  return `// Written by \`hookc new\`.\n${paths.sort().map(ambientModule).join('')}`;
}

/** What an editor needs for completion in a repo that does not have hookc in node_modules. */
export function editorFiles(withTypes: boolean): OutputFile[] {
  const schemas = ['hook.schema.json', 'hookc.schema.json'].map((path) => ({
    path,
    content: readFileSync(inPackage('schemas', path), 'utf8'),
  }));
  const files = [{ path: '.gitattributes', content: '* linguist-generated\n' }, ...schemas];
  return withTypes ? [...files, { path: TYPES_FILE, content: sdkTypes() }] : files;
}
