import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isOwnCommand } from '../../build/emit/launcher.ts';
import { type Hook, loadHook } from '../../build/load/hook.ts';
import { HOSTS } from '../../hosts/index.ts';
import { type Change, creations } from '../../install/change.ts';
import type { Handler } from '../../install/config/handlers.ts';
import { MANIFEST_FILE, manifestIn, mergeManifests, PERSONAL_MANIFEST } from '../../install/manifest.ts';
import { repoTarget } from '../../install/places.ts';
import type { ProjectFile } from '../../install/project-file.ts';
import { isGeneratedPath } from '../../install/target.ts';
import { type Diagnostic, Refusal } from '../../model/diagnostic.ts';
import { gitFolderOf } from '../../support/checkouts.ts';
import { textsOf } from '../../support/json.ts';
import { readRecord } from '../../support/record.ts';
import { nameTaken, prepareSource, toKebabCase } from '../new/source-folder.ts';
import { type Draft, draftForPlugin, draftsForRepo } from './draft.ts';
import { firstErrorIn, folderFor, yamlOf } from './folder.ts';
import type { Importer } from './importer.ts';
import { type ImportedHook, portExisting, withInherited, withPorts } from './port.ts';
import { type Found, joinReadings, leftInPlace, personalHooks, readPlugin, readRepo } from './sources.ts';

export interface Imported {
  changes: Change[];
  hooks: ImportedHook[];
  diagnostics: Diagnostic[];
}

export interface ImportOptions {
  /** A plugin's folder. Without it, the repo's own configs are read. */
  plugin?: string;
  port?: boolean;
}

const loadImporters = (): Promise<Importer[]> =>
  Promise.all(
    HOSTS.map(async ({ name }) => ((await import(`../../hosts/${name}/import.ts`)) as { importer: Importer }).importer),
  );

function repoDrafts(root: string, importers: Importer[], own: Hook[]): { drafts: Draft[]; diagnostics: Diagnostic[] } {
  const target = repoTarget(root);
  const gitFolder = gitFolderOf(root);
  const records = [join(root, MANIFEST_FILE), ...(gitFolder ? [join(gitFolder, PERSONAL_MANIFEST)] : [])];
  const { configs } = mergeManifests(records.map((path) => manifestIn(readRecord(path), target)));
  const installed = Object.values(configs).flatMap(({ handlers }) => handlers);
  const isInstalled = ({ fingerprint, value }: Handler, listed = installed): boolean =>
    textsOf(value).some(isOwnCommand) || listed.includes(fingerprint);
  const imported = own.flatMap(({ spec }) => spec.replaces ?? []);
  const isNew = (found: Found): boolean =>
    !isInstalled(found, configs[found.file]?.handlers ?? []) &&
    !imported.some(({ file, fingerprint }) => file === found.file && fingerprint === found.fingerprint);
  const personal = importers.flatMap((importer) => personalHooks(root, importer, isInstalled));
  const { found, diagnostics } = joinReadings(
    importers.map((importer) => readRepo(root, importer, (file) => isGeneratedPath(target, file))),
  );
  return { drafts: draftsForRepo(root, found.filter(isNew)), diagnostics: [...diagnostics, ...personal] };
}

function pluginDrafts(root: string, folder: string, importers: Importer[]): ReturnType<typeof repoDrafts> {
  const [reading] = importers.flatMap((importer) => readPlugin(folder, importer) ?? []);
  if (!reading) throw new Refusal(`${folder} is not a plugin: it has neither a plugin manifest nor hooks/hooks.json`);
  return { drafts: [draftForPlugin(root, folder, reading.manifest, reading.found)], diagnostics: reading.diagnostics };
}

function freeName(file: ProjectFile, { name }: Draft, used: string[]): string {
  const stem = toKebabCase(name) || 'imported';
  for (let count = 1; ; count++) {
    const candidate = count > 1 ? `${stem}-${count}` : stem;
    // In a hook's handlers, <host's folder>/hooks/<its name> means the hook's own folder.
    const isFolder = HOSTS.some(({ layout }) => existsSync(join(file.root, layout.folder, 'hooks', candidate)));
    if (!isFolder && !used.includes(candidate) && !nameTaken(file, candidate)) return candidate;
  }
}

/** Plans hook folders for the handlers that no hook has yet. It runs nothing that it reads. */
export async function planImport(file: ProjectFile, options: ImportOptions): Promise<Imported> {
  const { root } = file;
  const importers = await loadImporters();
  const own = file.ownHooks.map((name) => loadHook(resolve(root, file.source, name)));
  const { drafts, diagnostics } = options.plugin
    ? pluginDrafts(root, resolve(options.plugin), importers)
    : repoDrafts(root, importers, own);
  const result: Imported = { changes: [], hooks: [], diagnostics };
  const earlier = own.filter(({ name, spec }) =>
    options.plugin ? drafts.some((draft) => toKebabCase(draft.name) === name) : spec.replaces,
  );
  if (options.plugin && earlier[0] && !options.port)
    throw new Refusal(`${earlier[0].name} exists already; delete its folder to import it again`);
  for (const hook of options.port ? earlier : []) {
    const { changes, hooks } = await portExisting(hook, importers, root);
    result.changes.push(...changes);
    result.hooks.push(...hooks);
  }

  const fresh = options.plugin && earlier.length > 0 ? [] : drafts;
  let source: ReturnType<typeof prepareSource> | undefined;
  for (const draft of fresh) {
    const start = folderFor(
      freeName(
        file,
        draft,
        result.hooks.map(({ name }) => name),
      ),
      draft,
    );
    const error = draft.carried.length > 0 ? (await firstErrorIn(start))?.message : undefined;
    const kept = error ?? (options.plugin ? start : await withInherited(start, draft, importers, root));
    if (typeof kept === 'string') {
      const left = draft.warnings.filter(({ code }) => code === 'not-imported');
      diagnostics.push(...left, ...draft.carried.map(({ found }) => found.at(leftInPlace(kept))));
      continue;
    }
    diagnostics.push(...draft.warnings);
    if (draft.carried.length === 0) continue;
    source ??= prepareSource(file, false);
    const { folder, hook } = await withPorts(kept, importers, options.port ?? false, root);
    const files = [...folder.files, { path: 'hook.yaml', content: source.header + yamlOf(folder) }];
    result.changes.push(...creations(resolve(root, file.source, hook.name), files));
    result.hooks.push(hook);
  }
  return { ...result, changes: [...(source?.changes ?? []), ...result.changes] };
}
