import { join } from 'node:path';
import type { Document } from 'yaml';
import { configOf } from '../../build/emit/host-files.ts';
import type { HookSpec, RuleSpec } from '../../build/schema/hook.ts';
import { hostsNamed } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { handlersOfEntry } from '../../install/config/handlers.ts';
import type { ConfigEntry } from '../../model/output.ts';
import { asList, type JsonObject, stringOr } from '../../model/values.ts';
import { checkoutAround } from '../../support/checkouts.ts';
import { readIfPresent } from '../../support/disk.ts';
import { listed } from '../../support/text.ts';
import { entriesIn, firstErrorIn, type HookFolder, withEntries } from './folder.ts';
import type { Importer, NativeHandler } from './importer.ts';
import { readHandler } from './mentions.ts';
import { isScriptIn, looksLikeScript, textOf } from './scripts.ts';

/** A longer list gets a line for each item. */
const FLOW_WIDTH = 60;

export interface Ported {
  folder: HookFolder;
  /** The hosts that were added. */
  hosts: string[];
  /** Why handlers stay on their own host. */
  objections: string[];
  /** Why the result would not compile. */
  error?: string;
}

/** The text of the scripts that a handler names, in the hook's folder or the repo; undefined when one is not there. */
function codeOf(host: Host, handler: JsonObject, { name, files }: HookFolder, root: string): string | undefined {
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

const nativeHandlers = (folder: HookFolder, { host }: Importer, root: string): NativeHandler[] =>
  entriesIn(folder, host).flatMap(({ event, entry }) =>
    handlersOfEntry(event, entry).map(({ value }) => ({
      event,
      matcher: stringOr(entry.matcher) || undefined,
      handler: value as JsonObject,
      code: codeOf(host, value as JsonObject, folder, root),
    })),
  );

/** A rule that an earlier import wrote only gains the hosts. */
function addRule(document: Document, rule: RuleSpec, hosts: string[]): void {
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
const runsOn = (host: Host, entry: ConfigEntry): boolean =>
  host.configFormat.check(configOf(host, [entry])).every(({ loses }) => loses === 'nothing');

/**
 * The hook with rules that run one host's handlers on the host of `wanted`, unless it serves that already.
 * With `inheritedOnly`, it gets exactly the handlers that it ran before, in its own format where no rule would do.
 */
export async function port(
  folder: HookFolder,
  importer: Importer,
  wanted: Importer,
  root: string,
  inheritedOnly = false,
): Promise<Ported> {
  const document = folder.document.clone();
  const { name, title } = wanted.host;
  const served = hostsNamed((document.toJS() as HookSpec).hosts).map((host) => host.name);
  const objections = new Set<string>();
  const entries: ConfigEntry[] = [];
  const events: unknown[] = [];
  let isPorted = false;
  for (const native of inheritedOnly || !served.includes(name) ? nativeHandlers(folder, importer, root) : []) {
    const rule = importer.porting?.ruleFor(native) ?? `only ${importer.host.title} speaks its protocol`;
    // Counted even if left out here, so that a handler has the same id for every host.
    const count = typeof rule === 'string' ? 0 : events.filter((event) => event === rule.event).length + 1;
    if (typeof rule === 'string') objections.add(rule);
    else events.push(rule.event);
    const inherited = inheritedOnly ? wanted.inherits?.handlerOf(native) : undefined;
    if (inherited && (typeof rule === 'string' || !inherited.fitsRule)) {
      const entry = { event: native.event, entry: inherited.entry };
      if (runsOn(wanted.host, entry)) entries.push(entry);
      continue;
    }
    if (typeof rule === 'string' || (inheritedOnly && !inherited)) continue;
    const tools = importer.porting?.toolsOf(native) ?? [];
    const unseen = tools.includes('shell') ? [] : tools.filter((kind) => wanted.viaShell?.includes(kind));
    if (unseen.length > 0) {
      objections.add(`${listed(unseen)} calls on ${title}, where they are shell commands`);
      if (unseen.length === tools.length) continue;
    }
    isPorted = true;
    addRule(document, { id: count > 1 ? `${rule.event}-${count}` : String(rule.event), ...rule }, [name]);
    if (native.handler.onFailure === 'block') document.set('onError', 'deny');
  }
  if (!isPorted && entries.length === 0) return { folder, hosts: [], objections: [...objections] };
  document.set('hosts', document.createNode([...new Set([...served, name])], { flow: true }));
  const ported = withEntries({ ...folder, document }, wanted.host, entries);
  const error = (await firstErrorIn(ported))?.message;
  if (error) return { folder, hosts: [], objections: [...objections, error], error };
  return { folder: ported, hosts: [name], objections: [...objections] };
}
