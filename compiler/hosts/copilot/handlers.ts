import { dirname, resolve } from 'node:path';
import { asList, type JsonObject, stringOr } from '../../model/values.ts';
import { objectOr } from '../../support/json.ts';
import { commandLine, type Mover, moveFolder, ownFolderIn, PLUGIN_ROOT, type Shell } from '../kit/relocate.ts';
import { filledIn, type HandlerOrigin, pluginVariables, type Start, shellStarts } from '../kit/start.ts';

const SHELL_OF_FIELD: Record<string, Shell> = {
  bash: 'sh',
  command: 'sh',
  linux: 'sh',
  osx: 'sh',
  powershell: 'powershell',
  windows: 'powershell',
};

export function startsOf(handler: JsonObject, origin: HandlerOrigin): Start[] {
  const { top, plugin, config } = origin;
  const pluginRoots = pluginVariables(origin, ['PLUGIN_ROOT', 'COPILOT_PLUGIN_ROOT', 'CLAUDE_PLUGIN_ROOT']);
  const env = Object.entries(objectOr(handler.env)).map(([name, value]) => [name, String(value)]);
  const place = {
    cwd: resolve(plugin ?? top, filledIn(stringOr(handler.cwd), pluginRoots)),
    variables: {
      COPILOT_PROJECT_DIR: top,
      CLAUDE_PROJECT_DIR: top,
      COPILOT_HOOK_DIR: dirname(config),
      ...pluginRoots,
      ...Object.fromEntries(env),
    },
  };
  if (!('exec' in handler)) return shellStarts(handler, SHELL_OF_FIELD, place);
  const command = [handler.exec, ...asList(handler.args)].map((word) => filledIn(word, pluginRoots));
  return [{ ...place, key: 'exec', shell: 'sh', command }];
}

const RELATIVE_SCRIPT = /(?<=^|[\s"'])(\.[/\\])?(\w[\w./\\-]*\.(?:[cm]?[jt]s|sh|py|ps1))(?=$|[\s"';&|)])/g;

const enter = (folder: string, shell: Shell): string =>
  shell === 'sh' ? `cd "${folder}" || exit` : `Set-Location -ErrorAction Stop -LiteralPath "${folder}"`;

/** `command` and `exec` serve both shells, but a moved path is spelled differently in each. */
function withShellFields({ command, exec, args, ...handler }: JsonObject): JsonObject {
  const line = (shell: Shell): unknown =>
    exec ? commandLine([exec, ...asList(args)].map(String), shell, /\$\{\w*PLUGIN_ROOT\}/) : command;
  return (command ?? exec) ? { bash: line('sh'), powershell: line('powershell'), ...handler } : handler;
}

export function relocate(original: JsonObject, mover: Mover): JsonObject {
  const ownFolder = ownFolderIn('.github', mover);
  const root = new RegExp(`${PLUGIN_ROOT.source}|${ownFolder}`);
  const below = new RegExp(`^${ownFolder}(.*?)/?$`).exec(stringOr(original.cwd))?.[1];
  const shippedScript = (_: string, prefix = '', path = ''): string => {
    const inHook = `${below}/${path.replaceAll('\\', '/')}`.slice(1);
    const shipped = mover.shippedName(inHook);
    if (!shipped) mover.reportMissing(inHook);
    return prefix + (shipped?.slice(below?.length) ?? path);
  };
  const move = (command: string, shell: Shell): string => {
    if (below === undefined) return moveFolder(command, root, shell, mover);
    const moved = moveFolder(command.replace(RELATIVE_SCRIPT, shippedScript), root, shell, mover);
    return mover.folderInRepo ? moved : mover.prepare(`${enter(`${mover.folder}${below}`, shell)}; ${moved}`, shell);
  };
  const fields = Object.entries(withShellFields(original)).map(([key, value]) => {
    const shell = SHELL_OF_FIELD[key];
    return [key, shell && typeof value === 'string' ? move(value, shell) : value];
  });
  const cwd = below === undefined ? {} : { cwd: mover.folderInRepo ? `${mover.folderInRepo}${below}` : '.' };
  return { ...Object.fromEntries(fields), ...cwd };
}
