import { readFileSync } from 'node:fs';
import type { OutputFile } from '../../model/output.ts';
import { RUNTIME_FILE, START_FILES, scriptKey } from '../../model/runtime.ts';
import { memoized } from '../../model/values.ts';
import { inPackage } from '../../package.ts';
import { asGenerated } from '../bundle/scripts.ts';
import type { Target } from '../bundle/targets.ts';

/** Git keeps the folder's line ends and leaves its bundles out of diffs and searches. ripgrep skips all of it. */
export const FOLDER_SETTINGS = {
  '.gitattributes':
    '* text=auto eol=lf linguist-generated\n*.bat -text\n*.cmd -text\n*.cjs -diff\n*.policy -linguist-generated linguist-language=JSON\n',
  '.ignore': '*\n',
};

/** Keeps Prettier off the files that a hook ships. */
export const SHIPPED_SETTINGS = { '.prettierrc': '{ "requirePragma": true }\n' };

const prebuilt = memoized((name) => readFileSync(inPackage('lib', 'runtime', name)));

/** The same for every host and policy. The package carries them ready built. */
export const runtimeFiles = (): OutputFile[] =>
  [RUNTIME_FILE, ...Object.values(START_FILES)].map((path) => ({ path, content: prebuilt(path) }));

/** Every script's bundle as a function, so that one is evaluated only when it is needed, and afresh each time. */
export function scriptsModule(targets: Target[]): string | undefined {
  const scripts = targets.flatMap(({ hook, scripts }) =>
    [...scripts].map(([file, bundle]) => ({ key: scriptKey(hook.name, file), ...bundle })),
  );
  if (scripts.length === 0) return undefined;
  const functions = scripts.map(
    ({ key, code }) =>
      `exports[${JSON.stringify(key)}]=function(module,exports,require,__filename,__dirname){\n${code.replace(/^#!.*/, '')}};\n`,
  );
  return asGenerated(
    functions.join(''),
    [...new Set(scripts.map(({ notices }) => notices))].filter(Boolean).join('\n---\n\n'),
  );
}
