import type { Importer } from '../kit/importer.ts';

export const importer: Importer = {
  leftovers: [
    {
      globs: ['.codex/config.toml'],
      sign: /^\[\[hooks\./m,
      reason: 'hookc does not edit TOML; move these hooks to .codex/hooks.json to import them',
    },
  ],
};
