import { join } from 'node:path';
import { Document } from 'yaml';
import { NATIVE_CONFIG } from '../../build/analyse/native.ts';
import { compile } from '../../build/compile.ts';
import { configOf } from '../../build/emit/host-files.ts';
import { loadHook } from '../../build/load/hook.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { type Diagnostic, errorsAmong } from '../../model/diagnostic.ts';
import type { ConfigEntry, OutputFile } from '../../model/output.ts';
import { asList, type JsonObject } from '../../model/values.ts';
import { jsonFile } from '../../support/json-layout.ts';
import { inScratch, writeFiles } from '../../support/scratch.ts';
import type { Carried, Draft } from './draft.ts';

/** A hook's folder in memory. */
export interface HookFolder {
  name: string;
  /** Its hook.yaml. */
  document: Document;
  /** All its other files. */
  files: OutputFile[];
}

/** Handlers that shared a group still do. */
function entriesOf(carried: Carried[]): ConfigEntry[] {
  const entries = new Map<string, ConfigEntry>();
  for (const { found, handler } of carried) {
    const { file, event, entryIndex, group } = found;
    const key = `${file}/${event}/${entryIndex}`;
    const earlier = (entries.get(key)?.entry.hooks ?? []) as JsonObject[];
    entries.set(key, { event, entry: group ? { ...group, hooks: [...earlier, handler] } : handler });
  }
  return [...entries.values()];
}

const configPath = (host: Host): string => `${host.name}/${NATIVE_CONFIG}`;

/** The entries of the hook's own config for a host. */
export function entriesIn({ files }: HookFolder, host: Host): ConfigEntry[] {
  const config = files.find(({ path }) => path === configPath(host));
  const hooks: Record<string, JsonObject[]> = config ? JSON.parse(String(config.content).trim()).hooks : {};
  return Object.entries(hooks).flatMap(([event, list]) => asList(list).map((entry) => ({ event, entry })));
}

export function withEntries(folder: HookFolder, host: Host, entries: ConfigEntry[]): HookFolder {
  if (entries.length === 0) return folder;
  const config = jsonFile(configPath(host), configOf(host, [...entriesIn(folder, host), ...entries]));
  return { ...folder, files: [...folder.files.filter(({ path }) => path !== config.path), config] };
}

export function folderFor(name: string, { description, carried, scripts }: Draft): HookFolder {
  const hosts = [...new Set(carried.map(({ found }) => found.importer.host))];
  const replaces = carried.flatMap(({ found: { file, event, fingerprint }, runs }) =>
    runs === undefined ? [] : { file, event, fingerprint, runs },
  );
  const document = new Document({ name, description });
  document.set(
    'hosts',
    document.createNode(
      hosts.map((host) => host.name),
      { flow: true },
    ),
  );
  if (replaces.length > 0) document.set('replaces', document.createNode(replaces));
  return hosts.reduce(
    (folder, host) => withEntries(folder, host, entriesOf(carried.filter(({ found }) => found.importer.host === host))),
    { name, document, files: scripts },
  );
}

export const yamlOf = ({ document }: HookFolder): string =>
  document.toString({ lineWidth: 0, flowCollectionPadding: false });

/** Compiles the folder as a copy in a scratch place, which runs none of it. */
export function firstErrorIn(folder: HookFolder): Promise<Diagnostic | undefined> {
  return inScratch(async (scratch) => {
    const copy = join(scratch, folder.name);
    writeFiles(copy, [...folder.files, { path: 'hook.yaml', content: yamlOf(folder) }]);
    const { diagnostics } = await compile({ hooks: [loadHook(copy)], diagnostics: [] });
    return errorsAmong(diagnostics)[0];
  });
}
