import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseDocument } from 'yaml';
import { type Diagnostic, Refusal } from '../diagnostics/diagnostic.ts';
import { isOwnCommand } from '../emit/launcher.ts';
import { HOSTS } from '../hosts/index.ts';
import { type Change, textChange } from '../install/change.ts';
import { MANIFEST_FILE, manifestIn, readRecord } from '../install/manifest.ts';
import { repoTarget } from '../install/places.ts';
import type { ProjectFile } from '../install/project-file.ts';
import { kebabCase, nameTaken, prepareSource } from '../install/scaffold.ts';
import { isGeneratedPath } from '../install/target.ts';
import { copyOf, listHookFiles } from '../load/files.ts';
import { type Hook, loadHook, yamlFilesAt } from '../load/hook.ts';
import { textsOf } from '../support/json.ts';
import { type Draft, draftForPlugin, draftsForRepo } from './draft.ts';
import { firstErrorIn, folderFor, type HookFolder, yamlOf } from './folder.ts';
import type { Importer } from './importer.ts';
import { port } from './port.ts';
import { type Found, joinReadings, leftInPlace, readPlugin, readRepo } from './sources.ts';

export interface ImportedHook {
  name: string;
  hosts: string[];
  /** The hosts that `--port` would add. */
  portableTo: string[];
  /** Why it, or part of it, stays on its own host. */
  objections: string[];
}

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
    HOSTS.map(async ({ name }) => ((await import(`../hosts/${name}/import.ts`)) as { importer: Importer }).importer),
  );

function repoDrafts(root: string, importers: Importer[], own: Hook[]): { drafts: Draft[]; diagnostics: Diagnostic[] } {
  const target = repoTarget(root);
  const { configs } = manifestIn(readRecord(join(root, MANIFEST_FILE)), target);
  const imported = own.flatMap(({ spec }) => spec.replaces ?? []);
  const isNew = ({ file, fingerprint, value }: Found): boolean =>
    !textsOf(value).some(isOwnCommand) &&
    !configs[file]?.handlers.includes(fingerprint) &&
    !imported.some((one) => one.file === file && one.fingerprint === fingerprint);
  const { found, diagnostics } = joinReadings(
    importers.map((importer) => readRepo(root, importer, (file) => isGeneratedPath(target, file))),
  );
  return { drafts: draftsForRepo(root, found.filter(isNew)), diagnostics };
}

function pluginDrafts(folder: string, importers: Importer[]): ReturnType<typeof repoDrafts> {
  const [reading] = importers.flatMap((importer) => readPlugin(folder, importer) ?? []);
  if (!reading) throw new Refusal(`${folder} is not a plugin: it has neither a plugin manifest nor hooks/hooks.json`);
  return { drafts: [draftForPlugin(folder, reading.manifest, reading.found)], diagnostics: reading.diagnostics };
}

function freeName(file: ProjectFile, { name }: Draft, used: string[]): string {
  const stem = kebabCase(name) || 'imported';
  for (let count = 1; ; count++) {
    const candidate = count > 1 ? `${stem}-${count}` : stem;
    if (!used.includes(candidate) && !nameTaken(file, candidate)) return candidate;
  }
}

/** Ports to the hosts that ran the config before, or with `everywhere` to all, and finds out what more is possible. */
async function withPorts(
  start: HookFolder,
  importers: Importer[],
  readers: string[],
  everywhere: boolean,
  root: string,
) {
  const hook: ImportedHook = { name: start.name, hosts: [], portableTo: [], objections: [] };
  let folder = start;
  for (const importer of importers.filter(({ porting }) => porting)) {
    for (const { name } of HOSTS) {
      const ported = await port(folder, importer, [name], root);
      hook.objections = [...new Set([...hook.objections, ...ported.objections])];
      if (everywhere || readers.includes(name)) folder = ported.folder;
      else hook.portableTo.push(...ported.hosts);
    }
  }
  return { folder, hook: { ...hook, hosts: folder.document.toJS().hosts } };
}

async function portExisting(own: Hook, importers: Importer[], root: string): Promise<Omit<Imported, 'diagnostics'>> {
  const [path = ''] = yamlFilesAt(own.folder, 'hook');
  const before = readFileSync(path, 'utf8');
  const others = listHookFiles(own).paths.filter((one) => join(own.folder, one) !== path);
  const start = {
    name: own.name,
    document: parseDocument(before),
    files: others.map((one) => copyOf(one, join(own.folder, one))),
  };
  if (await firstErrorIn(start)) return { changes: [], hooks: [] };
  const { folder, hook } = await withPorts(start, importers, [], true, root);
  const after = yamlOf(folder).replace(/\r?\n/g, before.includes('\r\n') ? '\r\n' : '\n');
  return folder === start
    ? { changes: [], hooks: [] }
    : { changes: textChange('shared', path, before, after), hooks: [hook] };
}

/** Plans hook folders for the handlers that no hook has yet. It runs nothing that it reads. */
export async function planImport(file: ProjectFile, options: ImportOptions): Promise<Imported> {
  const { root } = file;
  const importers = await loadImporters();
  const own = file.ownHooks.map((name) => loadHook(resolve(root, file.source, name)));
  const { drafts, diagnostics } = options.plugin
    ? pluginDrafts(resolve(options.plugin), importers)
    : repoDrafts(root, importers, own);
  const result: Imported = { changes: [], hooks: [], diagnostics };
  const earlier = own.filter(({ name, spec }) =>
    options.plugin ? drafts.some((draft) => kebabCase(draft.name) === name) : spec.replaces,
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
    const error = draft.carried.length > 0 ? await firstErrorIn(folderFor('draft', draft)) : undefined;
    diagnostics.push(
      ...(error ? draft.carried.map(({ found }) => found.at(leftInPlace(error.message))) : draft.warnings),
    );
    if (error || draft.carried.length === 0) continue;
    source ??= prepareSource(file, false);
    const start = folderFor(
      freeName(
        file,
        draft,
        result.hooks.map(({ name }) => name),
      ),
      draft,
    );
    const readers = options.plugin ? [] : draft.carried.flatMap(({ found }) => found.importer.porting?.readers ?? []);
    const { folder, hook } = await withPorts(start, importers, readers, options.port ?? false, root);
    for (const { path, content, executable } of [
      ...folder.files,
      { path: 'hook.yaml', content: source.header + yamlOf(folder) },
    ]) {
      result.changes.push({
        kind: 'generated',
        path: resolve(root, file.source, hook.name, path),
        after: content,
        executable,
      });
    }
    result.hooks.push(hook);
  }
  return { ...result, changes: [...(source?.changes ?? []), ...result.changes] };
}
