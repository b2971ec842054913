import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver } from '../kit/driver.ts';
import { model } from './model.ts';

export const driver: Driver = {
  host: 'claude',
  program: 'claude',
  tested: { name: '@anthropic-ai/claude-code', version: '2.1.358' },
  hasPatchTool: false,
  model,
  env: { ANTHROPIC_AUTH_TOKEN: 'scripted', CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' },
  switches: { '.claude/settings.local.json': ['disableAllHooks'] },

  trust(home, folder) {
    const state = { hasCompletedOnboarding: true, projects: { [folder]: { hasTrustDialogAccepted: true } } };
    writeFileSync(join(home, '.claude.json'), JSON.stringify(state));
  },

  launch: ({ prompt, modelUrl, asksPermission, interactive }) => ({
    args: [
      ...(interactive ? [] : ['--print']),
      '--permission-mode=manual',
      // An allow list, because the mode that skips permissions is refused to root.
      ...(asksPermission ? [] : ['--allowedTools=Bash,Read,Write,Edit,Agent,Skill']),
      '--',
      prompt,
    ],
    env: { ANTHROPIC_BASE_URL: modelUrl },
  }),
};
