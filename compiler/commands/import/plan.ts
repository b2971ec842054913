import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Hook, loadHook } from '../../build/load/hook.ts';
import { loadProject } from '../../build/load/project.ts';
import { COMMAND_HOSTS, HOSTS } from '../../hosts/index.ts';
import { asBeforeSave, type Handler } from '../../hosts/kit/config/hook-config.ts';
import type { CommandHost } from '../../hosts/kit/host.ts';
import { creations } from '../../install/change.ts';
import { MANIFEST_FILE, manifestIn, mergeManifests, PERSONAL_MANIFEST } from '../../install/manifest.ts';
import type { ProjectFile } from '../../install/project-file.ts';
import { isGeneratedPath, repoScope } from '../../install/scope.ts';
import { type Diagnostic, Refusal } from '../../model/diagnostic.ts';
import { isOwnCommand } from '../../model/runtime.ts';
import { gitFolderOf } from '../../support/checkouts.ts';
import { stringsIn } from '../../support/json.ts';
import { readRecord } from '../../support/record.ts';
import { nameTaken, prepareSource, toKebabCase } from '../new/source-folder.ts';
import { type Draft, draftForPlugin, draftsForRepo } from './draft.ts';
import { firstErrorIn, folderFor, yamlOf } from './folder.ts';
import { type Addition, type ImportedHook, portExisting, withInherited, withPorts } from './port.ts';
import {
  type Found,
  type HostImporter,
  joinReadings,
  leftInPlace,
  personalHooks,
  readPlugin,
  readRepo,
} from './sources.ts';

export interface Imported extends Addition {
  diagnostics: Diagnostic[];
}

export interface ImportOptions {
  /** A plugin's folder. Without it, the repo's own configs are read. */
  plugin?: string;
  port?: boolean;
}

/** Those of the hosts whose configs can be imported. */
const loadImporters = (): Promise<HostImporter[]> =>
  Promise.all(COMMAND_HOSTS.flatMap((host) => host.importer?.().then(({ importer }) => ({ ...importer, host })) ?? []));

function repoDrafts(
  root: string,
  importers: HostImporter[],
  own: Hook[],
): { drafts: Draft[]; diagnostics: Diagnostic[] } {
  const scope = repoScope(root);
  const gitFolder = gitFolderOf(root);
  const records = [join(root, MANIFEST_FILE), ...(gitFolder ? [join(gitFolder, PERSONAL_MANIFEST)] : [])];
  const { configs } = mergeManifests(records.map((path) => manifestIn(readRecord(path), scope)));
  const installed = Object.values(configs).flatMap(({ handlers }) => handlers);
  const isInstalled = (handler: Handler, { configFormat }: CommandHost, listed = installed): boolean =>
    stringsIn(handler.fields).some(isOwnCommand) ||
    asBeforeSave([handler], listed, configFormat).some(({ fingerprint }) => listed.includes(fingerprint));
  const imported = own.flatMap(({ spec }) => spec.replaces ?? []);
  const isNew = (found: Found): boolean =>
    !isInstalled(found, found.importer.host, configs[found.file]?.handlers ?? []) &&
    !imported.some(({ file, fingerprint }) => file === found.file && fingerprint === found.fingerprint);
  const personal = importers.flatMap(({ host }) => personalHooks(root, host, (handler) => isInstalled(handler, host)));
  const { found, diagnostics } = joinReadings(
    importers.map((importer) => readRepo(root, importer, (file) => isGeneratedPath(scope, file))),
  );
  return { drafts: draftsForRepo(root, found.filter(isNew)), diagnostics: [...diagnostics, ...personal] };
}

function pluginDrafts(root: string, folder: string, importers: HostImporter[]): ReturnType<typeof repoDrafts> {
  const [reading] = importers.flatMap((importer) => readPlugin(folder, importer) ?? []);
  if (!reading) throw new Refusal(`${folder} is not a plugin: it has neither a plugin manifest nor hooks/hooks.json`);
  return { drafts: [draftForPlugin(root, folder, reading.manifest, reading.found)], diagnostics: reading.diagnostics };
}

function freeName(file: ProjectFile, { name }: Draft, used: ImportedHook[]): string {
  const stem = toKebabCase(name) || 'imported';
  for (let count = 1; ; count++) {
    const candidate = count > 1 ? `${stem}-${count}` : stem;
    // In a hook's handlers, <host's folder>/hooks/<its name> means the hook's own folder.
    const isFolder = HOSTS.some(({ folder }) => existsSync(join(file.root, folder, 'hooks', candidate)));
    if (!isFolder && !used.some((hook) => hook.name === candidate) && !nameTaken(file, candidate)) return candidate;
  }
}

/** Plans hook folders for the handlers that no hook has yet. It runs nothing that it reads. */
export async function planImport(file: ProjectFile, options: ImportOptions): Promise<Imported> {
  const { root } = file;
  const importers = await loadImporters();
  const project = { root, importers, hosts: loadProject(root).hosts.map(({ name }) => name) };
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
    const { changes, hooks } = await portExisting(hook, project);
    result.changes.push(...changes);
    result.hooks.push(...hooks);
  }

  const fresh = options.plugin && earlier.length > 0 ? [] : drafts;
  let source: ReturnType<typeof prepareSource> | undefined;
  for (const draft of fresh) {
    const start = folderFor(freeName(file, draft, result.hooks), draft);
    const error = draft.carried.length > 0 ? await firstErrorIn(start, project) : undefined;
    const kept = error ?? (options.plugin ? start : await withInherited(start, draft, project));
    if (typeof kept === 'string') {
      const left = draft.warnings.filter(({ code }) => code === 'not-imported');
      diagnostics.push(...left, ...draft.carried.map((found) => found.at(leftInPlace(kept))));
      continue;
    }
    diagnostics.push(...draft.warnings);
    if (draft.carried.length === 0) continue;
    source ??= prepareSource(file, false);
    const { folder, hook } = await withPorts(kept, project, options.port ?? false);
    const files = [...folder.files, { path: 'hook.yaml', content: source.header + yamlOf(folder) }];
    result.changes.push(...creations(resolve(root, file.source, hook.name), files));
    result.hooks.push(hook);
  }
  return { ...result, changes: [...(source?.changes ?? []), ...result.changes] };
}
