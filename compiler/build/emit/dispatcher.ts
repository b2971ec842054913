import { posix } from 'node:path';
import { honouredAs } from '../../engine/findings.ts';
import { effectsOf } from '../../engine/firing.ts';
import { hostEventsFor } from '../../hosts/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Mover } from '../../hosts/kit/relocate.ts';
import { Refusal } from '../../model/diagnostic.ts';
import type { ConfigEntry, OutputFile } from '../../model/output.ts';
import { type Plan, planFile, type Rule } from '../../model/policy.ts';
import { type JsonObject, withoutEmpty } from '../../model/values.ts';
import type { Target } from '../bundle/targets.ts';
import { mayLoop } from '../load/action.ts';
import { type Destination, readsPluginRoot } from './destination.ts';
import { gateFor } from './gate/index.ts';
import { gateFile, hasGate, launcherFor, locate, markerFile } from './launcher.ts';
import { FOLDER_SETTINGS, NOTICE_FILE, prebuilt, runtimeFilesFor } from './runtime-files.ts';

/** Several hooks on one host, in one destination. */
export interface Emitted {
  files: OutputFile[];
  entries: ConfigEntry[];
}

/** Seconds. Constant and generous, because a host discards a denial that comes late; rules have their own timeouts. */
const hostTimeout = (host: Host, event: string): number => host.timeoutCaps[event] ?? (mayLoop(event) ? 3600 : 600);

/** A fixed text has nothing to do on a second host event that cannot carry it. */
function isHeardOn(host: Host, event: string, { action, event: name }: Rule): boolean {
  return !('text' in action) || honouredAs(action.kind, name, effectsOf(host.codec, name, event)) !== undefined;
}

/** One plan for each of the host's events that a rule listens to. */
export function plansFor(host: Host, targets: Target[], destination: Destination): Plan[] {
  const { base, runtime } = destination;
  const plans = new Map<string, Plan>();
  for (const target of targets) {
    for (const rule of target.rules) {
      const needsFolder = !('text' in rule.action) || rule.action.text.includes('{hook}');
      const folder = needsFolder ? posix.relative(runtime, destination.folderOf(target)) : undefined;
      const placed = withoutEmpty({ ...rule, folder, needsOptIn: rule.needsOptIn && base.kind !== 'repo' });
      for (const event of hostEventsFor(host, rule.event).filter((one) => isHeardOn(host, one, rule))) {
        const timeout = hostTimeout(host, event);
        // The answer has to be out before the host stops listening.
        const deadline = timeout - Math.min(5, timeout / 4);
        const root = base.kind === 'repo' ? posix.relative(runtime, '.') : undefined;
        const plan = plans.get(event) ?? { event, root, deadline, rules: [] };
        plans.set(event, plan);
        plan.rules.push(placed);
      }
    }
  }
  return [...plans.values()].sort((a, b) => (a.event < b.event ? -1 : 1));
}

function moverFor(target: Target, destination: Destination): Mover {
  const { base } = destination;
  const folder = destination.folderOf(target);
  const located = locate(target.host, { ...destination, runtime: folder });
  const { variable } = target.host.layout.plugin;
  const root = `"$hookc_base/${posix.dirname(folder)}"`;
  const exported = readsPluginRoot(target)
    ? {
        sh: `export ${variable}=${root} PLUGIN_ROOT=${root}; `,
        powershell: `$env:${variable} = $env:PLUGIN_ROOT = ${root}; `,
      }
    : { sh: '', powershell: '' };
  return {
    hook: target.hook.name,
    folderInRepo: base.kind === 'repo' ? folder : undefined,
    folder: base.kind === 'plugin' ? `\${${base.variable}}/${folder}` : `$hookc_base/${folder}`,
    prepare: (command, shell) => (base.kind === 'plugin' ? command : `${located[shell]}; ${exported[shell]}${command}`),
    shippedName: target.shippedName,
    reportMissing() {},
  };
}

/** One rule a line, so that a review shows which of them changed. */
const planText = ({ rules, ...head }: Plan): string =>
  `${JSON.stringify(head).slice(0, -1)},"rules":[\n${rules.map((rule) => JSON.stringify(rule)).join(',\n')}\n]}\n`;

function emitPlan(host: Host, plan: Plan, targets: Target[], destination: Destination): Emitted {
  const { event, rules } = plan;
  const { runtime, markerPrefix } = destination;
  const needed = [...runtimeFilesFor(host, rules, targets), planFile(host.name, event)];
  const gate = hasGate(host, event) && gateFor(host, plan, destination, needed);
  const canDeny = (rule: Rule): boolean => effectsOf(host.codec, rule.event, event).includes('deny');
  const failsClosed = rules.some((rule) => rule.failClosed && rule.mode === 'block' && canDeny(rule));
  const files: OutputFile[] = [{ path: `${runtime}/${planFile(host.name, event)}`, content: planText(plan) }];
  if (gate) files.push({ path: `${runtime}/${gateFile(host.name, event)}`, content: gate });
  if (failsClosed && markerPrefix) {
    files.push({
      path: markerFile(markerPrefix, event),
      content: `While this file exists, ${event} is denied when hookc cannot start.\n`,
    });
  }
  const entry = host.entryFor(launcherFor(host, event, destination, failsClosed), hostTimeout(host, event));
  return { files, entries: [{ event, entry }] };
}

/** One process for each event, and after those handlers the hooks' own. `targets` are all for `host`. */
export function emitDispatcher(host: Host, targets: Target[], destination: Destination): Emitted {
  const plans = plansFor(host, targets, destination);
  const parts = plans.map((plan) => emitPlan(host, plan, targets, destination));
  const rules = plans.flatMap((plan) => plan.rules);
  const runtimeFiles = plans.length > 0 ? [...runtimeFilesFor(host, rules, targets), NOTICE_FILE] : [];
  const files = [
    ...runtimeFiles.map((name) => ({ path: `${destination.runtime}/${name}`, content: prebuilt(name) })),
    ...parts.flatMap((part) => part.files),
    ...targets.flatMap((target) =>
      target.files.map((file) => ({ ...file, path: `${destination.folderOf(target)}/${file.path}` })),
    ),
  ];
  const used = [destination.runtime, ...targets.map(destination.folderOf)].filter((folder) =>
    files.some(({ path }) => path.startsWith(`${folder}/`)),
  );
  // A folder's settings cover the folders below it too.
  const tops = new Set(used.filter((folder) => !used.some((other) => folder.startsWith(`${other}/`))));
  const native = targets.flatMap((target) =>
    target.nativeEntries.map(({ event, entry }) => ({
      event,
      entry: host.relocate(entry, moverFor(target, destination)),
    })),
  );
  const entries = [...parts.flatMap((part) => part.entries), ...native];
  const fault = host.configFormat.check(configOf(host, entries)).find(({ severity }) => severity === 'error');
  if (fault && entries.length > 0)
    throw new Refusal(`${host.title} would reject the config that hookc made: ${fault.message}`);
  const settings = [...tops].flatMap((folder) =>
    Object.entries(FOLDER_SETTINGS).map(([name, content]) => ({ path: `${folder}/${name}`, content })),
  );
  return { files: [...files, ...settings.filter(({ path }) => !files.some((file) => file.path === path))], entries };
}

export function configOf(host: Host, entries: ConfigEntry[]): JsonObject {
  const hooks: Record<string, JsonObject[]> = {};
  for (const { event, entry } of entries) hooks[event] = [...(hooks[event] ?? []), entry];
  return { ...host.configHeader, hooks };
}
