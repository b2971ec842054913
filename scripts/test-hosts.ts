// Installs the pinned hosts into .cache/hosts and runs the real-host suite. Arguments go to vitest.

import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { loadDrivers } from '../compiler/hosts/index.ts';
import { inPackage } from '../compiler/package.ts';

const DRIVERS = await loadDrivers();

const ROOT = inPackage();
const FOLDER = join(ROOT, '.cache/hosts');
/** Reads the screen of a host's interactive interface. */
const TERMINAL = { name: '@xterm/headless', version: '6.0.0' };
const PACKAGES = [...DRIVERS.map(({ tested }) => tested), TERMINAL];
const LOOPBACK_ONLY = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

const env = {
  ...process.env,
  PATH: [join(FOLDER, 'node_modules/.bin'), process.env.PATH, '/usr/sbin', '/sbin'].join(delimiter),
};

function run([program = '', ...args]: string[], stdio: 'inherit' | 'ignore' = 'inherit'): number {
  return spawnSync(program, args, { cwd: ROOT, env, stdio }).status ?? 1;
}

function isInstalled({ name, version }: { name: string; version: string }): boolean {
  const manifest = join(FOLDER, 'node_modules', name, 'package.json');
  return existsSync(manifest) && JSON.parse(readFileSync(manifest, 'utf8')).version === version;
}

function installHosts(): number {
  if (PACKAGES.every(isInstalled)) return 0;
  const dependencies = Object.fromEntries(PACKAGES.map(({ name, version }) => [name, version]));
  const allowScripts = Object.fromEntries(PACKAGES.map(({ name }) => [name, true]));
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'package.json'), JSON.stringify({ private: true, dependencies, allowScripts }));
  return run(['npm', 'install', '--prefix', FOLDER, '--no-audit', '--no-fund']);
}

function runSuite(): number {
  const canIsolate = run([...LOOPBACK_ONLY, 'true'], 'ignore') === 0;
  if (!canIsolate)
    console.log('`unshare --net` is not permitted here, so only their own settings keep the hosts offline.');
  return run([...(canIsolate ? LOOPBACK_ONLY : []), 'vitest', 'run', '--project', 'hosts', ...process.argv.slice(2)]);
}

process.exitCode = installHosts() || runSuite();
