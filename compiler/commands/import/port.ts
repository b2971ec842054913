import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { copyOf, listHookFiles } from '../../build/load/files.ts';
import { type Hook, yamlFilesAt } from '../../build/load/hook.ts';
import { hostsNamed } from '../../hosts/index.ts';
import { type Change, textChange } from '../../install/change.ts';
import type { Draft } from './draft.ts';
import { firstErrorIn, type HookFolder, type ImportProject, yamlOf } from './folder.ts';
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
  draft: Draft,
  project: ImportProject,
): Promise<HookFolder | string> {
  const source = draft.carried.find(({ importer }) => importer.porting);
  if (!source) return start;
  let folder = start;
  for (const heir of project.importers.filter(({ inherits }) => inherits?.loads(source.config))) {
    const ported = await port(folder, source.importer, heir.host, project, heir);
    if (ported.error) return `${heir.host.title} runs it too, and would lose it: ${ported.error}`;
    folder = ported.folder;
  }
  return folder;
}

type PortedHook = { folder: HookFolder; hook: ImportedHook };

/** With `everywhere`, ports to every host; otherwise only finds out where that is possible. */
export async function withPorts(start: HookFolder, project: ImportProject, everywhere: boolean): Promise<PortedHook> {
  const { importers, hosts } = project;
  const candidates = hostsNamed([...importers.map(({ host }) => host.name), ...hosts]);
  const hook: ImportedHook = { name: start.name, hosts: [], portableTo: [], objections: [] };
  let folder = start;
  for (const importer of importers.filter(({ porting }) => porting)) {
    for (const wanted of candidates) {
      const ported = await port(folder, importer, wanted, project);
      hook.objections = [...new Set([...hook.objections, ...ported.objections])];
      if (everywhere) folder = ported.folder;
      else hook.portableTo.push(...ported.hosts);
    }
  }
  return { folder, hook: { ...hook, hosts: folder.document.toJS().hosts } };
}

/** What one step of an import adds. */
export interface Addition {
  changes: Change[];
  hooks: ImportedHook[];
}

export async function portExisting(own: Hook, project: ImportProject): Promise<Addition> {
  const [path = ''] = yamlFilesAt(own.folder, 'hook');
  const before = readFileSync(path, 'utf8');
  const others = listHookFiles(own).paths.filter((one) => join(own.folder, one) !== path);
  const files = others.map((one) => copyOf(one, join(own.folder, one)));
  const start = { name: own.name, document: parseDocument(before), files };
  if (await firstErrorIn(start, project)) return { changes: [], hooks: [] };
  const { folder, hook } = await withPorts(start, project, true);
  const after = yamlOf(folder).replace(/\r?\n/g, before.includes('\r\n') ? '\r\n' : '\n');
  return folder === start
    ? { changes: [], hooks: [] }
    : { changes: textChange('shared', path, before, after), hooks: [hook] };
}
