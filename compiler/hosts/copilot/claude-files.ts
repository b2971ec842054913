import { type Diagnostic, errorWith, warningWith } from '../../model/diagnostic.ts';
import type { JsonPath } from '../../model/values.ts';
import { isSilentOnCopilot } from '../claude/handlers.ts';
import type { ConfigFile } from '../kit/config/file.ts';
import { entryPathOf, type Handler } from '../kit/config/hook-config.ts';
import { EVENT_KEYS, settingsFault } from './config.ts';

export const SILENCE_FIX =
  'add "bash": "exit 0" and "powershell": "exit 0" here; Claude Code ignores both, and Copilot prefers them';

/** The place in a handler that makes Copilot ignore the whole file, the cause, and the fix. */
function whyDropped(handler: Handler): [JsonPath, string, string] | undefined {
  const fault = settingsFault(handler);
  const path = [...entryPathOf(handler), 'matcher'];
  if (fault === 'matcher') return [path, 'an empty matcher', 'remove the matcher, which means the same to Claude Code'];
  const fix = 'give Copilot its own copy of the other hooks in .github/hooks';
  return fault && [[...handler.path, 'type'], `a ${handler.fields.type} hook`, fix];
}

/**
 * A config written for Claude Code, as Copilot takes it. Mistakes in it are Claude Code's to report.
 * `hasOwnHooks` says whether Copilot has hooks of its own, and so is not meant to rely on this file.
 */
export function asCopilotReads(config: ConfigFile, hasOwnHooks: boolean): ConfigFile {
  const seen = config.handlers.filter(({ event }) => EVENT_KEYS.has(event));
  const handlers = seen.filter(({ fields }) => !isSilentOnCopilot(fields));
  const meant = handlers.filter(({ fields }) => fields.type === 'command');
  const drop = config.plugin ? undefined : seen.map(whyDropped).find(Boolean);
  if (drop) {
    const [path, cause, fix] = drop;
    const message = `${cause} makes Copilot, which also reads this file, ignore every hook in it`;
    const matters = meant.length > 0 && !hasOwnHooks;
    const findings = matters ? [config.at(path, warningWith('dropped-by-copilot', message, fix))] : [];
    return { ...config, handlers, findings, isDropped: true };
  }
  const findings = meant
    .filter(({ fields }) => Array.isArray(fields.args) && fields.args.length > 0 && !('bash' in fields))
    .map(({ event, path }): Diagnostic => {
      const effect = EVENT_KEYS.get(event) === 'preToolUse' ? 'denies every matching call' : 'fails';
      const message = `Copilot also runs this hook, but without its args, and so ${effect}`;
      const fix = `put the whole line in command, or ${SILENCE_FIX}`;
      return config.at([...path, 'args'], errorWith('args-under-copilot', message, fix));
    });
  return { ...config, handlers, findings: config.isDropped ? [] : findings };
}
