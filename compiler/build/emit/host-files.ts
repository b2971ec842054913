import { posix } from 'node:path';
import { listensTo } from '../../engine/engine.ts';
import { mayLoop } from '../../hosts/index.ts';
import { entryFor, HookConfig, withoutNotes } from '../../hosts/kit/config/hook-config.ts';
import { type CommandHost, type Host, type InProcess, sharedConfigOf } from '../../hosts/kit/host.ts';
import type { Mover } from '../../hosts/kit/relocate.ts';
import { effectsOf, hostEventsFor } from '../../model/codec.ts';
import { Refusal } from '../../model/diagnostic.ts';
import type { ConfigEntry, OutputFile } from '../../model/output.ts';
import { formatPolicy, type Policy } from '../../model/policy.ts';
import { policyFile, scriptsFile } from '../../model/runtime.ts';
import { withoutEmpty } from '../../model/values.ts';
import { VERSION } from '../../package.ts';
import { jsonFile } from '../../support/json-layout.ts';
import { foldersAbove } from '../../support/paths.ts';
import type { Target } from '../bundle/targets.ts';
import { type Destination, readsPluginRoot } from './destination.ts';
import { cannotStart, launcherFor, locate, markerFile } from './launcher.ts';
import { FOLDER_SETTINGS, runtimeFiles, SHIPPED_SETTINGS, scriptsModule } from './runtime-files.ts';

/** Several hooks on one host, in one destination. */
export interface Emitted {
  files: OutputFile[];
  entries: ConfigEntry[];
}

/** Seconds. Constant and generous, because a host discards a denial that comes late; rules have their own timeouts. */
const hostTimeout = (host: Host, event: string): number =>
  host.timeoutCaps[event] ?? (mayLoop(`${host.name}:${event}`) ? 3600 : 600);

/** `targets` are all for `host`. */
export function policyFor(host: Host, targets: Target[], destination: Destination): Policy {
  const { base, runtime } = destination;
  const { codec } = host;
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
    config: inRepo && host.delivery === 'command-hooks' && host.personalConfig ? sharedConfigOf(host) : undefined,
    deadlines: Object.fromEntries(events.sort().map((event) => [event, deadlineOf(hostTimeout(host, event))])),
    rules,
  };
}

function moverFor(host: CommandHost, target: Target, destination: Destination): Mover {
  const { base } = destination;
  const folder = destination.folderOf(target);
  const located = locate(host, base, 'hookc_base', { sh: folder, powershell: folder });
  const variable = host.pluginVariable;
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

/** Whether a failure to start the runtime must deny on this event. */
const mustDeny = ({ codec }: Host, event: string, { rules }: Policy): boolean =>
  rules.some(
    (rule) =>
      rule.failClosed &&
      rule.mode === 'block' &&
      listensTo(codec, event, rule) &&
      effectsOf(codec, rule.event, event).includes('deny'),
  );

export const configFile = (path: string, host: CommandHost, entries: ConfigEntry[]): OutputFile =>
  jsonFile(path, HookConfig.of(entries, host.configFormat).value);

/** One launcher for each event, with a marker where a failure to start must deny, and then the hooks' own handlers. */
function emitHandlers(host: CommandHost, targets: Target[], policy: Policy, destination: Destination): Emitted {
  const { markerPrefix, entryFile } = destination;
  const files: OutputFile[] = [];
  const launchers = Object.keys(policy.deadlines).map((event) => {
    const denies = mustDeny(host, event, policy);
    if (denies && markerPrefix)
      files.push({ path: markerFile(markerPrefix, event), content: `${cannotStart(host, event, true)}\n` });
    const launcher = launcherFor(host, event, destination, denies);
    return entryFor(host.configFormat, event, host.handlerFor(launcher, event, hostTimeout(host, event)));
  });
  const own = targets.flatMap((target) =>
    HookConfig.of(target.nativeEntries).mapCommands((fields) =>
      host.relocate(fields, moverFor(host, target, destination)),
    ),
  );
  const isSavedByHost = host.configFormat.droppedOnSave && destination.base.kind !== 'plugin';
  const entries = [...launchers, ...(isSavedByHost ? own.map(withoutNotes) : own)];
  if (entries.length === 0) return { files, entries };
  const findings = host.configFormat.check(HookConfig.of(entries, host.configFormat).value);
  const fault = findings.find(({ severity }) => severity === 'error');
  if (fault) throw new Refusal(`${host.title} would reject the config that hookc made: ${fault.message}`);
  return { files: entryFile ? [...files, configFile(entryFile, host, entries)] : files, entries };
}

function emitModule(host: Host & InProcess, policy: Policy, { runtime, entryFile }: Destination): Emitted {
  const fallbacks = Object.keys(policy.deadlines).map((event) => [
    event,
    cannotStart(host, event, mustDeny(host, event, policy)),
  ]);
  if (!entryFile || fallbacks.length === 0) return { files: [], entries: [] };
  const content = host.moduleText({
    name: posix.basename(runtime),
    runtime: posix.relative(posix.dirname(entryFile), runtime),
    fallbacks: Object.fromEntries(fallbacks),
  });
  return { files: [{ path: entryFile, content }], entries: [] };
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

/** The runtime with its policy, the hooks' own files, and what makes the host call them. */
export function emitHostFiles(host: Host, targets: Target[], destination: Destination): Emitted {
  const policy = policyFor(host, targets, destination);
  const hasRules = Object.keys(policy.deadlines).length > 0;
  const delivered =
    host.delivery === 'in-process'
      ? emitModule(host, policy, destination)
      : emitHandlers(host, targets, policy, destination);
  const scripts = scriptsModule(targets);
  const runtime = [
    ...runtimeFiles(),
    { path: policyFile(host.name), content: formatPolicy(policy) },
    ...(scripts ? [{ path: scriptsFile(host.name), content: scripts }] : []),
  ];
  const shipping = targets.filter(({ files }) => files.length > 0);
  const files = [
    ...(hasRules ? under(destination.runtime, runtime) : []),
    ...delivered.files,
    ...shipping.flatMap((target) => under(destination.folderOf(target), target.files)),
  ];
  const shipped = shipping.map(destination.folderOf);
  const settings = [
    ...settingsIn(hasRules ? [destination.runtime, ...shipped] : shipped, FOLDER_SETTINGS),
    ...settingsIn(shipped, SHIPPED_SETTINGS),
  ];
  const taken = new Set(files.map(({ path }) => path));
  return { files: [...files, ...settings.filter(({ path }) => !taken.has(path))], entries: delivered.entries };
}
