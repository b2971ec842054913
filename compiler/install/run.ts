import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Target } from '../build/bundle/targets.ts';
import { compile, compileOrRefuse } from '../build/compile.ts';
import { yamlFilesAt } from '../build/load/hook.ts';
import { findProjectRoot } from '../build/load/project.ts';
import { type Diagnostic, hasErrors, Refusal } from '../model/diagnostic.ts';
import { realLocation } from '../support/disk.ts';
import { withLock } from '../support/lock.ts';
import { readRecord } from '../support/record.ts';
import { applyChanges } from './apply.ts';
import type { Change } from './change.ts';
import { MANIFEST_FILE, refuseNewerInstall } from './manifest.ts';
import { missingScripts } from './missing-scripts.ts';
import { nestedProjects } from './nested-projects.ts';
import { type Place, repoPlace, userPlaces } from './places.ts';
import { type InstallPlan, planInstall } from './plan.ts';
import { ProjectFile, personalRoot } from './project-file.ts';
import { updateSessions } from './sessions.ts';
import { clearStaging } from './staging.ts';
import { removeCodeCache } from './upgrade.ts';
import { hostsWithUserHooks } from './user-hooks.ts';

export interface RunOptions {
  user?: boolean;
  dryRun?: boolean;
  check?: boolean;
}

/** What a run did, or would do. */
export interface Run {
  file: ProjectFile;
  compiled: Target[];
  diagnostics: Diagnostic[];
  /** To hookc.yaml and the hooks' sources. */
  edits: Change[];
  plans: (Place & { plan: InstallPlan })[];
}

/** Changes hookc.yaml in memory, and gives any further files to write. */
export type Edit = (file: ProjectFile) => Change[];

function repoRoot(): string {
  const root = findProjectRoot(process.cwd());
  if (realLocation(root) === realLocation(homedir())) {
    throw new Refusal('this is your home folder, not a repo; to act on all of your repos, add --user');
  }
  return root;
}

/** At user scope, a repo's hookc.yaml serves as long as the person has none of their own. */
export function projectFileFor({ user }: RunOptions, willEdit = false): ProjectFile {
  if (!user) return new ProjectFile(repoRoot());
  if (yamlFilesAt(personalRoot(), 'hookc').length > 0) return new ProjectFile(personalRoot());
  if (!willEdit) return new ProjectFile(findProjectRoot(process.cwd()));
  if (hostsWithUserHooks().length > 0) {
    throw new Refusal(
      "your user hooks came from a repo's hookc.yaml. Change that and run `hookc install --user` there, or start afresh with `hookc uninstall --user`",
    );
  }
  return new ProjectFile(personalRoot());
}

const placesFor = ({ user }: RunOptions, root: string, compiled: Target[]): Place[] =>
  user ? userPlaces(compiled) : [repoPlace(root, compiled)];

/** A killed run's leftovers go first, so that the plan does not take its folders for the user's. */
const changing = <T>(root: string, work: () => Promise<T>): Promise<T> =>
  withLock(root, () => {
    clearStaging(root);
    return work();
  });

/** For a command that writes hooks' sources, and installs nothing. */
export function editProject<T extends { changes: Change[] }>(
  { dryRun }: RunOptions,
  plan: (file: ProjectFile) => T | Promise<T>,
): Promise<T & { file: ProjectFile }> {
  const work = async (): Promise<T & { file: ProjectFile }> => {
    const file = new ProjectFile(repoRoot());
    const { diagnostics } = file.load();
    if (hasErrors(diagnostics)) throw new Refusal('nothing was changed', diagnostics);
    const planned = await plan(file);
    const changes = [...file.changes(), ...planned.changes];
    if (!dryRun) applyChanges(file.root, { interim: [], changes, folders: [] });
    return { ...planned, changes, file };
  };
  return dryRun ? work() : changing(repoRoot(), work);
}

/** Everything is planned before anything is written. */
async function perform(options: RunOptions, prepare: () => Promise<Run>): Promise<Run> {
  if (options.check || options.dryRun) return prepare();
  const root = options.user ? homedir() : repoRoot();
  return changing(root, async () => {
    const run = await prepare();
    for (const [index, { target, plan }] of run.plans.entries()) {
      applyChanges(root, index === 0 ? { ...plan, changes: [...run.edits, ...plan.changes] } : plan);
      updateSessions(target);
    }
    removeCodeCache();
    return run;
  });
}

export function install(options: RunOptions, edit?: Edit): Promise<Run> {
  return perform(options, async () => {
    const file = projectFileFor(options, edit !== undefined);
    // First, since a newer hookc's hooks may look faulty to this one.
    for (const { target } of placesFor(options, file.root, [])) refuseNewerInstall(target);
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
    const plans = placesFor(options, file.root, compiled).map((place) => ({
      ...place,
      plan: planInstall(place.target, { ...place.goal, committedOnly: options.check }),
    }));
    return { file, compiled, diagnostics, edits, plans };
  });
}

/** Needs no working hooks. They are compiled only to recognise their files when a manifest is lost. */
export function uninstall(options: RunOptions): Promise<Run> {
  return perform(options, async () => {
    const file = projectFileFor(options);
    const isLost = ({ target: { root, hosts } }: Place): boolean =>
      readRecord(join(root, MANIFEST_FILE)).sides.length === 0 &&
      hosts.some(({ folder }) => existsSync(join(root, folder)));
    const known = placesFor(options, file.root, []);
    const places = known.some(isLost) ? placesFor(options, file.root, (await compile(file.load())).targets) : known;
    const plans = places.map((place) => ({
      ...place,
      plan: planInstall(place.target, { ...place.goal, uninstall: true }),
    }));
    return { file, compiled: [], diagnostics: [], edits: [], plans };
  });
}
