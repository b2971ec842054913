import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { removeOlderThan } from '../support/state.ts';

/** A cache holds only the functions that have run, so the first runs each add theirs. Its last byte counts them. */
const LEARNING_RUNS = 8;

const KEEP_DAYS = 30;

const unsaved: { folder: string; name: string; content(): Buffer }[] = [];

function readCache(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

function writeCache(folder: string, name: string, content: Buffer): void {
  const draft = `${folder}/${name}.${process.pid}`;
  try {
    writeFileSync(draft, content);
    renameSync(draft, `${folder}/${name}`);
    removeOlderThan(folder, KEEP_DAYS);
  } finally {
    rmSync(draft, { force: true });
  }
}

/**
 * Loads one of hookc's own bundles, reusing V8's compiled code from earlier runs: compiling is most of a hook's own
 * time. A bundle's first line ends with a hash of the rest.
 */
export function loadCached(path: string, cacheFolder: string, require: NodeJS.Require): unknown {
  const source = readFileSync(path).toString();
  const hash = source.slice(source.lastIndexOf(' ', source.indexOf('\n')) + 1, source.indexOf('\n')).trim();
  const name = [hash, source.length, process.version, process.arch, process.execArgv.length].join('-');
  const cache = readCache(`${cacheFolder}/${name}`);
  const cachedData = cache?.subarray(0, -1);
  const script = new Script(`(function(module,require,__filename){${source}\n})`, { filename: path, cachedData });
  const runs = script.cachedDataRejected === false ? (cache?.at(-1) ?? 0) : 0;
  if (runs < LEARNING_RUNS) {
    const content = (): Buffer => Buffer.concat([script.createCachedData(), Buffer.of(runs + 1)]);
    unsaved.push({ folder: cacheFolder, name, content });
  }
  const module = { exports: {} };
  script.runInThisContext()(module, require, path);
  return module.exports;
}

/** Called last, so that the cache includes every function that the run compiled. */
export function saveCaches(makeFolder: (folder: string) => void): void {
  try {
    for (const { folder, name, content } of unsaved) {
      makeFolder(folder);
      writeCache(folder, name, content());
    }
  } catch {
    // Without a cache the next run is only slower.
  }
}
