// Copilot also reads this host's settings in a repo, so hookc's handlers there must do nothing under it.

import { LAUNCHER_SIGN } from '../../model/runtime.ts';
import { asList, type JsonObject, stringOr } from '../../model/values.ts';
import type { ShellLines } from '../kit/host.ts';
import {
  commandLine,
  forEitherShell,
  inEachShell,
  type Mover,
  moveFolder,
  PLUGIN_ROOT,
  polyglot,
} from '../kit/relocate.ts';
import { filledIn, type HandlerOrigin, type Start, startPlace } from '../kit/start.ts';

/** Copilot prefers these keys to `command`. Claude Code ignores them, and drops them whenever it saves the file. */
export const NOT_FOR_COPILOT = { bash: 'exit 0', powershell: 'exit 0' };

/** What survives a save. Only Copilot's hooks get this variable; its agent's shell does not. */
const STAND_DOWN = {
  sh: '[ -z "${COPILOT_PROJECT_DIR-}" ]||exit 0\n',
  powershell: 'if($env:COPILOT_PROJECT_DIR){exit 0}\n',
};

const PLACEHOLDERS = /\$\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR)\}/;

/** Whether a handler does nothing under Copilot. A launcher's runtime tells the two hosts apart by the payload. */
export const isSilentOnCopilot = ({ bash, command }: JsonObject): boolean =>
  bash === undefined
    ? [LAUNCHER_SIGN, STAND_DOWN.sh, STAND_DOWN.powershell].some((sign) => stringOr(command).includes(sign))
    : bash === NOT_FOR_COPILOT.bash;

const WRONG_SHELL = {
  sh: "echo 'This hook needs PowerShell.' >&2; exit 1",
  powershell: "throw 'This hook needs bash.'",
};

/**
 * Copilot ignores `shell`, so the other shell must be able to read the command too. The sh line is called last, as a
 * function, because Cursor appends its payload to the command as a here-document.
 */
function standingDown(lines: ShellLines, shell: unknown): string {
  const own = shell === 'bash' ? 'sh' : shell;
  const { sh, powershell } = inEachShell((one) => STAND_DOWN[one] + (own && one !== own ? WRONG_SHELL : lines)[one]);
  // This would end PowerShell's comment.
  if (sh.includes('#>')) return sh;
  return `${polyglot({ sh: `hookc_own(){ ${sh}\n}`, powershell: `${powershell}\nexit $LASTEXITCODE` })}\nhookc_own`;
}

/** A hook's own sh handler, without what makes it stand down. */
export function withOwnLine(fields: JsonObject): JsonObject {
  const [, line] = stringOr(fields.command).split(STAND_DOWN.sh);
  return line && fields.shell !== 'powershell' ? { ...fields, command: line.split('\n};:<<')[0] } : fields;
}

/** Other programs that run these files drop `args` and start the bare command, so it becomes one string. */
export function relocate({ args, ...handler }: JsonObject, mover: Mover): JsonObject {
  const original = stringOr(handler.command);
  const lines = inEachShell((shell) => {
    const text = args ? commandLine([original, ...asList(args).map(String)], shell, PLACEHOLDERS) : original;
    return moveFolder(text, PLUGIN_ROOT, shell, mover);
  });
  const plain = handler.shell ? lines[handler.shell === 'powershell' ? 'powershell' : 'sh'] : forEitherShell(lines);
  return { ...handler, command: mover.folderInRepo ? standingDown(lines, handler.shell) : plain, ...NOT_FOR_COPILOT };
}

export function startsOf({ command, args, shell }: JsonObject, origin: HandlerOrigin): Start[] {
  if (typeof command !== 'string') return [];
  const place = startPlace(origin, 'CLAUDE_PLUGIN_ROOT', 'CLAUDE_PROJECT_DIR');
  const line = Array.isArray(args) ? [command, ...args].map((word) => filledIn(word, place.variables)) : command;
  return [{ ...place, command: line, key: 'command', shell: shell === 'powershell' && !args ? 'powershell' : 'sh' }];
}
