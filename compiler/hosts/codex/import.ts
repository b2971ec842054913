import type { Importer } from '../../commands/import/importer.ts';
import { codex } from './index.ts';

export const importer: Importer = {
  host: codex,
  viaShell: ['read', 'search', 'fetch'],
  leftovers: [
    {
      globs: ['.codex/config.toml'],
      sign: /^\[\[hooks\./m,
      reason: 'hookc does not edit TOML; move these hooks to .codex/hooks.json to import them',
    },
  ],
};
