import { type Diagnostic, hasErrors, inOrder, Refusal } from '../model/diagnostic.ts';
import { checkHook } from './analyse/hook.ts';
import { Reporter } from './analyse/reporter.ts';
import { type AnalysedTarget, analyseTargets } from './analyse/targets.ts';
import { bundleScriptsOf, finishTarget, type Target } from './bundle/targets.ts';
import type { Project } from './load/project.ts';

interface Compilation {
  /** Each hook on each of its hosts, for `emit/` to place. Empty when there is an error. */
  targets: Target[];
  diagnostics: Diagnostic[];
}

/** Hooks that are checked and compiled to rules, before their scripts are bundled. */
interface Analysis {
  targets: AnalysedTarget[];
  /** Those found so far. Bundling adds more, through the rules' reporters. */
  problems(): Diagnostic[];
}

export function analyse({ hooks, diagnostics }: Pick<Project, 'hooks' | 'diagnostics'>): Analysis {
  const reporters = hooks.map((hook) => new Reporter(hook, [...hook.diagnostics]));
  const targets = reporters.flatMap((reporter) => {
    checkHook(reporter);
    return analyseTargets(reporter);
  });
  return { targets, problems: () => [...diagnostics, ...reporters.flatMap((reporter) => reporter.diagnostics)] };
}

/** Analyses and bundles loaded hooks. It reports every problem, writes nothing, and runs none of their code. */
export async function compile(project: Pick<Project, 'hooks' | 'diagnostics'>): Promise<Compilation> {
  const { targets: analysed, problems } = analyse(project);
  const bundled = await bundleScriptsOf(analysed);
  const diagnostics = inOrder([...problems(), ...bundled.diagnostics]);
  const targets = hasErrors(diagnostics) ? [] : analysed.map((target) => finishTarget(target, bundled.bundles));
  return { targets, diagnostics };
}

/** For a command that cannot go on after an error. */
export async function compileOrRefuse(project: Pick<Project, 'hooks' | 'diagnostics'>): Promise<Compilation> {
  const compilation = await compile(project);
  if (hasErrors(compilation.diagnostics))
    throw new Refusal('the hooks have errors, so nothing was done', compilation.diagnostics);
  return compilation;
}
