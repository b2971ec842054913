import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { copyOf, listHookFiles } from '../../build/load/files.ts';
import { type Hook, yamlFilesAt } from '../../build/load/hook.ts';
import { type Change, textChange } from '../../install/change.ts';
import type { Draft } from './draft.ts';
import { firstErrorIn, type HookFolder, yamlOf } from './folder.ts';
import type { Importer } from './importer.ts';
import { port } from './port-rules.ts';

export interface ImportedHook {
  name: string;
  hosts: string[];
  /** The hosts that `--port` would add. */
  portableTo: string[];
  /** Why it, or part of it, stays on its own host. */
  objections: string[];
}

/** The hook on each of the hosts that also ran its handlers, or why one of those would lose it. */
export async function withInherited(
  start: HookFolder,
  { carried }: Draft,
  importers: Importer[],
  root: string,
): Promise<HookFolder | string> {
  const source = carried.find(({ found }) => found.importer.porting)?.found;
  if (!source) return start;
  let folder = start;
  for (const reader of importers.filter(({ inherits }) => inherits?.loads(source.config))) {
    const ported = await port(folder, source.importer, reader, root, true);
    if (ported.error) return `${reader.host.title} runs it too, and would lose it: ${ported.error}`;
    folder = ported.folder;
  }
  return folder;
}

/** With `everywhere`, ports to every host; otherwise only finds out where that is possible. */
export async function withPorts(
  start: HookFolder,
  importers: Importer[],
  everywhere: boolean,
  root: string,
): Promise<{ folder: HookFolder; hook: ImportedHook }> {
  const hook: ImportedHook = { name: start.name, hosts: [], portableTo: [], objections: [] };
  let folder = start;
  for (const importer of importers.filter(({ porting }) => porting)) {
    for (const wanted of importers) {
      const ported = await port(folder, importer, wanted, root);
      hook.objections = [...new Set([...hook.objections, ...ported.objections])];
      if (everywhere) folder = ported.folder;
      else hook.portableTo.push(...ported.hosts);
    }
  }
  return { folder, hook: { ...hook, hosts: folder.document.toJS().hosts } };
}

export async function portExisting(
  own: Hook,
  importers: Importer[],
  root: string,
): Promise<{ changes: Change[]; hooks: ImportedHook[] }> {
  const [path = ''] = yamlFilesAt(own.folder, 'hook');
  const before = readFileSync(path, 'utf8');
  const others = listHookFiles(own).paths.filter((one) => join(own.folder, one) !== path);
  const start = {
    name: own.name,
    document: parseDocument(before),
    files: others.map((one) => copyOf(one, join(own.folder, one))),
  };
  if (await firstErrorIn(start)) return { changes: [], hooks: [] };
  const { folder, hook } = await withPorts(start, importers, true, root);
  const after = yamlOf(folder).replace(/\r?\n/g, before.includes('\r\n') ? '\r\n' : '\n');
  return folder === start
    ? { changes: [], hooks: [] }
    : { changes: textChange('shared', path, before, after), hooks: [hook] };
}
