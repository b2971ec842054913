import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Original } from '../hosts/kit/config/originals.ts';
import { FILE } from '../hosts/kit/config/update.ts';
import { commonFolderOf, gitFolderOf } from '../support/checkouts.ts';
import { readTextIfPresent } from '../support/disk.ts';
import { foldersAbove } from '../support/paths.ts';
import { readRecord, UNVERSIONED, VERSIONED } from '../support/record.ts';
import { type Change, type ChangeSet, operationOf, textChange } from './change.ts';
import { type Layer, planConfigs, type Review } from './configs.ts';
import { generatedChanges, recogniseFiles } from './generated.ts';
import type { Goal } from './goal.ts';
import {
  MANIFEST_FILE,
  type Manifest,
  manifestIn,
  mergeManifests,
  ORIGINALS_FILE,
  originalsIn,
  PERSONAL_MANIFEST,
  recordChange,
  refuseNewerInstall,
  stored,
} from './manifest.ts';
import { type InstallScope, isAboveGenerated, isGeneratedPath } from './scope.ts';
import { isFormatOneInstall } from './upgrade.ts';

/** Each worktree has lines of its own, so that uninstalling in one does not expose another's file. */
function excludeChange(root: string, wanted: string[], unwanted: string[]): Change[] {
  const excludeFile = join(commonFolderOf(root) ?? '', 'info', 'exclude');
  const linesFor = (path: string): string => `# hookc (${basename(gitFolderOf(root) ?? '')})\n/${path}\n`;
  const before = readTextIfPresent(excludeFile);
  let text = before ?? '';
  for (const lines of unwanted.map(linesFor)) text = text.replace(lines, '');
  for (const lines of wanted.map(linesFor)) if (!text.includes(lines)) text = lines + text;
  return text === (before ?? '') ? [] : textChange('personal', excludeFile, before, text || undefined);
}

export interface InstallPlan extends ChangeSet {
  scope: InstallScope;
  /** The handlers that a host will not run until the user has reviewed them. */
  reviews: Review[];
  /** It replaces the launchers of hookc 0.1.0. */
  isUpgrade: boolean;
}

/**
 * Hosts read a personal file from the top of a checkout only. Its manifest names no version, since it stays when a
 * branch with an older hookc is checked out.
 */
function planPersonal({ scope, ...goal }: Goal): Pick<ChangeSet, 'interim' | 'changes'> {
  const gitFolder = goal.committedOnly ? undefined : gitFolderOf(scope.root);
  if (!gitFolder) return { interim: [], changes: [] };
  const record = readRecord(join(gitFolder, PERSONAL_MANIFEST));
  const manifest = manifestIn(record, scope);
  const configs = goal.installation.configs.filter(({ personal }) => personal);
  const layer: Layer = { kind: 'personal', configs, manifest, originals: [], replacements: [] };
  const { changes, owned } = planConfigs(scope, layer, goal.uninstall ?? false);
  const next: Manifest = { files: [], folders: [], configs: owned };
  // A file that hookc made and the host has since put personal settings into has to stay out of git.
  const staysHidden = ([file, { created }]: [string, { created: string[] }]): boolean =>
    created.includes(FILE) && changes.some(({ path, after }) => path === join(scope.root, file) && after !== undefined);
  const released = Object.entries(manifest.configs)
    .filter((pair) => !(pair[0] in owned) && !staysHidden(pair))
    .map(([file]) => file);
  const exclusion = excludeChange(scope.root, Object.keys(owned), released);
  const updated = recordChange(scope, record, stored(UNVERSIONED, next));
  return {
    interim: recordChange(scope, record, stored(UNVERSIONED, mergeManifests([manifest, next]))),
    changes: [...exclusion, ...changes, ...updated.map((change): Change => ({ ...change, kind: 'personal' }))],
  };
}

