import { type Diagnostic, hasErrors, inOrder, Refusal } from '../model/diagnostic.ts';
import { checkHook } from './analyse/hook.ts';
import { Scope } from './analyse/scope.ts';
import { type PlannedTarget, planTargets } from './analyse/targets.ts';
import { bundleScriptsOf, finishTarget, type Target } from './bundle/targets.ts';
import type { Project } from './load/project.ts';

export interface Compilation {
  /** Each hook on each of its hosts, for `emit/` to place. Empty when there is an error. */
  targets: Target[];
  diagnostics: Diagnostic[];
}

/** Hooks that are checked and planned, before their scripts are bundled. */
export interface Draft {
  planned: PlannedTarget[];
  /** Those found so far: bundling reports through the planned rules too. */
  problems(): Diagnostic[];
}

export function draft({ hooks, diagnostics }: Pick<Project, 'hooks' | 'diagnostics'>): Draft {
  const scopes = hooks.map((hook) => new Scope(hook, [...hook.diagnostics]));
  const planned = scopes.flatMap((scope) => {
    checkHook(scope);
    return planTargets(scope);
  });
  return { planned, problems: () => [...diagnostics, ...scopes.flatMap((scope) => scope.diagnostics)] };
}

/** Checks, plans and bundles loaded hooks. It reports every problem, writes nothing, and runs none of their code. */
export async function compile(project: Pick<Project, 'hooks' | 'diagnostics'>): Promise<Compilation> {
  const { planned, problems } = draft(project);
  const bundled = await bundleScriptsOf(planned);
  const diagnostics = inOrder([...problems(), ...bundled.diagnostics]);
  const targets = hasErrors(diagnostics) ? [] : planned.map((target) => finishTarget(target, bundled.bundles));
  return { targets, diagnostics };
}

/** For a command that cannot go on after an error. */
export async function compileOrRefuse(project: Pick<Project, 'hooks' | 'diagnostics'>): Promise<Compilation> {
  const compilation = await compile(project);
  if (hasErrors(compilation.diagnostics))
    throw new Refusal('the hooks have errors, so nothing was done', compilation.diagnostics);
  return compilation;
}
