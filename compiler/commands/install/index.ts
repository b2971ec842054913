import type { Command } from 'commander';
import { compileOrRefuse } from '../../build/compile.ts';
import { nestedProjects } from '../../build/load/nested-projects.ts';
import type { Change } from '../../install/change.ts';
import { refuseNewerInstall } from '../../install/manifest.ts';
import { missingScripts } from '../../install/missing-scripts.ts';
import { planInstall } from '../../install/plan.ts';
import type { ProjectFile } from '../../install/project-file.ts';
import { goalsFor, perform, projectFileFor } from '../../install/run.ts';
import { hasErrors, Refusal } from '../../model/diagnostic.ts';
import { installedSummary, type ReportOptions, reportRun, withScopeOptions } from './report.ts';

/** Changes hookc.yaml in memory, and gives any further files to write. */
type Edit = (file: ProjectFile) => Change[];

/** Also the second half of `add` and `remove`, which first `edit` hookc.yaml. */
export async function install(options: ReportOptions, edit?: Edit): Promise<void> {
  const run = await perform(options, async () => {
    const file = projectFileFor(options, edit !== undefined);
    // First, since a newer hookc's hooks may look faulty to this one.
    for (const { scope } of goalsFor(options, file.root, [])) refuseNewerInstall(scope);
    const edits = [...(edit?.(file) ?? []), ...file.changes()];
    const project = file.load();
    if (!options.user) project.diagnostics.push(...nestedProjects(file.root));
    if (!edit && file.saved === undefined && project.hooks.length === 0) {
      throw new Refusal(
        `there is no hookc.yaml in ${file.root}; start with: hookc add NAME, or hookc new NAME`,
        project.diagnostics,
      );
    }
    const { targets: compiled, diagnostics } = await compileOrRefuse(project);
    if (!options.user) diagnostics.push(...missingScripts(file.root, compiled));
    if (hasErrors(diagnostics)) throw new Refusal('nothing was changed', diagnostics);
    const plans = goalsFor(options, file.root, compiled).map((goal) =>
      planInstall({ ...goal, committedOnly: options.check }),
    );
    return { file, compiled, diagnostics, edits, plans };
  });
  await reportRun(run, options, installedSummary(run, options));
}

export function define(command: Command): void {
  withScopeOptions(command)
    .option('--check', 'write nothing, and exit 1 if a committed file is out of date')
    .action((options: ReportOptions) => install(options));
}
