import { spawnSync } from 'node:child_process';

/** The paths that git lists. None without git. A repo's own config cannot make these commands run anything. */
function listed(root: string, args: string[], input?: string): string[] {
  const { stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], { cwd: root, input, encoding: 'utf8' });
  return (stdout ?? '').split('\0').filter(Boolean);
}

export const ignoredAmong = (root: string, paths: string[]): string[] =>
  listed(root, ['check-ignore', '-z', '--stdin'], paths.join('\0'));

export const trackedAmong = (root: string, paths: string[]): string[] =>
  listed(root, ['--literal-pathspecs', 'ls-files', '-z', '--', ...paths]).filter((path) => paths.includes(path));

/** At any depth under `root`, tracked or not. Git leaves out ignored folders, other repos and worktrees. */
export function filesNamed(root: string, names: string[]): string[] {
  const options = ['-z', '--cached', '--others', '--exclude-standard', '--exclude=node_modules'];
  return [...new Set(listed(root, ['ls-files', ...options, '--', ...names.map((name) => `:(glob)**/${name}`)]))];
}
