import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { Driver, SessionOptions } from '../kit/driver.ts';
import { model } from './model.ts';

/** As arguments, so that the home's config.toml holds only what a user's would. */
function configArguments({ modelUrl, asksPermission }: SessionOptions): string[] {
  return [
    'model_provider="scripted"',
    `model_providers.scripted={name="scripted",base_url="${modelUrl}/v1",wire_api="responses"}`,
    `approval_policy="${asksPermission ? 'on-request' : 'never'}"`,
    // Codex's own sandbox cannot start in many containers, and the steps are harmless.
    `sandbox_mode="${asksPermission ? 'read-only' : 'danger-full-access'}"`,
    'check_for_update_on_startup=false',
    'analytics.enabled=false',
    'features.shell_snapshot=false',
  ].flatMap((setting) => ['--config', setting]);
}

export const driver: Driver = {
  host: 'codex',
  program: 'codex',
  tested: { name: '@openai/codex', version: '0.177.4' },
  hasPatchTool: true,
  model,
  env: {},
  switches: { '.codex/config.toml': ['features.hooks', 'features.codex_hooks'] },

  trust(home, folder) {
    mkdirSync(join(home, '.codex'), { recursive: true });
    appendFileSync(join(home, '.codex/config.toml'), `[projects.${JSON.stringify(folder)}]\ntrust_level = "trusted"\n`);
  },

  launch: (launch) => ({
    args: [
      ...(launch.interactive ? ['--no-daemon'] : ['exec', '--skip-git-repo-check']),
      ...(launch.needsReview ? [] : ['--dangerously-bypass-hook-trust']),
      ...configArguments(launch),
      '--',
      launch.prompt,
    ],
    env: {},
  }),
};
