import type { Codec, Protocol } from '../../model/codec.ts';
import type { ToolKind } from '../../model/event.ts';
import type { JsonObject } from '../../model/values.ts';
import type { ConfigFormat } from './config/format.ts';
import type { Mover } from './relocate.ts';
import type { HandlerOrigin, Start } from './start.ts';

/** One command in each of the two shells that hosts start it with. */
export interface Launch {
  sh: string;
  powershell: string;
}

/** A function in each shell, and the call that both shells read alike. */
export interface Launcher extends Launch {
  call: string;
}

export interface PluginInfo {
  name: string;
  version: string;
  description: string;
  author: { name: string };
}

/** Where a host looks for hooks. Paths have forward slashes. */
export interface Layout {
  /** The host's folder in a repo. Hook files go in its `hooks` folder. */
  folder: string;
  /** The host's folder in a person's home: in `variable` if that is set, otherwise `folder`. */
  home: { variable: string; folder: string };
  /** The one config in the host's folder, shared with the user. Without it, each JSON file under `hooks` is a config. */
  sharedConfig?: string;
  /** A config for one clone, which must repeat hookc's handlers. */
  personalConfig?: string;
  plugin: {
    /** Holds the plugin's folder. The host also fills in `${variable}` in a command. */
    variable: string;
    config: string;
    /** Where the hook's own files go. */
    folder: string;
    /** By path within the plugin. */
    manifests(plugin: PluginInfo): Record<string, object>;
    /** By path within the marketplace. */
    marketplace?(name: string, plugins: PluginInfo[]): Record<string, object>;
    /** The commands that install a plugin from the marketplace in `folder`. */
    installCommands(folder: string, plugin: string): string[];
  };
}

/** All that the compiler knows about one host. */
export interface Host {
  name: string;
  title: string;
  codec: Codec;
  configFormat: ConfigFormat;
  layout: Layout;
  /** From its folder's `protocol.ts`. Lets commands written for it run on every host. */
  protocol?: Protocol;
  /** The user's review of a handler is tied to its position in the config. */
  positionalTrust: boolean;
  /** The kinds of work for which its agent has no tool but the shell. */
  viaShell: ToolKind[];
  toleratesBom: boolean;
  toleratesDuplicateKeys: boolean;
  /** What only the user can do before installed hooks fire. */
  nextSteps: string[];
  /** A further step when hooks are installed in a linked git worktree. */
  worktreeStep?: string;
  /** The most seconds that the host waits on an event, where it has a cap. */
  timeoutCaps: Record<string, number>;
  /** Keys that a config needs beside `hooks`. */
  configHeader: JsonObject;
  /** The element of `hooks.<event>` that starts hookc's runtime. */
  entryFor(launcher: Launcher, event: string, timeout: number): JsonObject;
  /** How it starts a hand-written handler, on every system. Empty for one that is no command. */
  startsOf(handler: JsonObject, origin: HandlerOrigin): Start[];
  /** An element of a hook's own hooks.json, with its paths fixed for one destination. */
  relocate(entry: JsonObject, mover: Mover): JsonObject;
}
