import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from '../kit/driver.ts';
import { model } from './model.ts';

export const driver: Driver = {
  host: 'copilot',
  program: 'copilot',
  tested: { name: '@github/copilot', version: '1.0.102' },
  hasPatchTool: true,
  model,
  env: { COPILOT_OFFLINE: 'true', COPILOT_AUTO_UPDATE: 'false' },
  switches: {
    '.github/copilot/settings.json': ['disableAllHooks'],
    '.github/copilot/settings.local.json': ['disableAllHooks'],
  },

  trust(home, folder) {
    mkdirSync(join(home, '.copilot'), { recursive: true });
    writeFileSync(join(home, '.copilot/config.json'), JSON.stringify({ trustedFolders: [folder] }));
  },

  launch: ({ prompt, modelUrl, asksPermission, patches, interactive }) => ({
    args: [
      `${interactive ? '--interactive' : '--prompt'}=${prompt}`,
      ...(asksPermission ? [] : ['--allow-all-tools', '--allow-all-paths']),
    ],
    // The model's name picks the tools: the GPT family patches, and any other creates and edits.
    env: { COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`, COPILOT_MODEL: patches ? 'gpt-5.4' : 'scripted' },
  }),
};
