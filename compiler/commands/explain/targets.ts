import type { Target } from '../../build/bundle/targets.ts';
import { analyse } from '../../build/compile.ts';
import { loadProject, type Project } from '../../build/load/project.ts';
import type { HookSettings } from '../../build/schema/project.ts';
import { hasErrors } from '../../model/diagnostic.ts';

/** Targets whose rules can be matched, but whose scripts cannot be called. Undefined when the hooks have errors. */
export function unbundled(project: Pick<Project, 'hooks' | 'diagnostics'>): Target[] | undefined {
  const { targets, problems } = analyse(project);
  if (hasErrors(problems())) return undefined;
  return targets.map(({ hook, host, rules, native }) => ({
    hook,
    host,
    rules: rules.map(({ rule }) => rule),
    nativeEntries: native.entries,
    scripts: new Map(),
    files: [],
    shippedName: () => undefined,
  }));
}

const rulesOff = ({ rules = {} }: HookSettings): string[] =>
  Object.keys(rules).filter((id) => rules[id] === 'off' || rules[id] === false);

/** The rules that hookc.yaml switches off, alone or with their hook, compiled as if it did not. */
export function switchedOff({ root, spec }: Project): Target[] {
  const off = new Map(
    Object.entries(spec.hooks ?? {}).flatMap(([name, settings]) =>
      settings && (settings.enabled === false || rulesOff(settings).length > 0) ? [[name, settings] as const] : [],
    ),
  );
  if (off.size === 0) return [];
  const on = [...off].map(([name, settings]) => [name, { ...settings, enabled: true, rules: {} }]);
  const { hooks } = loadProject(root, JSON.stringify({ ...spec, hooks: Object.fromEntries(on) }));
  // One at a time, since a hook may be off because it is broken.
  return hooks
    .filter(({ name }) => off.has(name))
    .flatMap((hook) => unbundled({ hooks: [hook], diagnostics: [] }) ?? [])
    .map((target) => {
      const settings = off.get(target.hook.name) ?? {};
      const rules = target.rules.filter(({ id }) => settings.enabled === false || rulesOff(settings).includes(id));
      return { ...target, rules };
    });
}
