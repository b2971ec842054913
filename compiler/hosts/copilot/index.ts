import { defineHost } from '../kit/define.ts';
import { codec } from './codec.ts';
import { configFormat } from './config.ts';
import { COMMON_INPUT, EVENTS } from './events.ts';
import { relocate, startsOf } from './handlers.ts';
export const copilot = defineHost({
  name: 'copilot',
  title: 'Copilot',
  commonInput: COMMON_INPUT,
  events: EVENTS,
  codec,
  configFormat,
  folder: '.github',
  homeVariable: 'COPILOT_HOME',
  pluginVariable: 'CLAUDE_PLUGIN_ROOT',
  plugin: { config: 'hooks.json' },
  nextSteps: ['restart Copilot and trust this folder; `copilot -p` skips the hooks of an untrusted one without a word'],
  handlerFor: ({ sh, powershell, call }, _, timeoutSec) => ({
    type: 'command',
    bash: `${sh};${call}`,
    powershell: `${powershell};${call}`,
    cwd: '.',
    // A line that bash's start-up file prints would void the reply.
    env: { BASH_ENV: '' },
    timeoutSec,
  }),
  startsOf,
  relocate,
  samples: () => import('./samples.ts'),
  doctor: () => import('./doctor.ts'),
  importer: () => import('./import.ts'),
  driver: () => import('./driver.ts'),
});
