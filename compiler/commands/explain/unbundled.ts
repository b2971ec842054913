import type { Target } from '../../build/bundle/targets.ts';
import { draft } from '../../build/compile.ts';
import type { Project } from '../../build/load/project.ts';
import { hasErrors } from '../../model/diagnostic.ts';

/** Targets whose rules can be matched, but whose scripts cannot be called. Undefined when the hooks have errors. */
export function unbundled(project: Pick<Project, 'hooks' | 'diagnostics'>): Target[] | undefined {
  const { planned, problems } = draft(project);
  if (hasErrors(problems())) return undefined;
  return planned.map(({ hook, host, rules, native }) => ({
    hook,
    host,
    rules: rules.map(({ rule }) => rule),
    nativeEntries: native.entries,
    scripts: new Map(),
    files: [],
    shippedName: () => undefined,
  }));
}
