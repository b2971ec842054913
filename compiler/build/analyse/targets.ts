import { join } from 'node:path';
import { HOST_NAMES, HOSTS, hostsNamed } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { didYouMean, nearest } from '../../support/suggest.ts';
import { filesFor, type HookFiles, listHookFiles } from '../load/files.ts';
import type { Hook } from '../load/hook.ts';
import { type AnalysedRule, compileRules } from './compile-rules.ts';
import { isUnused } from './host-support.ts';
import { NATIVE_CONFIG, type NativeHandlers, NODE_SCRIPT, readNative, sourceNamed } from './native.ts';
import type { Reporter } from './reporter.ts';

/** Reports files that look like a host's config but lie where no host reads them. */
function checkUnread(paths: string[], reporter: Reporter): void {
  const { hosts, settings } = reporter.hook;
  const unlisted = hostsNamed(settings.hosts).filter((host) => !hosts.includes(host));
  const unread = (path: string, fix: string): void =>
    reporter.at('name').error('unread-config', `no host reads ${path}`, fix);
  for (const path of paths) {
    const [, folder = '', file = ''] = /^(?:([^/]+)\/)?(.*)$/s.exec(path) ?? [];
    const meant = nearest(folder, HOST_NAMES);
    if (meant && isUnused(meant, reporter)) continue;
    const isConfig = /^(?:hooks\/)?hooks?\.jsonc?$/i.test(file) || (meant && file === 'settings.json');
    if (folder !== meant && folder.toLowerCase().replace(/^\./, '') === meant)
      unread(`${folder}/`, `rename it to ${meant}`);
    else if (!isConfig || (folder && !meant)) continue;
    else if (path !== `${meant}/${NATIVE_CONFIG}`) unread(path, `move it to ${meant ?? '<host>'}/${NATIVE_CONFIG}`);
    else if (unlisted.some(({ name }) => name === meant)) {
      reporter
        .at('hosts')
        .warn('host-not-listed', `${path} is left out, since ${meant} is not among the hosts`, `add ${meant} to hosts`);
    }
  }
}

/** One hook on one host, before its scripts are bundled. */
export interface AnalysedTarget {
  hook: Hook;
  host: Host;
  rules: AnalysedRule[];
  native: NativeHandlers;
  files: HookFiles;
}

const UNREADABLE = ['unknown-event', 'missing-action', 'json-syntax', 'json-comment', 'not-utf8'];

/** The hook's files that a rule's command names as `{hook}/…`. */
export const filesNamedBy = ({ rule: { action } }: AnalysedRule): string[] =>
  ('argv' in action ? action.argv : []).flatMap((word) => /^(?:-[\w-]+=)?\{hook\}\/([^{]+)$/.exec(word)?.[1] ?? []);

/** A host's own script replaces the shared one, also when it is in the other language. */
function withOwnScript(analysed: AnalysedRule, paths: string[], { name }: Host): AnalysedRule {
  const { action } = analysed.rule;
  if (action.kind !== 'script' || paths.includes(`${name}/${action.file}`)) return analysed;
  const stem = (path: string): string => path.replace(NODE_SCRIPT, '.');
  const own = paths.find((path) => stem(path) === stem(`${name}/${action.file}`));
  return own
    ? { ...analysed, rule: { ...analysed.rule, action: { ...action, file: own.slice(name.length + 1) } } }
    : analysed;
}

function checkFiles(analysed: AnalysedRule, files: HookFiles, where: string): void {
  const { rule, reporter } = analysed;
  const missing = (key: string, path: string): void => {
    const isOutside = /^\/|^\.\.\//.test(path);
    const guess = nearest(path, [...files.keys()]);
    const fix = isOutside
      ? "move it into the hook's folder"
      : guess
        ? didYouMean(path, [guess])
        : `create ${path} beside hook.yaml`;
    reporter.at(key).error('missing-script', `${path} is not in the hook's folder${where}`, fix);
  };
  const key = rule.action.kind === 'require' ? 'require' : rule.action.kind === 'context-run' ? 'context' : 'run';
  for (const path of filesNamedBy(analysed).filter((one) => sourceNamed(one, files) !== one)) missing(key, path);
  if (rule.action.kind !== 'script') return;
  if (!NODE_SCRIPT.test(rule.action.file)) {
    const fix = `run another language as a command, as in require: [python3, '{hook}/${rule.action.file}']`;
    reporter.at('script').error('invalid-script', 'a script is TypeScript or JavaScript', fix);
  } else if (!files.has(rule.action.file)) missing('script', rule.action.file);
}

/** What one hook does on each host that it is compiled for. */
export function analyseTargets(reporter: Reporter): AnalysedTarget[] {
  const { hook, diagnostics } = reporter;
  const { paths, diagnostics: unsafe } = listHookFiles(hook);
  diagnostics.push(...unsafe);
  const analysed = compileRules(reporter);
  checkUnread(paths, reporter);
  const hasHostFolders = HOSTS.some(({ name }) => paths.some((path) => path.startsWith(`${name}/`)));
  const targets = hook.hosts.map((host): AnalysedTarget => {
    const files = filesFor(hook, paths, host);
    const config = `${host.name}/${NATIVE_CONFIG}`;
    const rules = analysed.filter(({ hosts }) => hosts.includes(host)).map((rule) => withOwnScript(rule, paths, host));
    for (const rule of rules) checkFiles(rule, files, hasHostFolders ? `, nor in ${host.name}/` : '');
    const native = paths.includes(config)
      ? readNative(hook.name, host, join(hook.folder, config), files, diagnostics)
      : { entries: [], named: new Set<string>() };
    return { hook, host, rules, native, files };
  });
  const idle = targets
    .filter(({ rules, native }) => rules.length + native.entries.length === 0)
    .map(({ host }) => host.name);
  // A rule or a config that could not be read may be the missing one.
  const isWhole = !hook.incomplete && !diagnostics.some(({ code }) => UNREADABLE.includes(code));
  if (idle.length > 0 && isWhole) {
    const busy = hook.hosts.map(({ name }) => name).filter((name) => !idle.includes(name));
    const fix = `add a rule or ${idle[0]}/${NATIVE_CONFIG}${busy.length > 0 ? `, or write hosts: [${busy.join(', ')}]` : ''}`;
    reporter
      .at(hook.spec.hosts ? 'hosts' : 'name')
      .error('nothing-to-run', `the hook has nothing to run on ${idle.join(', ')}`, fix);
  }
  return targets.map((target) => ({ ...target, rules: target.rules.filter(({ isOn }) => isOn) }));
}
