import { asList, type JsonObject, stringOr } from '../../model/values.ts';
import type { Host } from '../kit/host.ts';
import {
  commandLine,
  type Mover,
  mapCommands,
  moveFolder,
  PLUGIN_ROOT,
  polyglot,
  type Shell,
} from '../kit/relocate.ts';
import { filledIn, type HandlerOrigin, pluginVariables, type Start } from '../kit/start.ts';
import { codec } from './codec.ts';
import { configFormat } from './config.ts';
import { protocol } from './protocol.ts';

/** Copilot also reads this host's settings, and prefers these keys, which Claude Code ignores. */
const NOT_FOR_COPILOT = { bash: 'exit 0', powershell: 'exit 0' };

const PLACEHOLDERS = /\$\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\}/;

/** Other programs that run these files drop `args` and start the bare command, so it becomes one string. */
function moveHandler({ args, ...handler }: JsonObject, mover: Mover): JsonObject {
  const original = stringOr(handler.command);
  const line = (shell: Shell): string => {
    const text = args ? commandLine([original, ...asList(args).map(String)], shell, PLACEHOLDERS) : original;
    return moveFolder(text, PLUGIN_ROOT, shell, mover);
  };
  const [sh, powershell] = [line('sh'), line('powershell')];
  const inShell = handler.shell === 'powershell' ? powershell : sh;
  const needsBoth = !handler.shell && sh !== powershell && !sh.includes('#>');
  const command = needsBoth
    ? polyglot({ sh: `${sh}\nexit`, powershell: `${powershell}\nexit $LASTEXITCODE` })
    : inShell;
  return { ...handler, command, ...NOT_FOR_COPILOT };
}

function startsOf({ type, command, args, shell }: JsonObject, origin: HandlerOrigin): Start[] {
  if (type !== 'command' || typeof command !== 'string') return [];
  const variables = { CLAUDE_PROJECT_DIR: origin.root, ...pluginVariables(origin, ['CLAUDE_PLUGIN_ROOT']) };
  return [
    {
      command: Array.isArray(args) ? [command, ...args].map((word) => filledIn(word, variables)) : command,
      key: 'command',
      shell: shell === 'powershell' && !args ? 'powershell' : 'sh',
      cwd: origin.root,
      variables,
      rootSpelling: origin.plugin ? '${CLAUDE_PLUGIN_ROOT}' : '${CLAUDE_PROJECT_DIR}',
    },
  ];
}

export const claude: Host = {
  name: 'claude',
  title: 'Claude Code',
  codec,
  configFormat,
  layout: {
    folder: '.claude',
    home: { variable: 'CLAUDE_CONFIG_DIR', folder: '.claude' },
    sharedConfig: 'settings.json',
    // The only project file that a session started in a subdirectory reads.
    personalConfig: 'settings.local.json',
    plugin: {
      variable: 'CLAUDE_PLUGIN_ROOT',
      config: 'hooks/hooks.json',
      folder: 'hooks',
      manifests: (plugin) => ({ '.claude-plugin/plugin.json': plugin }),
      marketplace: (name, plugins) => ({
        '.claude-plugin/marketplace.json': {
          name,
          description: 'Coding-agent hooks, compiled by hookc.',
          owner: { name },
          plugins: plugins.map((plugin) => ({
            name: plugin.name,
            source: `./plugins/${plugin.name}`,
            description: plugin.description,
          })),
        },
      }),
      installCommands: (folder, plugin) => [
        `claude plugin marketplace add ${folder}`,
        `claude plugin install ${plugin}`,
      ],
    },
  },
  protocol,
  positionalTrust: false,
  viaShell: [],
  toleratesBom: true,
  toleratesDuplicateKeys: true,
  nextSteps: ['trust this folder when Claude Code asks'],
  // The host would wait longer, but the user is waiting to leave.
  timeoutCaps: { SessionEnd: 3 },
  configHeader: {},
  entryFor: (launcher, _, timeout) => ({
    hooks: [{ type: 'command', command: `${polyglot(launcher)}\n${launcher.call}`, timeout, ...NOT_FOR_COPILOT }],
  }),
  startsOf,
  relocate: (entry, mover) => mapCommands(entry, (handler) => moveHandler(handler, mover)),
};
