import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { makeScratch, removeScratch } from '../../compiler/support/scratch.ts';
import { AS_SCRIPT } from '../../scripts/build/common.ts';
import { linkPrograms } from './machine.ts';
import { WORKER_FILE } from './worker.ts';

/** Tests use the built CLI and runtime, as users do. */
export default async function setup(project) {
  execFileSync(process.execPath, ['--import', 'tsx', 'scripts/build-cli.ts'], { stdio: 'inherit' });
  // Another run may be starting its workers.
  const outfile = `${WORKER_FILE}.${process.pid}`;
  const define = { 'import.meta.url': JSON.stringify(pathToFileURL(WORKER_FILE)) };
  await build({
    ...AS_SCRIPT,
    entryPoints: ['test/support/worker-main.ts'],
    outfile,
    define,
    minify: false,
    external: ['esbuild'],
  });
  renameSync(outfile, WORKER_FILE);

  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'hookc-')));
  linkPrograms(folder);
  project.provide('runFolder', folder);
  // Outside the temporary folder, which `hookc test` avoids. The account may have no home for it to fall back on.
  project.provide('ordinaryFolder', makeScratch());
  // A background hook may still be writing, and rmSync's own retries do not look for new files.
  return async function tearDown(tries = 50) {
    removeScratch();
    await rm(folder, { recursive: true, force: true }).catch(async (error) => {
      if (tries === 0) throw error;
      await sleep(200);
      await tearDown(tries - 1);
    });
  };
}
