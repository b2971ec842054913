import { readFileSync, writeFileSync } from 'node:fs';
import { NOTICE_FILE } from '../../compiler/build/emit/runtime-files.ts';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { ENTRY_FILE, hostFile, protocolFile, SHELL_FILE } from '../../compiler/model/policy.ts';
import { buildCacheable, noticesOf } from './common.ts';

const startOf = (host: string): string => `
  import { codec } from './compiler/hosts/${host}/codec.ts';
  import { main } from './compiler/runtime/main.ts';
  export const start = (runtime, args) => main(codec, runtime, args);`;

/** Each file's entry code, by its name in lib/runtime. */
const ENTRIES: [string, string][] = [
  [ENTRY_FILE, "import './compiler/runtime/entry.ts';"],
  [SHELL_FILE, "export { analyseShell } from './compiler/runtime/shell/index.ts';"],
  ...HOSTS.map(({ name }): [string, string] => [hostFile(name), startOf(name)]),
  ...HOSTS.filter(({ hasProtocol }) => hasProtocol).map(({ name }): [string, string] => [
    protocolFile(name),
    `export { protocol } from './compiler/hosts/${name}/protocol.ts';`,
  ]),
];

export async function buildRuntime(): Promise<void> {
  const results = await Promise.all(
    ENTRIES.map(([name, contents]) =>
      buildCacheable(`lib/runtime/${name}`, { stdin: { contents, resolveDir: '.', loader: 'ts' } }),
    ),
  );
  const licence = readFileSync('LICENSE', 'utf8').replaceAll('\r\n', '\n');
  writeFileSync(`lib/runtime/${NOTICE_FILE}`, `hookc (MIT)\n\n${licence}\n---\n\n${noticesOf(results)}`);
}
