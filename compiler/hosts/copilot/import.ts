import { HOOKS_IN_FRONTMATTER, type Importer } from '../../commands/import/importer.ts';
import { inherits } from './import/inherited.ts';
import { copilot } from './index.ts';

export const importer: Importer = {
  host: copilot,
  configFolderVariable: 'COPILOT_HOOK_DIR',
  inherits,
  leftovers: [
    {
      globs: ['.github/copilot/settings{,.local}.json'],
      sign: /"hooks"\s*:/,
      reason: 'only the CLI reads hooks from here; move them to a file in .github/hooks to import them',
    },
    {
      globs: ['.github/{agents,skills}/**/*.md'],
      sign: HOOKS_IN_FRONTMATTER,
      reason: 'hooks in frontmatter apply only while that agent or skill is in use',
    },
  ],
};
