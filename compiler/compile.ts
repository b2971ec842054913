import { bundleTargets, type Target } from './bundle/targets.ts';
import { checkHook } from './check/hook.ts';
import { Scope } from './check/scope.ts';
import { type Diagnostic, hasErrors, inOrder, Refusal } from './diagnostics/diagnostic.ts';
import type { Project } from './load/project.ts';
import { planTargets } from './plan/targets.ts';

export interface Compilation {
  /** Each hook on each of its hosts, for `emit/` to place. Empty when there is an error. */
  targets: Target[];
  diagnostics: Diagnostic[];
}

/** Checks, plans and bundles loaded hooks. It reports every problem, writes nothing, and runs none of their code. */
export async function compile({
  hooks,
  diagnostics: loading,
}: Pick<Project, 'hooks' | 'diagnostics'>): Promise<Compilation> {
  const diagnostics = [...loading, ...hooks.flatMap((hook) => hook.diagnostics)];
  const planned = hooks.flatMap((hook) => {
    const scope = new Scope(hook, diagnostics);
    checkHook(scope);
    return planTargets(scope);
  });
  const targets = await bundleTargets(planned, diagnostics);
  return { targets, diagnostics: inOrder(diagnostics) };
}

/** For a command that cannot go on after an error. */
export async function compileOrRefuse(project: Pick<Project, 'hooks' | 'diagnostics'>): Promise<Compilation> {
  const compilation = await compile(project);
  if (hasErrors(compilation.diagnostics))
    throw new Refusal('the hooks have errors, so nothing was done', compilation.diagnostics);
  return compilation;
}
