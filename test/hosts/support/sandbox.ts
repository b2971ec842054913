import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll } from 'vitest';
import { Host } from '../../../compiler/verify/host.ts';

export const PROJECT = fileURLToPath(new URL('../../..', import.meta.url));

/** Copilot unpacks itself into the cache folder, which takes longer than a session. */
const SHARED_CACHE = { XDG_CACHE_HOME: join(PROJECT, '.cache/hosts/unpacked') };

const top = realpathSync(mkdtempSync(join(tmpdir(), 'hookc-hosts-')));
afterAll(() => rmSync(top, { recursive: true, force: true, maxRetries: 5 }));

export const newFolder = () => mkdtempSync(join(top, 'case-'));

export function writeFiles(folder, files) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

export const readLines = (file) => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : []);

export const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=test', '-c', 'user.email=test@example.com', ...args], {
    cwd,
    env: { PATH: process.env.PATH, HOME: top },
    encoding: 'utf8',
    stdio: 'pipe',
  });

export function newRepo(files = {}, name = 'repo') {
  const repo = writeFiles(join(newFolder(), name), { 'README.md': 'A scratch repo.\n', ...files });
  git(repo, 'init', '--initial-branch=main');
  return repo;
}

/** A host with a fresh home, whose user trusts `folder`. */
export function hostTrusting(driver, folder) {
  const host = new Host(driver, newFolder(), SHARED_CACHE);
  driver.trust(host.home, folder);
  return host;
}
