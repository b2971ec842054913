import { defineScript, deny, type ShellCommand } from 'hookc';
import { comparable, emptiedFolders, homes, isDriveRoot, isWithin } from './places.ts';

const SYSTEM_FOLDER = /^\/(?:bin|boot|dev|etc|home|lib|lib64|sbin|system|users|usr|var)$/;
/** How a path that comes from `find` says "and everything below". */
const ALL_BELOW = /\/\*\*$/;

function foldersChanged(command: ShellCommand): string[] {
  const { operands, paths, flags } = command;
  const startsWithOwner = operands.length > 1 && !operands[0]?.includes('/') && paths[0]?.endsWith(`/${operands[0]}`);
  const targets = paths.slice(startsWithOwner ? 1 : 0);
  const recursive = flags.includes('-R') || flags.includes('--recursive');
  const whole = recursive
    ? [...targets, ...emptiedFolders(command, targets)]
    : targets.filter((path) => ALL_BELOW.test(path));
  return whole.map((path) => path.replace(ALL_BELOW, '/'));
}

export default defineScript('before-tool', (_event, { subjects }) => {
  const ownHomes = homes();
  const isVital = (path: string): boolean =>
    isDriveRoot(path) || SYSTEM_FOLDER.test(path) || ownHomes.some((home) => isWithin(path, home));
  const folder = subjects
    .flatMap(({ command }) => (command ? foldersChanged(command) : []))
    .find((path) => isVital(comparable(path)));
  if (!folder) return;
  return deny(
    `This would change the owner or mode of everything in ${folder}, which cannot be undone. Change only the file or subfolder that needs it.`,
  );
});
