import type { Importer } from '../../../commands/import/importer.ts';
import { handlersOf } from '../../../install/config/handlers.ts';
import { asList, type JsonObject, valueAt, withoutEmpty } from '../../../model/values.ts';
import { objectOr } from '../../../support/json.ts';
import { commandLine } from '../../kit/relocate.ts';
import { EVENT_KEYS, hasMatcher, settingsFault } from '../config.ts';

/** Keys that Claude Code ignores, and that change what Copilot runs. */
const OWN_KEYS = ['bash', 'powershell', 'linux', 'osx', 'windows', 'cwd', 'env', 'timeoutSec'];
const SHARED_KEYS = ['type', 'command', 'timeout', 'url', 'headers', 'allowedEnvVars'];
/** Tools that a matcher selects on Copilot, but not through Claude Code's protocol. */
const OWN_TOOL = /WebSearch|AskUserQuestion|(?:^|\|)(?!mcp__)[a-z][\w-]*(?:\||$)/;

/** What Copilot takes from .claude/settings.json. */
export const inherits: Importer['inherits'] = {
  loads: ({ hooks }) =>
    !handlersOf(hooks).some(({ event, entryIndex, value }) => {
      const entry = asList(objectOr(hooks)[event])[entryIndex];
      return settingsFault(event, valueAt(entry, 'matcher'), valueAt(value, 'type'));
    }),
  handlerOf({ event, matcher, handler }) {
    if (!EVENT_KEYS.has(event) || handler.bash === 'exit 0') return undefined;
    if (handler.type !== 'command' && handler.type !== 'http') return undefined;
    const fields = Object.entries(handler).filter(([key]) => [...SHARED_KEYS, ...OWN_KEYS].includes(key));
    const entry: JsonObject = Object.fromEntries(fields);
    if (handler.args)
      entry.command = commandLine([handler.command, ...asList(handler.args)].map(String), 'sh', /\$\{CLAUDE_\w+\}/);
    return {
      entry: withoutEmpty({ matcher: hasMatcher(event) ? matcher : undefined, ...entry }),
      fitsRule:
        !OWN_KEYS.some((key) => key in handler) && !(/Tool|Permission/.test(event) && OWN_TOOL.test(matcher ?? '')),
    };
  },
};
