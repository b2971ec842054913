import { asList, type JsonObject, withoutEmpty } from '../../model/values.ts';
import { isSilentOnCopilot } from '../claude/handlers.ts';
import { entryFor } from '../kit/config/hook-config.ts';
import { HOOKS_IN_FRONTMATTER, type Importer } from '../kit/importer.ts';
import { commandLine } from '../kit/relocate.ts';
import { configFormat, EVENT_KEYS, hasMatcher, settingsFault } from './config.ts';

/** Keys that Claude Code ignores, and that change what Copilot runs. */
const OWN_KEYS = ['bash', 'powershell', 'linux', 'osx', 'windows', 'cwd', 'env', 'timeoutSec'];
const SHARED_KEYS = ['type', 'command', 'timeout', 'url', 'headers', 'allowedEnvVars'];
/** Tools that a matcher selects on Copilot, but not through Claude Code's protocol. */
const OWN_TOOL = /WebSearch|AskUserQuestion|(?:^|\|)(?!mcp__)[a-z][\w-]*(?:\||$)/;

/** What Copilot takes from .claude/settings.json. */
const inherits: Importer['inherits'] = {
  loads: ({ handlers }) => !handlers.some(settingsFault),
  handlerOf({ event, matcher, fields: handler }) {
    if (!EVENT_KEYS.has(event) || isSilentOnCopilot(handler)) return undefined;
    if (handler.type !== 'command' && handler.type !== 'http') return undefined;
    const fields = Object.entries(handler).filter(([key]) => [...SHARED_KEYS, ...OWN_KEYS].includes(key));
    const entry: JsonObject = Object.fromEntries(fields);
    if (handler.args)
      entry.command = commandLine([handler.command, ...asList(handler.args)].map(String), 'sh', /\$\{CLAUDE_\w+\}/);
    return {
      entry: entryFor(configFormat, event, withoutEmpty(entry), hasMatcher(event) ? matcher : undefined),
      fitsRule:
        !OWN_KEYS.some((key) => key in handler) && !(/Tool|Permission/.test(event) && OWN_TOOL.test(matcher ?? '')),
    };
  },
};

export const importer: Importer = {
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
