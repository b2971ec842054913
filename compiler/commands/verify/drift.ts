// Which hooks the differences that `install --check` would find belong to.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../build/bundle/targets.ts';
import { copiedTogether, repoRuntimeFolder } from '../../build/emit/destination.ts';
import { emitHostFiles } from '../../build/emit/host-files.ts';
import { type Host, sharedConfigOf } from '../../hosts/kit/host.ts';
import { repoGoal } from '../../install/goal.ts';
import { MANIFEST_FILE, ORIGINALS_FILE } from '../../install/manifest.ts';
import { driftOf } from '../../install/plan.ts';
import { policyIn } from '../../install/policies.ts';
import type { Installation } from '../../model/output.ts';
import { policyFile, scriptsFile } from '../../model/runtime.ts';
import { readIfPresent } from '../../support/disk.ts';
import { relativePath } from '../../support/paths.ts';
import { readInstalled } from './rehearsal.ts';

export interface HostDrift {
  /** The hooks whose own rules or files differ, including those that are no longer on. */
  hooks: string[];
  /** A file that all hooks share and that differs, when no single hook accounts for it. */
  shared?: string;
}

function changedRules(installed: unknown, wanted: unknown): string[] {
  const [before = [], after = []] = [installed, wanted].map((text) => policyIn(text)?.rules ?? []);
  const rulesOf = (name: string, rules: typeof before): string =>
    JSON.stringify(rules.filter(({ hook }) => hook === name));
  const names = [...before, ...after].map(({ hook }) => hook);
  return names.filter((name) => rulesOf(name, before) !== rulesOf(name, after));
}

/** `targets` are those of every hook that is on for `host`. */
export function driftOn(host: Host, targets: Target[], root: string): HostDrift {
  const { scope, ...goal } = repoGoal(root, targets);
  const sharedConfig = sharedConfigOf(host);
  // Another host's broken config must not matter here, but the record of replaced handlers can only be read whole.
  const hosts = scope.hosts.filter(({ name }) => name === host.name || existsSync(join(root, ORIGINALS_FILE)));
  const changedFor = (installation: Installation): string[] =>
    driftOf([{ ...goal, scope: { ...scope, hosts }, installation, committedOnly: true }])
      .map(({ path }) => relativePath(root, path))
      .filter((path) => path.startsWith(`${host.folder}/`));
  const { files, configs } = goal.installation;
  let changed = changedFor({ files, configs: configs.filter((config) => config.host === host.name) });

  // A copy from dist/ has handlers of its own, and no manifest that lists its files.
  if (sharedConfig && changed.length > 0 && !existsSync(join(root, MANIFEST_FILE))) {
    const copy = emitHostFiles(host, targets, copiedTogether(host));
    const config = { path: sharedConfig, host: host.name, entries: copy.entries };
    const extra = readInstalled(root, host)
      .map(({ path }) => path)
      .filter((path) => !path.includes('/__pycache__/') && !copy.files.some((file) => file.path === path));
    changed = [...changedFor({ files: copy.files, configs: [config] }), ...extra];
  }

  const hooks = changed.flatMap((path) => {
    const [name = '', inner] = relativePath(repoRuntimeFolder(host), path).split('/');
    if (inner) return name === '..' ? [] : [name];
    const wanted = files.find((file) => file.path === path)?.content;
    const found = String(readIfPresent(join(root, path)));
    if (name === policyFile(host.name)) return changedRules(found, wanted);
    const isStale = ({ scripts }: Target): boolean =>
      [...scripts.values()].some(({ code }) => !found.includes(code.replace(/^#!.*/, '')));
    return name === scriptsFile(host.name) ? targets.filter(isStale).map(({ hook }) => hook.name) : [];
  });
  return { hooks: [...new Set(hooks)], shared: hooks.length === 0 ? changed[0] : undefined };
}
