import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { type Change, textChange } from '../install/change.ts';
import { copyOf, listHookFiles } from '../load/files.ts';
import { type Hook, yamlFilesAt } from '../load/hook.ts';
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

/** Ports to the hosts that ran the config before, or with `everywhere` to all, and finds out what more is possible. */
export async function withPorts(
  start: HookFolder,
  importers: Importer[],
  readers: string[],
  everywhere: boolean,
  root: string,
): Promise<{ folder: HookFolder; hook: ImportedHook }> {
  const hook: ImportedHook = { name: start.name, hosts: [], portableTo: [], objections: [] };
  let folder = start;
  for (const importer of importers.filter(({ porting }) => porting)) {
    for (const wanted of importers) {
      const ported = await port(folder, importer, wanted, root);
      hook.objections = [...new Set([...hook.objections, ...ported.objections])];
      if (everywhere || readers.includes(wanted.host.name)) folder = ported.folder;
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
  const { folder, hook } = await withPorts(start, importers, [], true, root);
  const after = yamlOf(folder).replace(/\r?\n/g, before.includes('\r\n') ? '\r\n' : '\n');
  return folder === start
    ? { changes: [], hooks: [] }
    : { changes: textChange('shared', path, before, after), hooks: [hook] };
}
