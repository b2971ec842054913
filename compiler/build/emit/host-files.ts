import { posix } from 'node:path';
import { listensTo } from '../../engine/engine.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Mover } from '../../hosts/kit/relocate.ts';
import { effectsOf, hostEventsFor } from '../../model/codec.ts';
import { Refusal } from '../../model/diagnostic.ts';
import type { ConfigEntry, OutputFile } from '../../model/output.ts';
import { formatPolicy, type Policy, type Rule } from '../../model/policy.ts';
import { policyFile, scriptsFile } from '../../model/runtime.ts';
import { type JsonObject, withoutEmpty } from '../../model/values.ts';
import { VERSION } from '../../package.ts';
import { foldersAbove } from '../../support/paths.ts';
import type { Target } from '../bundle/targets.ts';
import { mayLoop } from '../load/action.ts';
import { type Destination, readsPluginRoot } from './destination.ts';
import { cannotStart, launcherFor, locate, markerFile } from './launcher.ts';
import { FOLDER_SETTINGS, runtimeFiles, SHIPPED_SETTINGS, scriptsModule } from './runtime-files.ts';

/** Several hooks on one host, in one destination. */
export interface Emitted {
  files: OutputFile[];
  entries: ConfigEntry[];
}

/** Seconds. Constant and generous, because a host discards a denial that comes late; rules have their own timeouts. */
const hostTimeout = (host: Host, event: string): number => host.timeoutCaps[event] ?? (mayLoop(event) ? 3600 : 600);

/** `targets` are all for `host`. */
export function policyFor(host: Host, targets: Target[], destination: Destination): Policy {
  const { base, runtime } = destination;
  const { codec, layout } = host;
  const rules = targets.flatMap((target) => {
    const folder = target.files.length > 0 ? posix.relative(runtime, destination.folderOf(target)) : undefined;
    return target.rules.map((rule) =>
      withoutEmpty({ ...rule, folder, needsOptIn: rule.needsOptIn && base.kind !== 'repo' }),
    );
  });
  const events = rules.flatMap((rule) =>
    hostEventsFor(codec, rule.event).filter((event) => listensTo(codec, event, rule)),
  );
  // The reply has to be out before the host stops listening.
  const deadlineOf = (timeout: number): number => timeout - Math.min(5, timeout / 4);
  const inRepo = base.kind === 'repo';
  return {
    version: VERSION,
    root: inRepo ? posix.relative(runtime, '.') : undefined,
    config: inRepo && layout.personalConfig ? `${layout.folder}/${layout.sharedConfig}` : undefined,
    deadlines: Object.fromEntries(events.sort().map((event) => [event, deadlineOf(hostTimeout(host, event))])),
    rules,
  };
}

function moverFor(target: Target, destination: Destination): Mover {
  const { base } = destination;
  const folder = destination.folderOf(target);
  const located = locate(target.host, base, 'hookc_base', { sh: folder, powershell: folder });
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

/** The handler that starts the runtime on one event, and its marker if a failure to start must deny. */
function emitLauncher(host: Host, event: string, rules: Rule[], destination: Destination): Emitted {
  const { codec } = host;
  const { markerPrefix } = destination;
  const failsClosed = rules.some(
    (rule) =>
      rule.failClosed &&
      rule.mode === 'block' &&
      listensTo(codec, event, rule) &&
      effectsOf(codec, rule.event, event).includes('deny'),
  );
  const marker = failsClosed && markerPrefix && markerFile(markerPrefix, event);
  const entry = host.entryFor(launcherFor(host, event, destination, failsClosed), event, hostTimeout(host, event));
  return {
    files: marker ? [{ path: marker, content: `${cannotStart(host, event, true)}\n` }] : [],
    entries: [{ event, entry }],
  };
}

export const under = (folder: string, files: OutputFile[]): OutputFile[] =>
  files.map((file) => ({ ...file, path: `${folder}/${file.path}` }));

/** The settings for the outermost of these folders, which cover the others too. */
function settingsIn(folders: string[], settings: Record<string, string>): OutputFile[] {
  const all = new Set(folders);
  const files = Object.entries(settings).map(([path, content]) => ({ path, content }));
  return [...all]
    .filter((one) => !foldersAbove([one]).some((above) => all.has(above)))
    .flatMap((top) => under(top, files));
}

/** The runtime with its policy, the hooks' own files, one launcher for each event, and after those the hooks' own handlers. */
export function emitHostFiles(host: Host, targets: Target[], destination: Destination): Emitted {
  const policy = policyFor(host, targets, destination);
  const launchers = Object.keys(policy.deadlines).map((event) => emitLauncher(host, event, policy.rules, destination));
  const scripts = scriptsModule(targets);
  const runtime = [
    ...runtimeFiles(),
    { path: policyFile(host.name), content: formatPolicy(policy) },
    ...(scripts ? [{ path: scriptsFile(host.name), content: scripts }] : []),
  ];
  const shipping = targets.filter(({ files }) => files.length > 0);
  const files = [
    ...(launchers.length > 0 ? under(destination.runtime, runtime) : []),
    ...launchers.flatMap((launcher) => launcher.files),
    ...shipping.flatMap((target) => under(destination.folderOf(target), target.files)),
  ];
  const shipped = shipping.map(destination.folderOf);
  const settings = [
    ...settingsIn(launchers.length > 0 ? [destination.runtime, ...shipped] : shipped, FOLDER_SETTINGS),
    ...settingsIn(shipped, SHIPPED_SETTINGS),
  ];
  const native = targets.flatMap((target) =>
    target.nativeEntries.map(({ event, entry }) => ({
      event,
      entry: host.relocate(entry, moverFor(target, destination)),
    })),
  );
  const entries = [...launchers.flatMap((launcher) => launcher.entries), ...native];
  const fault = host.configFormat.check(configOf(host, entries)).find(({ severity }) => severity === 'error');
  if (fault && entries.length > 0)
    throw new Refusal(`${host.title} would reject the config that hookc made: ${fault.message}`);
  const taken = new Set(files.map(({ path }) => path));
  return { files: [...files, ...settings.filter(({ path }) => !taken.has(path))], entries };
}

export function configOf(host: Host, entries: ConfigEntry[]): JsonObject {
  const hooks: Record<string, JsonObject[]> = {};
  for (const { event, entry } of entries) hooks[event] = [...(hooks[event] ?? []), entry];
  return { ...host.configHeader, hooks };
}
