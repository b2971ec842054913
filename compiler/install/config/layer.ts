import { type Diagnostic, Refusal } from '../../model/diagnostic.ts';
import type { SharedConfig } from '../../model/output.ts';
import { textsOf } from '../../support/json.ts';
import { type Change, textChange } from '../change.ts';
import type { Manifest } from '../manifest.ts';
import { hostOfConfig, type InstallTarget, runsGenerated, type TargetHost } from '../target.ts';
import type { Original, Replacement } from './originals.ts';
import { readConfig } from './read.ts';
import { type ConfigUpdate, updateConfig } from './update.ts';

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

export function planConfigs(target: InstallTarget, layer: Layer, uninstall: boolean): LayerPlan {
  const { kind, configs, manifest } = layer;
  const named = [
    ...configs.map(({ path }) => path),
    ...[...layer.originals, ...layer.replacements].map(({ file }) => file),
  ];
  const files = [...new Set([...named, ...Object.keys(manifest.configs)])].filter((file) => hostOfConfig(target, file));
  const plan: LayerPlan = { changes: [], originals: [], reviews: [], owned: {} };

  const diagnostics: Diagnostic[] = [];
  for (const file of files.sort()) {
    const config = readConfig(target, file);
    const host = hostOfConfig(target, file) as TargetHost;
    const update = updateConfig(config, {
      host,
      entries: uninstall ? [] : configs.filter(({ path }) => path === file).flatMap(({ entries }) => entries),
      replacements: layer.replacements.filter((one) => one.file === file),
      originals: layer.originals.filter((one) => one.file === file),
      ownership: manifest.configs[file],
      keepsPositions: host.positionalTrust && !uninstall,
      isGenerated: (handler) => textsOf(handler).some((text) => runsGenerated(target, text)),
    });
    if (Array.isArray(update)) {
      diagnostics.push(...update);
      continue;
    }
    plan.changes.push(...textChange(kind, config.path, config.raw, update.raw));
    plan.originals.push(...update.originals);
    plan.reviews.push(...update.reviews.map((review) => ({ ...review, host: host.name, file })));
    if (update.ownership) plan.owned[file] = update.ownership;
  }
  if (diagnostics.length > 0) throw new Refusal('nothing was changed', diagnostics);
  return plan;
}
