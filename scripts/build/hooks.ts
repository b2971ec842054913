import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { hookNamesIn } from '../../compiler/build/load/folders.ts';
import { yamlFilesAt } from '../../compiler/build/load/hook.ts';
import { parseYaml } from '../../compiler/build/load/parse-yaml.ts';
import { readyParsedPath } from '../../compiler/build/load/yaml.ts';
import { BUNDLED_HOOKS } from '../../compiler/package.ts';
import { sourceOf } from '../../compiler/support/source.ts';

/** Only the hooks that parse: the others must be reported where they stand. */
export function parseBundledHooks(): void {
  for (const name of hookNamesIn(BUNDLED_HOOKS)) {
    const [path = ''] = yamlFilesAt(join(BUNDLED_HOOKS, name), 'hook');
    const source = sourceOf(path, readFileSync(path, 'utf8'));
    const parsed = parseYaml(source);
    mkdirSync(dirname(readyParsedPath(name)), { recursive: true });
    if (parsed.diagnostics.length === 0)
      writeFileSync(readyParsedPath(name), JSON.stringify({ text: source.text, ...parsed }));
  }
}
