import { execFileSync } from 'node:child_process';
import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';

export const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const command = (text, more) => ({ type: 'command', command: text, ...more });

/** Every file, folder and link under `root`, with modes and bytes. */
export function snapshot(root) {
  const describe = (path) => {
    const stats = lstatSync(path);
    if (stats.isSymbolicLink()) return `link to ${readlinkSync(path)}`;
    return stats.isFile() ? `${stats.mode.toString(8)} ${readFileSync(path, 'latin1')}` : 'folder';
  };
  return Object.fromEntries(readdirSync(root, { recursive: true }).map((path) => [path, describe(join(root, path))]));
}

export const git = ({ root, env }, ...args) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
    cwd: root,
    env,
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** The same repo and home, seen from another folder. */
export const at = (repo, folder) => Object.assign(Object.create(repo), { root: repo.path(folder) });

/** Runs hookc, expects success, and gives all that it printed. */
export function ok(repo, ...args) {
  const { status, output } = repo.hookc(...args);
  expect(status, output).toBe(0);
  return output;
}

/** Runs hookc, expects a refusal that changes nothing, and gives all that it printed. */
export function refused(repo, ...args) {
  const before = snapshot(join(repo.home, '..'));
  const { status, output } = repo.hookc(...args);
  expect(status, output).toBe(1);
  expect(output).not.toMatch(/^\s+at /m);
  expect(snapshot(join(repo.home, '..'))).toEqual(before);
  return output;
}
