import { readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Host } from '../../hosts/kit/host.ts';
import type { ConfigEntry, OutputFile } from '../../model/output.ts';
import type { Rule } from '../../model/policy.ts';
import { BUNDLED_HOOKS } from '../../package.ts';
import type { AnalysedRule } from '../analyse/compile-rules.ts';
import { NODE_SCRIPT, sourceNamed } from '../analyse/native.ts';
import type { AnalysedTarget } from '../analyse/targets.ts';
import type { Hook } from '../load/hook.ts';
import { copiedFiles, copiesOf } from './files.ts';
import { checkPrivateFiles } from './private-files.ts';
import {
  type Bundle,
  type Bundled,
  bundleScripts,
  NOT_FOR_BIOME,
  NOT_FOR_LINTERS,
  withHeader,
  withoutDefault,
} from './scripts.ts';

/** One hook on one host, ready to be put in any destination. */
export interface Target {
  hook: Hook;
  host: Host;
  rules: Rule[];
  /** As its own hooks.json has them. */
  nativeEntries: ConfigEntry[];
  /** The bundles of its rules' scripts, by the script's path in the hook's folder. */
  scripts: Map<string, Bundle>;
  /** By their paths in the hook's shipped folder. */
  files: OutputFile[];
  /** The shipped name of a file that a native entry mentions. */
  shippedName(path: string): string | undefined;
}

export const targetsOn = (host: Host, targets: Target[]): Target[] => targets.filter((target) => target.host === host);

const scriptOf = ({ rule: { action } }: AnalysedRule): string[] =>
  action.kind === 'script' && NODE_SCRIPT.test(action.file) ? [action.file] : [];
const programsOf = ({ native }: AnalysedTarget): string[] => [...native.named].filter((path) => NODE_SCRIPT.test(path));
const bundledIn = (target: AnalysedTarget): string[] => [...target.rules.flatMap(scriptOf), ...programsOf(target)];

/** The bundler reports files by their real paths. */
const sourcesOf = ({ files }: AnalysedTarget, paths: string[]): string[] =>
  paths.flatMap((path) => files.get(path) ?? []).map((path) => realpathSync(path));

/** What can be told about a script's export without running it. */
function checkExport({ rule, reporter }: AnalysedRule, path: string, source: string, hasDefault: boolean): void {
  const text = readFileSync(source, 'utf8').replace(/^\s*(?:\/\/|\*).*/gm, '');
  const [only, another] = text.matchAll(/\bdefineScript\s*(?:<[^(]*>)?\(\s*(\[[^\].]*\]|['"][\w:-]+['"])/g);
  const events: string[] = only?.[1]?.match(/(?<=['"])[\w:-]+(?=['"])/g) ?? [];
  const invalid = (message: string, fix: string): void =>
    reporter.at('script').error('invalid-script', `${path} ${message}`, fix);
  if (!hasDefault)
    invalid('has no default export', `write export default defineScript('${rule.event}', (event) => { … })`);
  else if (!another && events.length > 0 && !events.includes(rule.event))
    invalid(`is defined for ${events.join(', ')}, not ${rule.event}`, 'make the two agree');
}

/** For a target without errors. */
export function finishTarget(target: AnalysedTarget, bundles: Map<string, Bundle>): Target {
  const { hook, host, native, files } = target;
  const shipped = new Map<string, OutputFile>();
  const bundleOf = (path: string): Bundle => bundles.get(sourcesOf(target, [path])[0] ?? '') as Bundle;
  const ship = (path: string): string => {
    const { code, extension, notices } = bundleOf(path);
    const name = path.replace(NODE_SCRIPT, extension);
    shipped.set(name, { path: name, content: withHeader(code, NOT_FOR_LINTERS), executable: code.startsWith('#!') });
    if (notices) shipped.set(`${name}.NOTICE.txt`, { path: `${name}.NOTICE.txt`, content: notices });
    return name;
  };

  for (const file of copiesOf(copiedFiles(target, bundledIn(target)))) {
    // A repo's own scripts are in its style already, but those of a bundled hook are in hookc's.
    // They pass ESLint, which would warn of a needless directive.
    const isForeign = hook.folder.startsWith(BUNDLED_HOOKS) && NODE_SCRIPT.test(file.path);
    shipped.set(file.path, isForeign ? { ...file, content: withHeader(String(file.content), NOT_FOR_BIOME) } : file);
  }

  const programs = new Map(programsOf(target).map((path) => [path, ship(path)]));
  const rules = target.rules.map(({ rule }) => rule);
  const scripts = new Map(target.rules.flatMap(scriptOf).map((path) => [path, bundleOf(path)]));
  const shippedName = (path: string): string | undefined =>
    programs.get(sourceNamed(path, files) ?? '') ?? sourceNamed(path, files);
  return { hook, host, rules, nativeEntries: native.entries, scripts, files: [...shipped.values()], shippedName };
}

/** Reports a host's override of an imported file, which the bundler would ignore. */
function checkOverrides({ hook, host, files }: AnalysedTarget, analysed: AnalysedRule, inputs: string[]): void {
  const folder = realpathSync(hook.folder);
  for (const [path, source] of files) {
    if (
      source === join(hook.folder, path) ||
      !inputs.includes(join(folder, path)) ||
      inputs.includes(realpathSync(source))
    )
      continue;
    const fix = `give ${host.name}/ its own copy of the script that imports it, or choose by event.host`;
    analysed.reporter
      .at('script')
      .error('unread-config', `${host.name}/${path} does not replace ${path}, which this script imports`, fix);
  }
}

export async function bundleScriptsOf(analysed: AnalysedTarget[]): Promise<Bundled> {
  const modules = [...new Set(analysed.flatMap((target) => sourcesOf(target, target.rules.flatMap(scriptOf))))];
  const bundled = await bundleScripts(
    modules,
    analysed.flatMap((target) => sourcesOf(target, programsOf(target))),
  );
  const lacking = bundled.diagnostics.length === 0 ? await withoutDefault(modules) : [];
  for (const target of analysed) {
    for (const rule of target.rules) {
      const [path = ''] = scriptOf(rule);
      for (const source of sourcesOf(target, [path])) {
        checkExport(rule, path, source, !lacking.includes(source));
        checkOverrides(target, rule, bundled.bundles.get(source)?.inputs ?? []);
      }
    }
  }
  const shipped = analysed.map((target) => ({
    hook: target.hook,
    copied: copiedFiles(target, bundledIn(target)).map(([, source]) => realpathSync(source)),
    imported: sourcesOf(target, bundledIn(target)).flatMap((source) => bundled.bundles.get(source)?.inputs ?? []),
  }));
  return { ...bundled, diagnostics: [...bundled.diagnostics, ...checkPrivateFiles(shipped)] };
}
