import type { Host } from '../kit/host.ts';
import { mapCommands } from '../kit/relocate.ts';
import { codec } from './codec.ts';
import { configFormat } from './config.ts';
import { moveHandler } from './relocate.ts';
import { startsOf } from './start.ts';

export const copilot: Host = {
  name: 'copilot',
  title: 'Copilot',
  codec,
  configFormat,
  layout: {
    folder: '.github',
    home: { variable: 'COPILOT_HOME', folder: '.copilot' },
    plugin: {
      variable: 'CLAUDE_PLUGIN_ROOT',
      config: 'hooks.json',
      folder: 'copilot',
      manifests: () => ({}),
      installCommands: (folder, plugin) => [
        `copilot plugin marketplace add ${folder}`,
        `copilot plugin install ${plugin}`,
      ],
    },
  },
  positionalTrust: false,
  viaShell: [],
  toleratesBom: false,
  toleratesDuplicateKeys: true,
  nextSteps: ['restart Copilot and trust this folder; `copilot -p` skips the hooks of an untrusted one without a word'],
  timeoutCaps: {},
  configHeader: { version: 1 },
  entryFor: ({ sh, powershell, call }, _, timeoutSec) => ({
    type: 'command',
    bash: `${sh};${call}`,
    powershell: `${powershell};${call}`,
    cwd: '.',
    // A line that bash's start-up file prints would void the reply.
    env: { BASH_ENV: '' },
    timeoutSec,
  }),
  startsOf,
  relocate: (entry, mover) => mapCommands(entry, (handler) => moveHandler(handler, mover)),
};
