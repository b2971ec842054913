import type { ConfigFile } from '../../../commands/doctor/config-file.ts';
import { type Handler, handlersIn } from '../../../commands/doctor/handlers.ts';
import type { Diagnostic } from '../../../model/diagnostic.ts';
import { EVENT_KEYS, settingsFault } from '../config.ts';

export const SILENCE_FIX =
  'add "bash": "exit 0" and "powershell": "exit 0" here; Claude Code ignores both, and Copilot prefers them';

const isSilenced = ({ fields }: Handler): boolean => fields.bash === 'exit 0';

function whyDropped({
  event,
  matcher,
  fields: { type },
  path,
}: Handler): [Handler['path'], string, string] | undefined {
  const fault = settingsFault(event, matcher, type);
  if (fault === 'matcher')
    return [
      [...path.slice(0, 3), 'matcher'],
      'an empty matcher',
      'remove the matcher, which means the same to Claude Code',
    ];
  if (!fault) return undefined;
  return [[...path, 'type'], `a ${type} hook`, 'give Copilot its own copy of the other hooks in .github/hooks'];
}

/**
 * A config written for Claude Code, as Copilot takes it. Mistakes in it are Claude Code's to report.
 * `hasOwnHooks` says whether Copilot has hooks of its own, and so is not meant to rely on this file.
 */
export function asCopilotReads(config: ConfigFile, hasOwnHooks: boolean): ConfigFile {
  const handlers = handlersIn(config).filter(({ event }) => EVENT_KEYS.has(event));
  const meant = handlers.filter((handler) => !isSilenced(handler) && handler.fields.type === 'command');
  const drop = config.plugin ? undefined : handlers.map(whyDropped).find(Boolean);
  if (drop) {
    const [path, cause, fix] = drop;
    const message = `${cause} makes Copilot, which also reads this file, ignore every hook in it`;
    const findings =
      meant.length === 0 || hasOwnHooks
        ? []
        : [config.at(path, { severity: 'warning', code: 'dropped-by-copilot', message, fix })];
    return { ...config, findings, isDropped: true };
  }
  const findings = meant
    .filter(({ fields }) => Array.isArray(fields.args) && fields.args.length > 0 && !('bash' in fields))
    .map(({ event, path }): Diagnostic => {
      const effect = EVENT_KEYS.get(event) === 'preToolUse' ? 'denies every matching call' : 'fails';
      const message = `Copilot also runs this hook, but without its args, and so ${effect}`;
      return config.at([...path, 'args'], {
        code: 'args-under-copilot',
        message,
        fix: `put the whole line in command, or ${SILENCE_FIX}`,
      });
    });
  return { ...config, findings: config.isDropped ? [] : findings };
}
