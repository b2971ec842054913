import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Target } from '../build/bundle/targets.ts';
import { yamlFilesAt } from '../build/load/hook.ts';
import { findProjectRoot, loadProject, type Project } from '../build/load/project.ts';
import { HOSTS } from '../hosts/index.ts';
import { type Host, homeOf } from '../hosts/kit/host.ts';
import { type Diagnostic, hasErrors, Refusal } from '../model/diagnostic.ts';
import { realLocation } from '../support/disk.ts';
import { isFile } from '../support/probe.ts';
import { applyChanges } from './apply.ts';
import type { Change } from './change.ts';
import { type Goal, repoGoal, userGoals } from './goal.ts';
import { withLock } from './lock.ts';
import { MANIFEST_FILE } from './manifest.ts';
import type { InstallPlan } from './plan.ts';
import { ProjectFile, personalRoot } from './project-file.ts';
import { updateSessions } from './sessions.ts';
import { removeCodeCache } from './upgrade.ts';

/** The hosts that have hooks installed with `--user`. */
export const hostsWithUserHooks = (): Host[] => HOSTS.filter((host) => isFile(join(homeOf(host), MANIFEST_FILE)));

/** A person's own list, for the hosts that it is installed on. Undefined without one, or while it is not installed. */
export function userProject(): Project | undefined {
  const hosts = hostsWithUserHooks();
  const hasList = yamlFilesAt(personalRoot(), 'hookc').length > 0;
  return hasList && hosts.length > 0 ? { ...loadProject(personalRoot()), hosts } : undefined;
}

export interface InstallOptions {
  user?: boolean;
  dryRun?: boolean;
  check?: boolean;
}

/** What a run did, or would do. */
export interface InstallRun {
  file: ProjectFile;
  compiled: Target[];
  diagnostics: Diagnostic[];
  /** To hookc.yaml and the hooks' sources. */
  edits: Change[];
  plans: InstallPlan[];
}

function repoRoot(): string {
  const root = findProjectRoot(process.cwd());
  if (realLocation(root) === realLocation(homedir())) {
    throw new Refusal('this is your home folder, not a repo; to act on all of your repos, add --user');
  }
  return root;
}

/** At user scope, a repo's hookc.yaml serves as long as the person has none of their own. */
export function projectFileFor({ user }: InstallOptions, willEdit = false): ProjectFile {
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

export const goalsFor = ({ user }: InstallOptions, root: string, compiled: Target[]): Goal[] =>
  user ? userGoals(compiled) : [repoGoal(root, compiled)];

/** For a command that writes hooks' sources, and installs nothing. */
export function editProject<T extends { changes: Change[] }>(
  { dryRun }: InstallOptions,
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
  return dryRun ? work() : withLock(repoRoot(), work);
}

/** Everything is planned before anything is written. */
export async function perform(options: InstallOptions, prepare: () => Promise<InstallRun>): Promise<InstallRun> {
  if (options.check || options.dryRun) return prepare();
  const root = options.user ? homedir() : repoRoot();
  return withLock(root, async () => {
    const run = await prepare();
    for (const [index, plan] of run.plans.entries()) {
      applyChanges(root, index === 0 ? { ...plan, changes: [...run.edits, ...plan.changes] } : plan);
      updateSessions(plan.scope);
    }
    removeCodeCache();
    return run;
  });
}
