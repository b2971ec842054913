import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Codec, Protocol } from '../../model/codec.ts';
import type { ToolKind } from '../../model/event.ts';
import type { JsonObject } from '../../model/values.ts';
import type { ConfigFormat } from './config/spec.ts';
import type { DoctorSpec } from './doctor.ts';
import type { Driver } from './driver.ts';
import type { EventTable } from './event-table.ts';
import type { Importer } from './importer.ts';
import type { Mover } from './relocate.ts';
import type { Samples } from './samples.ts';
import type { Fields } from './shape.ts';
import type { HandlerOrigin, Start } from './start.ts';
/** One command in each of the two shells that hosts start it with. */
export interface ShellLines {
  sh: string;
  powershell: string;
}

/** A function in each shell, and the call that both shells read alike. */
export interface LauncherText extends ShellLines {
  call: string;
}

export interface PluginInfo {
  name: string;
  version: string;
  description: string;
  author: { name: string };
}

/** A host's share of the plugin that `build` makes of each hook. Paths are within the plugin. */
export interface PluginLayout {
  config: string;
  /** Where the hook's own files go. */
  folder: string;
  manifests(plugin: PluginInfo): Record<string, object>;
  /** By path within the marketplace. */
  marketplace?(name: string, plugins: PluginInfo[]): Record<string, object>;
  /** The commands that install a plugin from the marketplace in `folder`. */
  installCommands(folder: string, plugin: string): string[];
}

/** Delivery by commands that a JSON config names. */
export interface CommandHooks {
  delivery: 'command-hooks';
  configFormat: ConfigFormat;
  /** The one config in the host's folder, shared with the user. Without it, each JSON file under `hooks` is a config. */
  sharedConfig?: string;
  /** A config for one clone, which must repeat hookc's handlers. */
  personalConfig?: string;
  plugin?: PluginLayout;
  /** Holds a plugin's folder. A hook's own handlers name their folder by it. */
  pluginVariable: string;
  /** The handler that starts hookc's runtime. `timeout` is in seconds. */
  handlerFor(launcher: LauncherText, event: string, timeout: number): JsonObject;
  /** How the host starts a command handler, on every system. */
  startsOf(handler: JsonObject, origin: HandlerOrigin): Start[];
  /** A command handler of a hook's own hooks.json, with its paths fixed for one destination. */
  relocate(handler: JsonObject, mover: Mover): JsonObject;
  importer?(): Promise<{ importer: Importer }>;
}

/** What the module of an in-process host has to load and listen to. */
export interface ModuleSpec {
  /** Differs between a repo's module and a person's. */
  name: string;
  /** The generated folder, from the module's own. Its runtime.cjs exports `createHandler(host, folder)`. */
  runtime: string;
  /** Each host event that a rule listens to, and the reply to give on it when the runtime fails. */
  fallbacks: Record<string, string>;
}

/** Delivery by a module that the host loads into its own process. */
export interface InProcess {
  delivery: 'in-process';
  /** Where the host looks for a module of this name, within its folder. */
  modulePath(name: string): string;
  moduleText(spec: ModuleSpec): string;
}

/** The part of a host that the SDK's types for its own events are made from. */
export interface HostTypes<Name = string, Common = Fields, Table = EventTable> {
  name: Name;
  /** The fields that every payload has. */
  commonInput: Common;
  events: Table;
}

/** What every host has, however it is delivered. Paths have forward slashes. */
export interface HostBase extends HostTypes {
  title: string;
  /** From its folder's `codec.ts`. */
  codec: Codec;
  /** From its folder's `protocol.ts`. Lets commands written for it run on every host. */
  protocol?: Protocol;
  /** The host's folder in a repo. Generated files go in its `hooks` folder. */
  folder: string;
  /** The host's folder in a person's home, unless `homeVariable` names another. */
  homeFolder: string;
  homeVariable: string;
  /** The kinds of work for which its agent has no tool but the shell. */
  viaShell: ToolKind[];
  /** What only the user can do before installed hooks fire. */
  nextSteps: string[];
  /** A further step when hooks are installed in a linked git worktree. */
  worktreeStep?: string;
  /** The most seconds that the host waits on an event, where it has a cap. */
  timeoutCaps: Record<string, number>;
  // Each part is loaded only by the commands that need it.
  samples(): Promise<{ samples: Samples }>;
  doctor?(): Promise<{ doctor: DoctorSpec }>;
  driver?(): Promise<{ driver: Driver }>;
}

export type CommandHost = HostBase & CommandHooks;

/** All that the compiler knows about one host. */
export type Host = HostBase & (CommandHooks | InProcess);

/** The host's folder in this person's home. */
export const homeOf = ({ homeVariable, homeFolder }: Host): string =>
  resolve(process.env[homeVariable] || join(homedir(), homeFolder));

/** The one config that the host shares with the user, from the repo's root. */
export const sharedConfigOf = (host: Host): string | undefined =>
  host.delivery === 'command-hooks' && host.sharedConfig ? `${host.folder}/${host.sharedConfig}` : undefined;

/** A pattern for the host's committed configs in a repo. */
export const configPatternOf = (host: CommandHost): string => sharedConfigOf(host) ?? `${host.folder}/hooks/**/*.json`;
