import { commandHandler, defineHost } from '../kit/define.ts';
import { codec } from './codec.ts';
import { configFormat } from './config.ts';
import { COMMON_INPUT, EVENTS } from './events.ts';
import { NOT_FOR_COPILOT, relocate, startsOf } from './handlers.ts';
import { protocol } from './protocol.ts';
export const claude = defineHost({
  name: 'claude',
  title: 'Claude Code',
  commonInput: COMMON_INPUT,
  events: EVENTS,
  codec,
  configFormat,
  protocol,
  homeVariable: 'CLAUDE_CONFIG_DIR',
  sharedConfig: 'settings.json',
  // The only project file that a session started in a subdirectory reads.
  personalConfig: 'settings.local.json',
  pluginVariable: 'CLAUDE_PLUGIN_ROOT',
  plugin: {
    config: 'hooks/hooks.json',
    folder: 'hooks',
    manifests: (plugin) => ({ '.claude-plugin/plugin.json': plugin }),
    marketplace: (name, plugins) => ({
      '.claude-plugin/marketplace.json': {
        name,
        description: 'Coding-agent hooks, compiled by hookc.',
        owner: { name },
        plugins: plugins.map(({ name, description }) => ({ name, source: `./plugins/${name}`, description })),
      },
    }),
  },
  nextSteps: ['trust this folder when Claude Code asks'],
  // The host would wait longer, but the user is waiting to leave.
  timeoutCaps: { SessionEnd: 3 },
  handlerFor: (...args) => ({ ...commandHandler(...args), ...NOT_FOR_COPILOT }),
  startsOf,
  relocate,
  samples: () => import('./samples.ts'),
  doctor: () => import('./doctor.ts'),
  importer: () => import('./import.ts'),
  driver: () => import('./driver.ts'),
});
