import { join } from 'node:path';
import { Document } from 'yaml';
import { NATIVE_CONFIG } from '../../build/analyse/native.ts';
import { compile } from '../../build/compile.ts';
import { configFile } from '../../build/emit/host-files.ts';
import { loadHook, onlyOn } from '../../build/load/hook.ts';
import { entriesHolding, type Handler, HookConfig } from '../../hosts/kit/config/hook-config.ts';
import type { CommandHost, Host } from '../../hosts/kit/host.ts';
import { errorsAmong } from '../../model/diagnostic.ts';
import type { ConfigEntry, OutputFile } from '../../model/output.ts';
import { groupBy } from '../../support/groups.ts';
import { inScratch, writeFiles } from '../../support/scratch.ts';
import type { Draft } from './draft.ts';
import type { HostImporter } from './sources.ts';

/** A hook's folder in memory. */
export interface HookFolder {
  name: string;
  /** Its hook.yaml. */
  document: Document;
  /** All its other files. */
  files: OutputFile[];
}

/** The repo that hooks are imported into. */
export interface ImportProject {
  root: string;
  /** The hosts that it uses. */
  hosts: string[];
  importers: HostImporter[];
}

const configPath = (host: Host): string => `${host.name}/${NATIVE_CONFIG}`;

/** The hook's own handlers for a host. */
export function ownHandlers({ files }: HookFolder, host: Host): Handler[] {
  const config = files.find(({ path }) => path === configPath(host));
  return config ? new HookConfig(JSON.parse(String(config.content).trim())).handlers : [];
}

export function withEntries(folder: HookFolder, host: CommandHost, entries: ConfigEntry[]): HookFolder {
  if (entries.length === 0) return folder;
  const config = configFile(configPath(host), host, [...entriesHolding(ownHandlers(folder, host)), ...entries]);
  return { ...folder, files: [...folder.files.filter(({ path }) => path !== config.path), config] };
}

export const setHosts = (document: Document, names: string[]): void =>
  document.set('hosts', document.createNode([...new Set(names)], { flow: true }));

export function folderFor(name: string, { description, carried, scripts }: Draft): HookFolder {
  const document = new Document({ name, description });
  const names = carried.map(({ importer }) => importer.host.name);
  setHosts(document, names);
  const replaces = carried.flatMap(({ file, event, fingerprint, runs }) =>
    runs === undefined ? [] : { file, event, fingerprint, runs },
  );
  if (replaces.length > 0) document.set('replaces', document.createNode(replaces));
  const byHost = [...groupBy(carried, ({ importer }) => importer.host)];
  const start: HookFolder = { name, document, files: scripts };
  return byHost.reduce((folder, [host, own]) => withEntries(folder, host, entriesHolding(own)), start);
}

export const yamlOf = ({ document }: HookFolder): string =>
  document.toString({ lineWidth: 0, flowCollectionPadding: false });

/** Compiles a scratch copy of the folder for the project's hosts. None of it is run. */
export function firstErrorIn(folder: HookFolder, { hosts }: ImportProject): Promise<string | undefined> {
  return inScratch(async (scratch) => {
    const copy = join(scratch, folder.name);
    writeFiles(copy, [...folder.files, { path: 'hook.yaml', content: yamlOf(folder) }]);
    const { diagnostics } = await compile({ hooks: [onlyOn(loadHook(copy), hosts)], diagnostics: [] });
    return errorsAmong(diagnostics)[0]?.message;
  });
}
