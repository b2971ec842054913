// The defaults of a host. Its index.ts states only how it differs from them.

import { type JsonObject, stringOr } from '../../model/values.ts';
import type { EventTable } from './event-table.ts';
import type { CommandHooks, CommandHost, HostBase, HostTypes, InProcess, LauncherText, PluginLayout } from './host.ts';
import { forEitherShell, inEachShell, moveFolder, PLUGIN_ROOT, polyglot } from './relocate.ts';
import type { Fields } from './shape.ts';
import { shellStarts, startPlace } from './start.ts';

type Defaulted<T, Keys extends keyof T> = Omit<T, Keys> & Partial<Pick<T, Keys>>;

type BaseSpec = Defaulted<Omit<HostBase, keyof HostTypes>, keyof ReturnType<typeof defaultsFor>>;

type CommandSpec = Defaulted<
  Omit<CommandHooks, 'delivery' | 'plugin'>,
  'pluginVariable' | 'handlerFor' | 'startsOf' | 'relocate'
> & {
  plugin?: Defaulted<PluginLayout, 'folder' | 'manifests' | 'installCommands'>;
};

const defaultsFor = (name: string) => ({
  folder: `.${name}`,
  homeFolder: `.${name}`,
  viaShell: [],
  nextSteps: [],
  timeoutCaps: {},
});

const pluginDefaults = (name: string): Omit<PluginLayout, 'config'> => ({
  folder: name,
  manifests: () => ({}),
  installCommands: (folder, plugin) => [`${name} plugin marketplace add ${folder}`, `${name} plugin install ${plugin}`],
});

/** A launcher as one `command` that both shells read. */
export const commandHandler = (launcher: LauncherText, _event: string, timeout: number): JsonObject => ({
  type: 'command',
  command: `${polyglot(launcher)}\n${launcher.call}`,
  timeout,
});

/** A host with command hooks. By default a handler has one `command`, which starts in the session's first folder. */
export function defineHost<const Name extends string, Common extends Fields, Table extends EventTable>(
  spec: HostTypes<Name, Common, Table> & BaseSpec & CommandSpec,
): Omit<CommandHost, keyof HostTypes> & HostTypes<Name, Common, Table> {
  const { name, codec, plugin, pluginVariable = 'PLUGIN_ROOT' } = spec;
  return {
    ...defaultsFor(name),
    handlerFor: commandHandler,
    startsOf: (handler, origin) =>
      shellStarts(handler, { command: 'sh' }, startPlace(origin, pluginVariable, codec.launchFolderVariable)),
    relocate: (handler, mover) => ({
      ...handler,
      command: forEitherShell(inEachShell((shell) => moveFolder(stringOr(handler.command), PLUGIN_ROOT, shell, mover))),
    }),
    ...spec,
    delivery: 'command-hooks',
    pluginVariable,
    plugin: plugin && { ...pluginDefaults(name), ...plugin },
  };
}

/** A host that loads a module into its own process. */
export function defineInProcessHost<const Name extends string, Common extends Fields, Table extends EventTable>(
  spec: HostTypes<Name, Common, Table> & BaseSpec & Omit<InProcess, 'delivery'>,
): Omit<HostBase, keyof HostTypes> & InProcess & HostTypes<Name, Common, Table> {
  return { ...defaultsFor(spec.name), ...spec, delivery: 'in-process' };
}
