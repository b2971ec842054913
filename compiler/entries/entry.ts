// The file that launchers start: node run.cjs <host> <event>
import type { Module } from 'node:module';
import { dirname } from 'node:path';
import type { Runtime } from '../engine/actions/performer.ts';
import { resolvePath } from '../support/portable-paths.ts';
import { makePrivateFolder, stateFolder } from '../support/state.ts';
import { loadCached, saveCaches } from './code-cache.ts';

interface HostBundle {
  start(runtime: Runtime, args: string[]): Promise<void>;
}

// Unlike __dirname, this keeps symlinks, so the repo's root is found above a linked folder too.
const [, entry = '', host = '', ...args] = process.argv;
const folder = resolvePath('/', dirname(entry));
const exit = process.exit.bind(process);
const loaded = new Map<string, unknown>();

function load(file: string): unknown {
  if (!loaded.has(file)) loaded.set(file, loadCached(`${folder}/${file}`, `${stateFolder()}/code-cache`, require));
  return loaded.get(file);
}

/** This file's own `require` first reads the repo's package.json, and throws while a merge conflict is in it. */
const requireScript = (path: string): unknown =>
  (module.constructor as typeof Module).createRequire(process.execPath)(path);

// Any end but the one below has left the host without an answer, and the launcher must say so.
process.exitCode = 1;
(load(`${host}.cjs`) as HostBundle).start({ folder, host, load, require: requireScript }, args).then(
  () => {
    saveCaches(makePrivateFolder);
    exit(0);
  },
  (error: unknown) => {
    console.error(error);
    exit(1);
  },
);
