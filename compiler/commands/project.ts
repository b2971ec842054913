import { resolve } from 'node:path';
import { type Hook, isHookFolder, loadHook, onlyOn } from '../build/load/hook.ts';
import { nestedProjects } from '../build/load/nested-projects.ts';
import { DEFAULT_SOURCE, findProjectRoot, loadProject, type Project } from '../build/load/project.ts';
import { hasErrors, Refusal } from '../model/diagnostic.ts';
import { didYouMean } from '../support/suggest.ts';

/** A hook that is not on is taken for the project's hosts, unless it is for none of them. */
function outsideHook(folder: string, { spec }: Project): Hook {
  const hook = loadHook(folder);
  const limited = onlyOn(hook, spec.hosts);
  return limited.hosts.length > 0 ? limited : hook;
}

/** The project around the working directory, limited to these hooks if any are given, by name or by folder. */
export function openProject(names: string[] = []): Project {
  const project = loadProject(findProjectRoot(process.cwd()));
  const known = project.hooks.map(({ name }) => name);
  if (names.length === 0 && (known.length > 0 || hasErrors(project.diagnostics))) return project;
  if (names.length === 0) {
    throw new Refusal(
      `there are no hooks here, in hookc.yaml or ${project.spec.source ?? DEFAULT_SOURCE}; start with: hookc new NAME, or hookc add NAME`,
      nestedProjects(project.root),
    );
  }
  const hooks = names.map((name) => {
    const hook = project.hooks.find((one) => one.name === name || one.folder === resolve(name));
    if (hook || isHookFolder(resolve(name))) return hook ?? outsideHook(resolve(name), project);
    throw new Refusal(
      `no hook "${name}" is on here; ${known.length > 0 ? didYouMean(name, known) : 'see: hookc list'}`,
      project.diagnostics,
    );
  });
  return {
    ...project,
    hooks: [...new Map(hooks.map((hook) => [hook.name, hook])).values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}
