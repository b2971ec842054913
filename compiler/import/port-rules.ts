import { posix } from 'node:path';
import type { Document } from 'yaml';
import { hostsNamed } from '../hosts/index.ts';
import { handlersOf } from '../install/config/handlers.ts';
import { NATIVE_CONFIG } from '../plan/native.ts';
import { asList, type JsonObject, stringOr } from '../runtime/values.ts';
import type { HookSpec, RuleSpec } from '../schema/hook.ts';
import { readIfPresent } from '../support/disk.ts';
import { textsOf } from '../support/json.ts';
import { listed } from '../support/text.ts';
import { firstErrorIn, type HookFolder } from './folder.ts';
import type { Importer, NativeHandler } from './importer.ts';
import { isScriptIn, looksLikeScript, textOf } from './scripts.ts';

/** A longer list gets a line for each item. */
const FLOW_WIDTH = 60;

export interface Ported {
  folder: HookFolder;
  /** The hosts that were added. */
  hosts: string[];
  /** Why handlers stay on their own host. */
  objections: string[];
}

/** The text of the scripts that a handler names, in the hook's folder or the repo; undefined when one is not there. */
function codeOf(handler: JsonObject, { files }: HookFolder, root: string): string | undefined {
  const words = textsOf(handler).flatMap((text) => text.split(/[\s"';&|()]+|\$\{?\w+\}?"?\//));
  const texts = words
    .filter(Boolean)
    .map(posix.normalize)
    .map((path) => {
      const shipped = files.find((file) => file.path === path);
      if (shipped) return textOf(shipped);
      if (isScriptIn(root, path)) return String(readIfPresent(posix.join(root, path)));
      return looksLikeScript(path) && /^[\w~.][\w.-]*\//.test(path) ? undefined : '';
    });
  return texts.includes(undefined) ? undefined : texts.join('\n');
}

function nativeHandlers(folder: HookFolder, { host }: Importer, root: string): NativeHandler[] {
  const config = folder.files.find(({ path }) => path === `${host.name}/${NATIVE_CONFIG}`);
  const hooks: Record<string, JsonObject[]> = config ? JSON.parse(textOf(config).trim()).hooks : {};
  return handlersOf(hooks).map(({ event, entryIndex, value }) => ({
    event,
    matcher: stringOr(hooks[event]?.[entryIndex]?.matcher) || undefined,
    handler: value as JsonObject,
    code: codeOf(value as JsonObject, folder, root),
  }));
}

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

/** The hook with rules that run one host's handlers on the host of `wanted`, unless it serves that already. */
export async function port(folder: HookFolder, importer: Importer, wanted: Importer, root: string): Promise<Ported> {
  const document = folder.document.clone();
  const served = hostsNamed((document.toJS() as HookSpec).hosts).map(({ name }) => name);
  const hosts = [wanted.host.name].filter((name) => !served.includes(name));
  const objections = new Set<string>();
  const events: unknown[] = [];
  let isPorted = false;
  for (const native of hosts.length > 0 ? nativeHandlers(folder, importer, root) : []) {
    const rule = importer.porting?.ruleFor(native) ?? `only ${importer.host.title} speaks its protocol`;
    if (typeof rule === 'string') {
      objections.add(rule);
      continue;
    }
    // Counted even if left out here, so that a handler has the same id for every host.
    const earlier = events.filter((event) => event === rule.event).length;
    events.push(rule.event);
    const tools = importer.porting?.toolsOf(native) ?? [];
    const unseen = tools.includes('shell') ? [] : tools.filter((kind) => wanted.viaShell?.includes(kind));
    if (unseen.length > 0) {
      objections.add(`${listed(unseen)} calls on ${wanted.host.title}, where they are shell commands`);
      if (unseen.length === tools.length) continue;
    }
    isPorted = true;
    addRule(document, { id: earlier > 0 ? `${rule.event}-${earlier + 1}` : String(rule.event), ...rule }, hosts);
    if (native.handler.onFailure === 'block') document.set('onError', 'deny');
  }
  if (!isPorted) return { folder, hosts: [], objections: [...objections] };
  document.set('hosts', document.createNode([...served, ...hosts], { flow: true }));
  const error = await firstErrorIn({ ...folder, document });
  if (error) return { folder, hosts: [], objections: [...objections, error.message] };
  return { folder: { ...folder, document }, hosts, objections: [...objections] };
}
