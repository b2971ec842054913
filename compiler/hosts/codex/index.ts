import { type JsonObject, stringOr } from '../../model/values.ts';
import { defineHost } from '../kit/define.ts';
import { type Mover, moveFolder, ownFolderIn, PLUGIN_ROOT, type Shell } from '../kit/relocate.ts';
import { type HandlerOrigin, pluginVariables, type Start, shellStarts, startPlace } from '../kit/start.ts';
import { codec } from './codec.ts';
import { CLOSING, configFormat } from './config.ts';
import { COMMON_INPUT, EVENTS } from './events.ts';

const PLUGIN_CONFIG = 'hooks/codex.json';

function relocate({ command_windows, ...handler }: JsonObject, mover: Mover): JsonObject {
  const root = new RegExp(`${PLUGIN_ROOT.source}|${ownFolderIn('.codex', mover)}`);
  const move = (line: unknown, shell: Shell): string => moveFolder(stringOr(line), root, shell, mover);
  const command = move(handler.command, 'sh');
  const onWindows = move(handler.commandWindows ?? command_windows ?? handler.command, 'powershell');
  // PowerShell would turn the exit code that blocks into one that does not.
  return { ...handler, command, commandWindows: `${onWindows}\nexit $LASTEXITCODE` };
}

function startsOf(handler: JsonObject, origin: HandlerOrigin): Start[] {
  const variables = pluginVariables(origin, ['PLUGIN_ROOT', 'CLAUDE_PLUGIN_ROOT']);
  const shells = { command: 'sh', commandWindows: 'powershell', command_windows: 'powershell' } as const;
  return shellStarts(handler, shells, { ...startPlace(origin, 'PLUGIN_ROOT'), variables });
}

export const codex = defineHost({
  name: 'codex',
  title: 'Codex',
  commonInput: COMMON_INPUT,
  events: EVENTS,
  codec,
  configFormat,
  homeVariable: 'CODEX_HOME',
  sharedConfig: 'hooks.json',
  pluginVariable: 'CLAUDE_PLUGIN_ROOT',
  plugin: {
    config: PLUGIN_CONFIG,
    manifests: (plugin) => ({ '.codex-plugin/plugin.json': { ...plugin, hooks: `./${PLUGIN_CONFIG}` } }),
    installCommands: (folder, plugin) => [`codex plugin marketplace add ${folder}`, `codex plugin add ${plugin}`],
  },
  viaShell: ['read', 'search', 'fetch'],
  nextSteps: [
    'restart Codex, trust this folder, and approve the hooks in its review (/hooks); until then it skips them without a word',
  ],
  worktreeStep:
    "install in the main checkout too: in a linked worktree, Codex reads only the main checkout's hooks.json",
  timeoutCaps: Object.fromEntries(CLOSING.events.map((event) => [event, CLOSING.maxTimeout])),
  handlerFor({ sh, powershell, call }, event, timeout) {
    // Without this, Codex cuts context to about 10 kB.
    const limit = codec.native.effects(event).includes('context') && { additionalContextLimit: 0 };
    return { type: 'command', command: `${sh};${call}`, commandWindows: `${powershell};${call}`, timeout, ...limit };
  },
  startsOf,
  relocate,
  samples: () => import('./samples.ts'),
  doctor: () => import('./doctor.ts'),
  importer: () => import('./import.ts'),
  driver: () => import('./driver.ts'),
});
