import type { Target } from '../bundle/targets.ts';
import { draft } from '../compile.ts';
import { hasErrors } from '../diagnostics/diagnostic.ts';
import type { Project } from '../load/project.ts';

/** Targets whose rules can be matched, but whose scripts cannot be called. Undefined when the hooks have errors. */
export function unbundled(project: Pick<Project, 'hooks' | 'diagnostics'>): Target[] | undefined {
  const { planned, problems } = draft(project);
  if (hasErrors(problems())) return undefined;
  return planned.map(({ hook, host, rules, native }) => ({
    hook,
    host,
    rules: rules.map(({ rule }) => rule),
    nativeEntries: native.entries,
    files: [],
    shippedName: () => undefined,
  }));
}
