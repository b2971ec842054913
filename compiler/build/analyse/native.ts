import { entriesHolding, HookConfig, isCommand } from '../../hosts/kit/config/hook-config.ts';
import type { CommandHost, Host } from '../../hosts/kit/host.ts';
import type { Mover } from '../../hosts/kit/relocate.ts';
import { type Diagnostic, diagnosticAt, errorWith } from '../../model/diagnostic.ts';
import type { ConfigEntry } from '../../model/output.ts';
import { asList, type JsonObject } from '../../model/values.ts';
import { diagnosticInJson, parseJson } from '../../support/parse-json.ts';
import { aboutFile, readSource } from '../../support/source.ts';
import { didYouMean } from '../../support/suggest.ts';
import type { HookFiles } from '../load/files.ts';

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

/** The scripts that a handler names by a relative path: each as written, and as a path in the hook. */
function relativeScripts(fields: JsonObject, host: CommandHost): [string, string][] {
  const script = new RegExp(String.raw`^(?:\./|\{hook\}/)?(?:${host.name}/)?(\w[\w./-]*\.(?:[cm]?[jt]s|sh|py|ps1))$`);
  const starts = host.startsOf(fields, { root: '/', top: '/', config: '/' });
  const words = starts.flatMap(({ command }) =>
    asList(command)
      .join(' ')
      .split(/[\s"';&|()]+/),
  );
  return words.filter((word) => script.test(word)).map((word) => [word, word.replace(script, '$1')]);
}

/** Reads and checks `<host>/hooks.json`. */
export function readNative(
  hook: string,
  host: Host,
  path: string,
  files: HookFiles,
  diagnostics: Diagnostic[],
): NativeHandlers {
  const named = new Set<string>();
  if (host.delivery === 'in-process') {
    const message = `${host.title} has no command hooks, so nothing in this file would run`;
    diagnostics.push(aboutFile(path, errorWith('unread-config', message, 'write rules in hook.yaml instead')));
    return { entries: [], named };
  }
  const source = readSource(path);
  const parsed = 'error' in source ? source : parseJson(source);
  if ('error' in parsed) diagnostics.push(parsed.error);
  if ('error' in source || 'error' in parsed) return { entries: [], named };

  const findings = host.configFormat.check(parsed.value);
  diagnostics.push(...findings.map((finding) => diagnosticInJson(source, parsed.tree, finding.path, finding)));
  const { handlers } = new HookConfig(parsed.value);
  const commands = handlers.map(({ fields }) => fields).filter(isCommand);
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
  for (const fields of commands) host.relocate(fields, collector);
  for (const [word, path] of commands.flatMap((fields) => relativeScripts(fields, host))) {
    const found = sourceNamed(path, files);
    if (!found || named.has(found)) continue;
    const message = `${word} is looked for in the agent's folder, not in the hook's`;
    const fix = `write \${${host.pluginVariable}}/hooks/${path}`;
    diagnostics.push(
      diagnosticAt(source, source.text.indexOf(word), word.length, errorWith('missing-script', message, fix)),
    );
  }
  return { entries: entriesHolding(handlers), named };
}
