import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';
import { expect } from 'vitest';
import { HostProgram } from '../../../compiler/commands/verify/host-program.ts';
import { hostsNamed } from '../../../compiler/hosts/index.ts';
import { Repo } from '../../support/repo.ts';

/** Copilot unpacks itself into the cache folder, which takes longer than a session. */
const SHARED_CACHE = { XDG_CACHE_HOME: resolve('.cache/hosts/unpacked') };

/** `HOOKC_RESIDENT=off npm run test:hosts` plays every session without one. */
export const HAS_RESIDENT = process.env.HOOKC_RESIDENT !== 'off';

export const linesIn = (repo, file) => (repo.has(file) ? repo.read(file).split('\n').filter(Boolean) : []);

export const git = (repo, ...args) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
    cwd: repo.root,
    env: repo.env,
    encoding: 'utf8',
    stdio: 'pipe',
  });

/** Runs a hookc command that must succeed. */
export function hookc(repo, ...args) {
  const { status, output } = repo.hookc(...args);
  expect(status, output).toBe(0);
  return repo;
}

/** A host whose user trusts `folder`, by default with a home that has seen no session. */
export function hostTrusting(driver, folder, home = new Repo().home) {
  const host = new HostProgram(driver, home, { ...SHARED_CACHE, ...(!HAS_RESIDENT && { HOOKC_RESIDENT: 'off' }) });
  driver.trust(home, folder);
  return host;
}

/** Installs plugins with the very commands that the catalogue gives users. */
export async function installPlugins(host, marketplace, plugins) {
  const [{ plugin: layout }] = hostsNamed(host.driver.host);
  for (const line of new Set(plugins.flatMap((plugin) => layout.installCommands('FOLDER', plugin)))) {
    const [, ...args] = line.split(' ').map((word) => (word === 'FOLDER' ? marketplace : word));
    const { exitCode, output } = await host.command(args);
    expect(exitCode, output).toBe(0);
  }
}
