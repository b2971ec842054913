import { join } from 'node:path';
import { yamlFilesAt } from '../build/load/hook.ts';
import { loadProject, type Project } from '../build/load/project.ts';
import { HOSTS } from '../hosts/index.ts';
import type { Host } from '../hosts/kit/host.ts';
import { isFile } from '../support/probe.ts';
import { MANIFEST_FILE } from './manifest.ts';
import { userTarget } from './places.ts';
import { personalRoot } from './project-file.ts';

/** The hosts that have hooks installed with `--user`. */
export const hostsWithUserHooks = (): Host[] =>
  HOSTS.filter((host) => isFile(join(userTarget(host).root, MANIFEST_FILE)));

/** A person's own list, for the hosts that it is installed on. Undefined without one, or while it is not installed. */
export function userProject(): Project | undefined {
  const hosts = hostsWithUserHooks();
  const hasList = yamlFilesAt(personalRoot(), 'hookc').length > 0;
  return hasList && hosts.length > 0 ? { ...loadProject(personalRoot()), hosts } : undefined;
}
