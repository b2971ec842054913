import { join } from 'node:path';
import type { Target } from '../../build/bundle/targets.ts';
import { compile } from '../../build/compile.ts';
import { yamlFilesAt } from '../../build/load/hook.ts';
import { nestedProjects } from '../../build/load/nested-projects.ts';
import { loadProject } from '../../build/load/project.ts';
import type { Site } from '../../hosts/kit/doctor.ts';
import { type Goal, repoGoal, userGoals } from '../../install/goal.ts';
import { MANIFEST_FILE } from '../../install/manifest.ts';
import { driftOf } from '../../install/plan.ts';
import { personalRoot } from '../../install/project-file.ts';
import { type Diagnostic, errorsAmong, errorWith, hasErrors, Refusal } from '../../model/diagnostic.ts';
import { shownPath } from '../../support/paths.ts';
import { isFile } from '../../support/probe.ts';
import { aboutFile } from '../../support/source.ts';
import { firstFew } from '../../support/text.ts';

const NAMED_FILES = 3;

async function staleOutput(
  root: string,
  goalsOf: (targets: Target[]) => Goal[],
  install: string,
): Promise<Diagnostic[]> {
  const project = loadProject(root);
  const { targets, diagnostics } = await compile(project);
  if (hasErrors(diagnostics)) return errorsAmong(diagnostics);
  try {
    // What a clone's personal files lack is for their host's doctor to explain.
    const stale = driftOf(goalsOf(targets))
      .filter(({ personal }) => !personal)
      .map(({ path }) => shownPath(path));
    if (stale.length === 0) return [];
    const message = `what is installed differs from the hooks' source: ${firstFew(stale, NAMED_FILES)}`;
    return [aboutFile(project.configPath, { code: 'stale-output', message, fix: `run \`${install}\`` })];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.diagnostics.length > 0) return [...error.diagnostics];
    const fix = `put that right, then run \`${install}\``;
    return [aboutFile(project.configPath, errorWith('cannot-install', error.message, fix))];
  }
}

/** Compiles the hooks that are on, in memory, and compares them with what is installed. */
export async function installationFindings({ root }: Site): Promise<Diagnostic[]> {
  const hasProjectFile = (folder: string): boolean => yamlFilesAt(folder, 'hookc').length > 0;
  const isInstalledHere = root !== personalRoot() && (hasProjectFile(root) || isFile(join(root, MANIFEST_FILE)));
  return [
    ...nestedProjects(root),
    ...(isInstalledHere ? await staleOutput(root, (targets) => [repoGoal(root, targets)], 'hookc install') : []),
    ...(hasProjectFile(personalRoot()) ? await staleOutput(personalRoot(), userGoals, 'hookc install --user') : []),
  ];
}
