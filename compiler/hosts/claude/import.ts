import { HOOKS_IN_FRONTMATTER, type Importer, type Leftover } from '../../commands/import/importer.ts';
import { ruleFor, toolsOf } from './import/rule.ts';
import { claude } from './index.ts';

const frontmatterUnder = (folder: string): Leftover => ({
  globs: [`${folder}{agents,commands,skills}/**/*.md`],
  sign: HOOKS_IN_FRONTMATTER,
  reason: 'hooks in frontmatter apply only while that skill or agent is in use',
});

export const importer: Importer = {
  host: claude,
  leftovers: [frontmatterUnder('.claude/')],
  plugin: {
    manifest: '.claude-plugin/plugin.json',
    leftovers: [
      frontmatterUnder(''),
      { globs: ['hooks/hooks.json'], sign: /"modules"\s*:/, reason: 'modules load only from a plugin' },
    ],
    unportable: /CLAUDE_PLUGIN_(?:DATA|OPTION_\w+)|\$\{user_config\.\w+\}/,
  },
  porting: { toolsOf, ruleFor },
};
