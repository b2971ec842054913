import { join } from 'node:path';
import { Document } from 'yaml';
import { compile } from '../compile.ts';
import { type Diagnostic, errorsAmong } from '../diagnostics/diagnostic.ts';
import { configOf } from '../emit/dispatcher.ts';
import { loadHook } from '../load/hook.ts';
import type { ConfigEntry, OutputFile } from '../output.ts';
import { NATIVE_CONFIG } from '../plan/native.ts';
import type { JsonObject } from '../runtime/values.ts';
import { jsonText } from '../support/json-layout.ts';
import { inScratch, writeFiles } from '../support/scratch.ts';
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

export function folderFor(name: string, { description, carried, scripts }: Draft): HookFolder {
  const hosts = [...new Set(carried.map(({ found }) => found.importer.host))];
  const configs = hosts.map((host) => {
    const entries = entriesOf(carried.filter(({ found }) => found.importer.host === host));
    return { path: `${host.name}/${NATIVE_CONFIG}`, content: jsonText(configOf(host, entries)) };
  });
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
  return { name, document, files: [...scripts, ...configs] };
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
