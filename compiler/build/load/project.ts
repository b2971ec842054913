import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { hostsNamed } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Diagnostic, Problem } from '../../model/diagnostic.ts';
import { BUNDLED_HOOKS } from '../../package.ts';
import { foldersUpTo } from '../../support/paths.ts';
import { isFolder } from '../../support/probe.ts';
import { sourceOf } from '../../support/source.ts';
import { didYouMean } from '../../support/suggest.ts';
import type { HookSettings, ProjectSpec } from '../schema/project.ts';
import { validateProject } from '../schema/validators.ts';
import { hookNamesIn, hooksUnder, strayHooks } from './folders.ts';
import { configure, type Hook, isHookFolder, loadHook, onlyOn, yamlFilesAt } from './hook.ts';
import { checkShape } from './shape.ts';
import { readYaml, YamlFile } from './yaml.ts';

export const DEFAULT_SOURCE = 'src/hooks';
/** What a new hookc.yaml names as its source. Git keeps no empty folder, so it need not exist. */
export const OWN_SOURCE = 'agent-hooks';

export interface Project {
  /** Absolute. */
  root: string;
  /** Where hookc.yaml is, or would be. */
  configPath: string;
  spec: ProjectSpec;
  hosts: Host[];
  /** The hooks that are on, by name, with the repo's settings applied. */
  hooks: Hook[];
  /** The problems of hookc.yaml and of the source folder. Each hook has its own. */
  diagnostics: Diagnostic[];
}

/** The nearest folder at or above `start` that has hookc.yaml, hooks in src/hooks, or .git; otherwise `start`. */
export function findProjectRoot(start: string): string {
  const isRoot = (folder: string): boolean =>
    yamlFilesAt(folder, 'hookc').length > 0 ||
    existsSync(join(folder, '.git')) ||
    hookNamesIn(join(folder, DEFAULT_SOURCE)).length > 0;
  return foldersUpTo(resolve(start)).find(isRoot) ?? resolve(start);
}

/** `configText` stands in for hookc.yaml, to try a change before it is written. */
export function loadProject(root: string, configText?: string): Project {
  const existing = yamlFilesAt(root, 'hookc');
  const configPath = existing[0] ?? join(root, 'hookc.yaml');
  const onDisk = configText === undefined && existing.length > 0;
  const file = onDisk ? readYaml(existing) : new YamlFile(sourceOf(configPath, configText ?? ''));
  const { spec, diagnostics } = checkShape<ProjectSpec>(file, validateProject, ([key]) => (key === 'hooks' ? 3 : 1));
  const inRoot = (path: string): string => resolve(root, path.replaceAll('\\', '/'));
  const source = inRoot(spec.source ?? DEFAULT_SOURCE);
  const own = hookNamesIn(source);
  const hosts = hostsNamed(spec.hosts);
  const named = Object.values(spec.hooks ?? {}).flatMap((settings) => (settings?.path ? inRoot(settings.path) : []));
  diagnostics.push(...strayHooks(source, named));
  // A file that does not parse, as in a merge conflict, may well name its source.
  if (file.value !== undefined && !spec.source && hooksUnder(inRoot(OWN_SOURCE), named).length > 0) {
    const message = `the hooks in ${OWN_SOURCE} are not read, since the source folder is ${DEFAULT_SOURCE}`;
    diagnostics.push(
      file.at([], { code: 'missing-source', message, fix: `write in hookc.yaml: source: ${OWN_SOURCE}` }),
    );
  }
  if (spec.source && spec.source !== OWN_SOURCE && !isFolder(source)) {
    const fix = 'correct the path, or remove the key';
    diagnostics.push(
      file.at(['source'], { code: 'missing-source', message: `there is no folder ${spec.source}`, fix }),
    );
  }

  const hooks = [...new Set([...own, ...Object.keys(spec.hooks ?? {})])].sort().flatMap((name) => {
    const settings: HookSettings = spec.hooks?.[name] ?? {};
    const refuse = (problem: Problem): Hook[] => {
      diagnostics.push(file.at(['hooks', name], problem, 'key'));
      return [];
    };
    const folder = settings.path ? inRoot(settings.path) : join(own.includes(name) ? source : BUNDLED_HOOKS, name);
    if (!isHookFolder(folder)) {
      const fix = settings.path ? 'correct its path' : didYouMean(name, [...own, ...hookNamesIn(BUNDLED_HOOKS)]);
      return refuse({ code: 'unknown-hook', message: `there is no hook "${name}"`, fix });
    }
    if (settings.enabled === false) return [];
    const hook = configure(onlyOn(loadHook(folder), spec.hosts), settings, (path, problem) =>
      file.at(['hooks', name, ...path], problem),
    );
    if (hook.name !== name) {
      return refuse({
        code: 'name-mismatch',
        message: `that folder holds ${hook.name}`,
        fix: `rename this key to ${hook.name}`,
      });
    }
    if (hook.hosts.length === 0) {
      const message = `${name} is for none of the chosen hosts, so it does nothing`;
      refuse({
        severity: 'warning',
        code: 'no-host',
        message,
        fix: 'add one of its hosts to hosts, or switch the hook off',
      });
    }
    return hook;
  });
  return { root, configPath, spec, hosts, hooks, diagnostics };
}
