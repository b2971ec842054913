import { asList, type JsonObject, stringOr } from '../../model/values.ts';
import { commandLine, type Mover, moveFolder, ownFolderIn, PLUGIN_ROOT, type Shell } from '../kit/relocate.ts';
import { SHELL_OF_FIELD } from './start.ts';

const RELATIVE_SCRIPT = /(?<=^|[\s"'])(\.[/\\])?(\w[\w./\\-]*\.(?:[cm]?[jt]s|sh|py|ps1))(?=$|[\s"';&|)])/g;

const enter = (folder: string, shell: Shell): string =>
  shell === 'sh' ? `cd "${folder}" || exit` : `Set-Location -ErrorAction Stop -LiteralPath "${folder}"`;

/** `command` and `exec` serve both shells, but a moved path is spelled differently in each. */
function withShellFields({ command, exec, args, ...handler }: JsonObject): JsonObject {
  const line = (shell: Shell): unknown =>
    exec ? commandLine([exec, ...asList(args)].map(String), shell, /\$\{\w*PLUGIN_ROOT\}/) : command;
  return (command ?? exec) ? { bash: line('sh'), powershell: line('powershell'), ...handler } : handler;
}

export function moveHandler(original: JsonObject, mover: Mover): JsonObject {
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
