// Rules that run one host's imported handlers on the others.

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Document, parseDocument } from 'yaml';
import { copyOf, listHookFiles } from '../../build/load/files.ts';
import { type Hook, yamlFilesAt } from '../../build/load/hook.ts';
import type { HookSpec } from '../../build/schema/hook.ts';
import { hostsNamed } from '../../hosts/index.ts';
import { HookConfig } from '../../hosts/kit/config/hook-config.ts';
import type { CommandHost, Host } from '../../hosts/kit/host.ts';
import type { PortedRule } from '../../hosts/kit/importer.ts';
import { type Change, textChange } from '../../install/change.ts';
import type { ConfigEntry } from '../../model/output.ts';
import { asList, type JsonObject } from '../../model/values.ts';
import { checkoutAround } from '../../support/checkouts.ts';
import { readIfPresent } from '../../support/disk.ts';
import { listed } from '../../support/text.ts';
import type { Draft } from './draft.ts';
import {
  firstErrorIn,
  type HookFolder,
  type ImportProject,
  ownHandlers,
  setHosts,
  withEntries,
  yamlOf,
} from './folder.ts';
import { readHandler } from './mentions.ts';
import { isScriptIn, looksLikeScript, textOf } from './scripts.ts';
import type { HostImporter } from './sources.ts';

/** A longer list gets a line for each item. */
const FLOW_WIDTH = 60;

interface Ported {
  folder: HookFolder;
  /** The hosts that were added. */
  hosts: string[];
  /** Why handlers stay on their own host. */
  objections: string[];
  /** Why the result would not compile. */
  error?: string;
}

/** The text of the scripts that a handler names, in the hook's folder or the repo; undefined when one is not there. */
function codeOf(host: CommandHost, handler: JsonObject, { name, files }: HookFolder, root: string): string | undefined {
  // The hook is not on disk yet, so any folder directly in the repo can stand for it.
  const plugin = join(root, `<${name}>`);
  const { mentions } = readHandler(host, handler, { root, top: checkoutAround(root) ?? root, config: plugin, plugin });
  const texts = mentions.map(({ path, command }) => {
    const shipped = files.find((file) => file.path === path);
    if (shipped) return textOf(shipped);
    if (isScriptIn(root, path.replace(/^\.\.\//, ''))) return String(readIfPresent(join(plugin, path)));
    return command && looksLikeScript(path) ? undefined : '';
  });
  return texts.includes(undefined) ? undefined : texts.join('\n');
}

/** A rule that an earlier import wrote only gains the hosts. */
function addRule(document: Document, rule: PortedRule & { id: string }, hosts: string[]): void {
  const flow = (value: unknown): unknown =>
    Array.isArray(value) ? document.createNode(value, { flow: JSON.stringify(value).length < FLOW_WIDTH }) : value;
  const rules = asList((document.toJS() as HookSpec).rules);
  const index = rules.findIndex(({ id, protocol }) => id === rule.id && protocol);
  if (index >= 0) {
    document.setIn(['rules', index, 'hosts'], flow([...asList(rules[index]?.hosts), ...hosts]));
    return;
  }
  if (rules.length === 0) document.set('rules', document.createNode([]));
  const fields = Object.entries({ ...rule, hosts }).map(([key, value]) => [key, flow(value)]);
  document.addIn(['rules'], document.createNode(Object.fromEntries(fields)));
}

/** A matcher that selects nothing on this host, say, means that the host never ran the handler. */
const runsOn = ({ configFormat }: CommandHost, entry: ConfigEntry): boolean =>
  configFormat.check(HookConfig.of([entry], configFormat).value).every(({ loses }) => loses === 'nothing');

/**
 * The hook with rules that run the importer's handlers on `wanted`, unless it serves that host already.
 * An `heir` gets exactly the handlers that it ran before, in its own format where no rule would do.
 */
async function port(
  folder: HookFolder,
  { host, porting }: HostImporter,
  wanted: Host,
  project: ImportProject,
  heir?: HostImporter,
): Promise<Ported> {
  const document = folder.document.clone();
  const { name, title, viaShell } = wanted;
  const served = hostsNamed((document.toJS() as HookSpec).hosts).map((one) => one.name);
  const objections = new Set<string>();
  const entries: ConfigEntry[] = [];
  const events: string[] = [];
  let isPorted = false;
  for (const handler of heir || !served.includes(name) ? ownHandlers(folder, host) : []) {
    const native = { ...handler, code: codeOf(host, handler.fields, folder, project.root) };
    const rule = porting?.ruleFor(native) ?? `only ${host.title} speaks its protocol`;
    // Counted even if left out here, so that a handler has the same id for every host.
    if (typeof rule === 'string') objections.add(rule);
    else events.push(rule.event);
    const inherited = heir?.inherits?.handlerOf(native);
    const fits = !heir || inherited?.fitsRule;
    if (typeof rule === 'string' || !fits) {
      if (heir && inherited && runsOn(heir.host, inherited.entry)) entries.push(inherited.entry);
      continue;
    }
    const tools = porting?.toolsOf(native) ?? [];
    const unseen = tools.includes('shell') ? [] : tools.filter((kind) => viaShell.includes(kind));
    if (unseen.length > 0) {
      objections.add(`${listed(unseen)} calls on ${title}, where they are shell commands`);
      if (unseen.length === tools.length) continue;
    }
    isPorted = true;
    const count = events.filter((event) => event === rule.event).length;
    addRule(document, { id: count > 1 ? `${rule.event}-${count}` : rule.event, ...rule }, [name]);
    if (porting?.failsClosed(native)) document.set('onError', 'deny');
  }
  if (!isPorted && entries.length === 0) return { folder, hosts: [], objections: [...objections] };
  setHosts(document, [...served, name]);
  const ported = heir ? withEntries({ ...folder, document }, heir.host, entries) : { ...folder, document };
  const error = await firstErrorIn(ported, project);
  if (error) return { folder, hosts: [], objections: [...objections, error], error };
  return { folder: ported, hosts: [name], objections: [...objections] };
}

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
