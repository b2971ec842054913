import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Original, Replacement } from '../hosts/kit/config/originals.ts';
import { type ConfigText, type ConfigUpdate, updateConfig } from '../hosts/kit/config/update.ts';
import { type Diagnostic, Refusal } from '../model/diagnostic.ts';
import type { SharedConfig } from '../model/output.ts';
import { leadsOutside, readTextIfPresent, splitBom } from '../support/disk.ts';
import { trackedAmong } from '../support/git.ts';
import { stringsIn } from '../support/json.ts';
import { foldersAbove } from '../support/paths.ts';
import { type Change, textChange } from './change.ts';
import { layoutFor } from './formatters.ts';
import type { Manifest } from './manifest.ts';
import { hostOfConfig, type InstallScope, runsGenerated, type ScopeHost } from './scope.ts';

export type Review = ConfigUpdate['reviews'][number] & { host: string; file: string };

interface LayerPlan {
  changes: Change[];
  originals: Original[];
  reviews: Review[];
  /** What hookc owns in each config afterwards. */
  owned: Manifest['configs'];
}

/** The committed files, or one clone's personal files. Each has a manifest of its own. */
export interface Layer {
  kind: 'shared' | 'personal';
  /** Those that the compiler gave, wanted or not. */
  configs: SharedConfig[];
  manifest: Manifest;
  originals: Original[];
  replacements: Replacement[];
}

/** A link that came with the clone could lead to the user's global settings. */
function refuseTrackedLink({ root }: InstallScope, file: string): void {
  if (!leadsOutside(root, file)) return;
  const [link] = trackedAmong(root, [file, ...foldersAbove([file])]);
  if (link)
    throw new Refusal(`${link} is a committed link that leads out of the repo; hookc does not write through it`);
}

function readConfig(scope: InstallScope, file: string): ConfigText & { path: string } {
  const path = join(scope.root, file);
  if (scope.isRepo) refuseTrackedLink(scope, file);
  const raw = readTextIfPresent(path);
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  if (isLink && raw === undefined) throw new Refusal(`${file} is a link to a file that does not exist`);
  return { file, path, raw, ...splitBom(raw ?? ''), isLink, layout: layoutFor(scope.root, path) };
}

export function planConfigs(scope: InstallScope, layer: Layer, uninstall: boolean): LayerPlan {
  const { kind, configs, manifest } = layer;
  const named = [
    ...configs.map(({ path }) => path),
    ...[...layer.originals, ...layer.replacements].map(({ file }) => file),
  ];
  const files = [...new Set([...named, ...Object.keys(manifest.configs)])].filter((file) => hostOfConfig(scope, file));
  const plan: LayerPlan = { changes: [], originals: [], reviews: [], owned: {} };

  const diagnostics: Diagnostic[] = [];
  for (const file of files.sort()) {
    const config = readConfig(scope, file);
    const { name: host, configFormat: format } = hostOfConfig(scope, file) as Required<ScopeHost>;
    const update = updateConfig(config, {
      format,
      entries: uninstall ? [] : configs.filter(({ path }) => path === file).flatMap(({ entries }) => entries),
      replacements: layer.replacements.filter((one) => one.file === file),
      originals: layer.originals.filter((one) => one.file === file),
      ownership: manifest.configs[file],
      keepsPositions: format.positionalTrust && !uninstall,
      isGenerated: (fields) => stringsIn(fields).some((text) => runsGenerated(scope, text)),
    });
    if (Array.isArray(update)) {
      diagnostics.push(...update);
      continue;
    }
    plan.changes.push(...textChange(kind, config.path, config.raw, update.raw));
    plan.originals.push(...update.originals);
    plan.reviews.push(...update.reviews.map((review) => ({ ...review, host, file })));
    if (update.ownership) plan.owned[file] = update.ownership;
  }
  if (diagnostics.length > 0) throw new Refusal('nothing was changed', diagnostics);
  return plan;
}
