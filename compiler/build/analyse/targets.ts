import { join } from 'node:path';
import { HOSTS } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { didYouMean, nearest } from '../../support/suggest.ts';
import { filesFor, type HookFiles, listHookFiles } from '../load/files.ts';
import type { Hook } from '../load/hook.ts';
import { type PlannedRule, planRules } from './compile-rules.ts';
import { NATIVE_CONFIG, type NativeHandlers, NODE_SCRIPT, planNative, sourceNamed } from './native.ts';
import type { Scope } from './scope.ts';
import { checkUnread } from './unread.ts';

/** One hook on one host, before its scripts are bundled. */
export interface PlannedTarget {
  hook: Hook;
  host: Host;
  rules: PlannedRule[];
  native: NativeHandlers;
  files: HookFiles;
}

const UNREADABLE = ['unknown-event', 'missing-action', 'json-syntax', 'json-comment', 'not-utf8'];

/** The hook's files that a rule's command names as `{hook}/…`. */
export const filesNamedBy = ({ rule: { action } }: PlannedRule): string[] =>
  ('argv' in action ? action.argv : []).flatMap((word) => /^(?:-[\w-]+=)?\{hook\}\/([^{]+)$/.exec(word)?.[1] ?? []);

/** A host's own script replaces the shared one, also when it is in the other language. */
function withOwnScript(planned: PlannedRule, paths: string[], { name }: Host): PlannedRule {
  const { action } = planned.rule;
  if (action.kind !== 'script' || paths.includes(`${name}/${action.file}`)) return planned;
  const stem = (path: string): string => path.replace(NODE_SCRIPT, '.');
  const own = paths.find((path) => stem(path) === stem(`${name}/${action.file}`));
  return own
    ? { ...planned, rule: { ...planned.rule, action: { ...action, file: own.slice(name.length + 1) } } }
    : planned;
}

function checkFiles(planned: PlannedRule, files: HookFiles, where: string): void {
  const { rule, scope } = planned;
  const missing = (key: string, path: string): void => {
    const isOutside = /^\/|^\.\.\//.test(path);
    const guess = nearest(path, [...files.keys()]);
    const fix = isOutside
      ? "move it into the hook's folder"
      : guess
        ? didYouMean(path, [guess])
        : `create ${path} beside hook.yaml`;
    scope.at(key).error('missing-script', `${path} is not in the hook's folder${where}`, fix);
  };
  const key = rule.action.kind === 'require' ? 'require' : rule.action.kind === 'context-run' ? 'context' : 'run';
  for (const path of filesNamedBy(planned).filter((one) => sourceNamed(one, files) !== one)) missing(key, path);
  if (rule.action.kind !== 'script') return;
  if (!NODE_SCRIPT.test(rule.action.file)) {
    const fix = `run another language as a command, as in require: [python3, '{hook}/${rule.action.file}']`;
    scope.at('script').error('invalid-script', 'a script is TypeScript or JavaScript', fix);
  } else if (!files.has(rule.action.file)) missing('script', rule.action.file);
}

/** What one hook does on each host that it is compiled for. */
export function planTargets(scope: Scope): PlannedTarget[] {
  const { hook, diagnostics } = scope;
  const { paths, diagnostics: unsafe } = listHookFiles(hook);
  diagnostics.push(...unsafe);
  const planned = planRules(scope);
  checkUnread(paths, NATIVE_CONFIG, scope);
  const hasHostFolders = HOSTS.some(({ name }) => paths.some((path) => path.startsWith(`${name}/`)));
  const targets = hook.hosts.map((host): PlannedTarget => {
    const files = filesFor(hook, paths, host);
    const config = `${host.name}/${NATIVE_CONFIG}`;
    const rules = planned.filter(({ hosts }) => hosts.includes(host)).map((rule) => withOwnScript(rule, paths, host));
    for (const rule of rules) checkFiles(rule, files, hasHostFolders ? `, nor in ${host.name}/` : '');
    const native = paths.includes(config)
      ? planNative(hook.name, host, join(hook.folder, config), files, diagnostics)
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
    scope
      .at(hook.spec.hosts ? 'hosts' : 'name')
      .error('nothing-to-run', `the hook has nothing to run on ${idle.join(', ')}`, fix);
  }
  return targets.map((target) => ({ ...target, rules: target.rules.filter(({ isOn }) => isOn) }));
}
