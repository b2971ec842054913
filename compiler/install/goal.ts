import { join } from 'node:path';
import type { Target } from '../build/bundle/targets.ts';
import { emitForRepo, emitForUser, sharedConfigsOf } from '../build/emit/installation.ts';
import type { Hook } from '../build/load/hook.ts';
import { HOSTS } from '../hosts/index.ts';
import type { Replacement } from '../hosts/kit/config/originals.ts';
import type { Host } from '../hosts/kit/host.ts';
import type { Installation, SharedConfig } from '../model/output.ts';
import { readIfPresent } from '../support/disk.ts';
import { hostOfConfig, type InstallScope, repoScope, runsGenerated, userScope } from './scope.ts';

/** What one scope should hold. */
export interface Goal {
  scope: InstallScope;
  installation: Installation;
  replacements?: Replacement[];
  /** Take everything out. `installation` then only helps to recognise what a lost manifest would have listed. */
  uninstall?: boolean;
  /** Leave this clone's personal files alone. */
  committedOnly?: boolean;
}

/** Adds the configs that get no entries now but still hold some, which a lost manifest would not name. */
function withStaleConfigs(scope: InstallScope, installation: Installation, hosts: readonly Host[]): Installation {
  const known = hosts.flatMap((host) => sharedConfigsOf(host, scope.isRepo, []));
  const isStale = ({ path }: SharedConfig): boolean =>
    !installation.configs.some((config) => config.path === path) &&
    runsGenerated(scope, String(readIfPresent(join(scope.root, path))));
  return { ...installation, configs: [...installation.configs, ...known.filter(isStale)] };
}

/** An original stays on a host that its hook is not installed for. */
function replacementsOf(scope: InstallScope, hooks: Hook[]): Replacement[] {
  return hooks.flatMap(({ name, spec, hosts }) =>
    (spec.replaces ?? [])
      .filter(({ file }) => hosts.some((host) => host.name === hostOfConfig(scope, file)?.name))
      .map((replaced) => ({ hook: name, ...replaced })),
  );
}

export function repoGoal(root: string, compiled: Target[]): Goal {
  const scope = repoScope(root);
  const hooks = [...new Set(compiled.map(({ hook }) => hook))];
  const installation = withStaleConfigs(scope, emitForRepo(compiled), HOSTS);
  return { scope, installation, replacements: replacementsOf(scope, hooks) };
}

export const userGoals = (compiled: Target[]): Goal[] =>
  HOSTS.map((host) => {
    const scope = userScope(host);
    return { scope, installation: withStaleConfigs(scope, emitForUser(host, compiled), [host]) };
  });
