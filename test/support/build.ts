import { execFileSync } from 'node:child_process';
import { renameSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { AS_SCRIPT } from '../../scripts/build/common.ts';
import { WORKER_FILE } from './worker.ts';

/** Tests use the built CLI and runtime, as users do. */
export default async function setup() {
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
}
