import { type JsonObject, stringOr } from '../../model/values.ts';
import type { Host } from '../kit/host.ts';
import { type Mover, mapCommands, moveFolder, ownFolderIn, PLUGIN_ROOT } from '../kit/relocate.ts';
import { pluginVariables, shellStarts } from '../kit/start.ts';
import { codec } from './codec.ts';
import { CLOSING, configFormat } from './config.ts';

const PLUGIN_CONFIG = 'hooks/codex.json';

function moveHandler({ command_windows, ...handler }: JsonObject, mover: Mover): JsonObject {
  const root = new RegExp(`${PLUGIN_ROOT.source}|${ownFolderIn('.codex', mover)}`);
  const command = moveFolder(stringOr(handler.command), root, 'sh', mover);
  const onWindows = moveFolder(
    stringOr(handler.commandWindows ?? command_windows ?? handler.command),
    root,
    'powershell',
    mover,
  );
  // PowerShell would turn the exit code that blocks into one that does not.
  return { ...handler, command, commandWindows: `${onWindows}\nexit $LASTEXITCODE` };
}

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  codec,
  configFormat,
  layout: {
    folder: '.codex',
    home: { variable: 'CODEX_HOME', folder: '.codex' },
    sharedConfig: 'hooks.json',
    plugin: {
      variable: 'CLAUDE_PLUGIN_ROOT',
      config: PLUGIN_CONFIG,
      folder: 'codex',
      manifests: (plugin) => ({ '.codex-plugin/plugin.json': { ...plugin, hooks: `./${PLUGIN_CONFIG}` } }),
      installCommands: (folder, plugin) => [`codex plugin marketplace add ${folder}`, `codex plugin add ${plugin}`],
    },
  },
  positionalTrust: true,
  viaShell: ['read', 'search', 'fetch'],
  toleratesBom: false,
  toleratesDuplicateKeys: false,
  nextSteps: [
    'restart Codex, trust this folder, and approve the hooks in its review (/hooks); until then it skips them without a word',
  ],
  worktreeStep:
    "install in the main checkout too: in a linked worktree, Codex reads only the main checkout's hooks.json",
  timeoutCaps: Object.fromEntries(CLOSING.events.map((event) => [event, CLOSING.maxTimeout])),
  configHeader: {},
  entryFor({ sh, powershell, call }, event, timeout) {
    // Without this, Codex cuts context to about 10 kB.
    const limit = codec.native.effects(event).includes('context') && { additionalContextLimit: 0 };
    return {
      hooks: [
        { type: 'command', command: `${sh};${call}`, commandWindows: `${powershell};${call}`, timeout, ...limit },
      ],
    };
  },
  startsOf: (handler, origin) =>
    shellStarts(
      handler.type === 'command' ? handler : {},
      { command: 'sh', commandWindows: 'powershell', command_windows: 'powershell' },
      {
        cwd: origin.root,
        variables: pluginVariables(origin, ['PLUGIN_ROOT', 'CLAUDE_PLUGIN_ROOT']),
        rootSpelling: origin.plugin ? '${PLUGIN_ROOT}' : '$(git rev-parse --show-toplevel)',
      },
    ),
  relocate: (entry, mover) => mapCommands(entry, (handler) => moveHandler(handler, mover)),
};
