import type { Host } from '../../hosts/kit/host.ts';
import { type Mover, mapCommands } from '../../hosts/kit/relocate.ts';
import { type Diagnostic, diagnosticAt } from '../../model/diagnostic.ts';
import type { ConfigEntry } from '../../model/output.ts';
import { asList, isObject, type JsonObject, valueAt } from '../../model/values.ts';
import { objectOr } from '../../support/json.ts';
import { diagnosticInJson, parseJson } from '../../support/parse-json.ts';
import { didYouMean } from '../../support/suggest.ts';
import type { HookFiles } from '../load/files.ts';
import { readSource } from '../load/source.ts';

export const NATIVE_CONFIG = 'hooks.json';
export const NODE_SCRIPT = /\.[cm]?[jt]s$/;

/** The handlers that a hook has in one host's own format. */
export interface NativeHandlers {
  entries: ConfigEntry[];
  /** The hook's files that they name. */
  named: Set<string>;
}

/** The file or folder that a handler means. It may name a script by what its bundle will be called. */
export function sourceNamed(path: string, files: HookFiles): string | undefined {
  const sources = NODE_SCRIPT.test(path)
    ? ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((end) => path.replace(NODE_SCRIPT, `.${end}`))
    : [];
  const folder = path.replace(/\/?$/, '/');
  return (
    [path, ...sources].find((one) => files.has(one)) ??
    ([...files.keys()].some((one) => one.startsWith(folder)) ? path : undefined)
  );
}

/** The scripts that an entry's commands name by a relative path: each as written, and as a path in the hook. */
function relativeScripts(entry: JsonObject, { name }: Host): [string, string][] {
  const script = new RegExp(String.raw`^(?:\./|\{hook\}/)?(?:${name}/)?(\w[\w./-]*\.(?:[cm]?[jt]s|sh|py|ps1))$`);
  const words: string[] = [];
  mapCommands(entry, ({ statusMessage: _, ...handler }) => {
    words.push(
      ...Object.values(handler)
        .flat()
        .join(' ')
        .split(/[\s"';&|()]+/),
    );
    return handler;
  });
  return words.flatMap((word): [string, string][] => (script.test(word) ? [[word, word.replace(script, '$1')]] : []));
}

/** Reads and checks `<host>/hooks.json`. */
export function planNative(
  hook: string,
  host: Host,
  path: string,
  files: HookFiles,
  diagnostics: Diagnostic[],
): NativeHandlers {
  const named = new Set<string>();
  const source = readSource(path);
  const parsed = 'error' in source ? source : parseJson(source);
  if ('error' in parsed) diagnostics.push(parsed.error);
  if ('error' in source || 'error' in parsed) return { entries: [], named };

  const findings = host.configFormat.check(parsed.value);
  diagnostics.push(...findings.map((finding) => diagnosticInJson(source, parsed.tree, finding.path, finding)));
  const events = valueAt(parsed.value, 'hooks');
  const entries = Object.entries(objectOr(events)).flatMap(([event, list]) =>
    asList(list)
      .filter(isObject)
      .map((entry) => ({ event, entry })),
  );
  const collector: Mover = {
    hook,
    folder: '',
    prepare: (command) => command,
    shippedName(mentioned) {
      const found = sourceNamed(mentioned, files);
      if (found) named.add(found);
      return found;
    },
    reportMissing(missing) {
      const fix = files.size > 0 ? didYouMean(missing, [...files.keys()]) : 'add it';
      const problem = { code: 'missing-script', message: `${host.name}/${missing} does not exist`, fix };
      diagnostics.push(diagnosticAt(source, Math.max(0, source.text.indexOf(missing)), missing.length, problem));
    },
  };
  for (const { entry } of entries) host.relocate(entry, collector);
  for (const [word, path] of entries.flatMap(({ entry }) => relativeScripts(entry, host))) {
    const found = sourceNamed(path, files);
    if (!found || named.has(found)) continue;
    const message = `${word} is looked for in the agent's folder, not in the hook's`;
    const fix = `write \${${host.layout.plugin.variable}}/hooks/${path}`;
    diagnostics.push(
      diagnosticAt(source, source.text.indexOf(word), word.length, { code: 'missing-script', message, fix }),
    );
  }
  return { entries, named };
}
