// Builds lib/: the CLI, the runtime that hooks carry, and the SDK with its types.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import fastGlob from 'fast-glob';
import { inPackage } from '../compiler/package.ts';

process.chdir(inPackage());

const STAMP = 'lib/.sources';
const hash = createHash('sha256');
for (const path of fastGlob.sync(['compiler/**', 'scripts/build*', 'scripts/build/**', 'package*.json']).sort()) {
  hash.update(path).update(readFileSync(path));
}
const sources = hash.digest('hex');

if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sources) {
  rmSync('lib', { recursive: true, force: true });
  mkdirSync('lib/runtime', { recursive: true });
  await Promise.all([(await import('./build/cli.ts')).buildCli(), (await import('./build/runtime.ts')).buildRuntime()]);
  (await import('./build/hooks.ts')).parseBundledHooks();
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'scripts/build/tsconfig.json'], {
    stdio: 'inherit',
  });
  writeFileSync(STAMP, sources);
}
