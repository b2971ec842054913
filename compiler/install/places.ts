import { join } from 'node:path';
import type { Target } from '../build/bundle/targets.ts';
import { type Destination, installedForUser, installedInRepo } from '../build/emit/destination.ts';
import { emitForRepo, emitForUser, sharedConfigsOf } from '../build/emit/installation.ts';
import type { Hook } from '../build/load/hook.ts';
import { HOSTS } from '../hosts/index.ts';
import type { Replacement } from '../hosts/kit/config/originals.ts';
import { type Host, homeOf } from '../hosts/kit/host.ts';
import type { Installation, SharedConfig } from '../model/output.ts';
import { readIfPresent } from '../support/disk.ts';
import type { Goal } from './plan.ts';
import { hostOfConfig, type InstallTarget, runsGenerated, type TargetHost } from './target.ts';

/** A target together with what compiled hooks put there. */
export interface Place {
  target: InstallTarget;
  goal: Goal;
}

const targetHost = (host: Host, { runtime, markerPrefix, entryFile }: Destination): TargetHost => ({
  name: host.name,
  folder: runtime,
  markerPrefix,
  entryFile,
  configFormat: host.delivery === 'command-hooks' ? host.configFormat : undefined,
});

export const repoTarget = (root: string): InstallTarget => ({
  root,
  isRepo: true,
  hosts: HOSTS.map((host) => targetHost(host, installedInRepo(host))),
});

export const userTarget = (host: Host): InstallTarget => ({
  root: homeOf(host),
  isRepo: false,
  hosts: [targetHost(host, installedForUser(host))],
});

/** Adds the configs that get no entries now but still hold some, which a lost manifest would not name. */
function withStaleConfigs(target: InstallTarget, installation: Installation, hosts: readonly Host[]): Installation {
  const known = hosts.flatMap((host) => sharedConfigsOf(host, target.isRepo, []));
  const isStale = ({ path }: SharedConfig): boolean =>
    !installation.configs.some((config) => config.path === path) &&
    runsGenerated(target, String(readIfPresent(join(target.root, path))));
  return { ...installation, configs: [...installation.configs, ...known.filter(isStale)] };
}

/** An original stays on a host that its hook is not installed for. */
function replacementsOf(target: InstallTarget, hooks: Hook[]): Replacement[] {
  return hooks.flatMap(({ name, spec, hosts }) =>
    (spec.replaces ?? [])
      .filter(({ file }) => hosts.some((host) => host.name === hostOfConfig(target, file)?.name))
      .map((replaced) => ({ hook: name, ...replaced })),
  );
}

export function repoPlace(root: string, compiled: Target[]): Place {
  const target = repoTarget(root);
  const hooks = [...new Set(compiled.map(({ hook }) => hook))];
  const installation = withStaleConfigs(target, emitForRepo(compiled), HOSTS);
  return { target, goal: { installation, replacements: replacementsOf(target, hooks) } };
}

export const userPlaces = (compiled: Target[]): Place[] =>
  HOSTS.map((host) => {
    const target = userTarget(host);
    return { target, goal: { installation: withStaleConfigs(target, emitForUser(host, compiled), [host]) } };
  });