/** Compares a scope with what it should hold. Reads only; throws a `Refusal` when anything stands in the way. */
export function planInstall(goal: Goal): InstallPlan {
  const { scope, installation, uninstall = false } = goal;
  refuseNewerInstall(scope);
  const inRoot = (path: string): string => join(scope.root, path);
  const [record, originalsRecord] = [readRecord(inRoot(MANIFEST_FILE)), readRecord(inRoot(ORIGINALS_FILE))];
  const manifest = manifestIn(record, scope);
  const recognised = recogniseFiles(scope, record.sides.length === 0 ? installation.files : []);
  const ownedFiles = [...manifest.files, ...recognised];
  const files = uninstall ? [] : installation.files;
  const generated = generatedChanges(scope, files, ownedFiles);
  const everyFile = [...new Set([...ownedFiles, ...installation.files.map(({ path }) => path)])];

  const layer: Layer = {
    kind: 'shared',
    configs: installation.configs.filter(({ personal }) => !personal),
    manifest,
    originals: originalsIn(originalsRecord, scope),
    replacements: uninstall ? [] : (goal.replacements ?? []),
  };
  const shared = planConfigs(scope, layer, uninstall);
  const personal = planPersonal(goal);

  const paths = files.map(({ path }) => path).sort();
  const foldersFor = (files: string[]): string[] =>
    [...(scope.isRepo || files.length === 0 ? [] : ['.']), ...foldersAbove(files)].sort();
  const lost = record.sides.length === 0 ? foldersAbove(recognised) : [];
  const isMade = (folder: string): boolean =>
    !isAboveGenerated(scope, folder) || [...manifest.folders, ...lost].includes(folder) || !existsSync(inRoot(folder));
  const needed = foldersFor([...paths, ...Object.keys(shared.owned)]);
  const folders = needed.filter((folder) => isAboveGenerated(scope, folder) && isMade(folder));
  const next: Manifest = { files: paths, folders, configs: shared.owned };
  const originals = (list: Original[]): object | undefined =>
    list.length > 0 ? { ...UNVERSIONED, originals: list } : undefined;
  const isNewCut = ({ file, handlers }: Original): boolean =>
    !layer.originals.some((old) => old.file === file && handlers.every((one) => old.handlers.includes(one)));
  const interim = [
    ...recordChange(scope, record, stored(VERSIONED, mergeManifests([{ ...manifest, files: ownedFiles }, next]))),
    ...recordChange(scope, originalsRecord, originals([...layer.originals, ...shared.originals.filter(isNewCut)])),
  ];
  const records = [
    ...recordChange(scope, originalsRecord, originals(shared.originals)),
    ...recordChange(scope, record, stored(VERSIONED, next)),
  ];
  const isWritten = ({ after }: Change): boolean => after !== undefined;
  const deletions = generated.filter((change) => !isWritten(change));
  const changes = [...generated.filter(isWritten), ...shared.changes, ...personal.changes, ...deletions, ...records];
  const configFiles = [...layer.configs.map(({ path }) => path), ...Object.keys(manifest.configs)];
  return {
    scope,
    interim: [...interim, ...personal.interim].filter(
      (change) => isWritten(change) && changes.some(({ path }) => path === change.path),
    ),
    changes,
    folders: foldersFor([...everyFile, ...configFiles])
      .filter((one) => !needed.includes(one) && isMade(one))
      .map(inRoot),
    caches: foldersAbove(ownedFiles)
      .filter((one) => !needed.includes(one))
      .map((one) => `${one}/__pycache__`)
      .filter((cache) => isGeneratedPath(scope, cache))
      .map(inRoot),
    reviews: shared.reviews,
    isUpgrade: isFormatOneInstall(record, ownedFiles),
  };
}

/** A file that `install` would change. */
interface Drift {
  /** Absolute. */
  path: string;
  action: 'create' | 'update' | 'delete';
  /** Belongs to this clone only, so `install --check` ignores it. */
  personal: boolean;
}

/** Writes nothing. Throws a `Refusal` where `install` would, such as for a config that its host rejects. */
export const driftOf = (goals: Goal[]): Drift[] =>
  goals
    .flatMap((goal) => planInstall(goal).changes)
    .map((change) => ({ path: change.path, action: operationOf(change), personal: change.kind === 'personal' }));
