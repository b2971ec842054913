import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';
import { makePrivateFolder, stateFolder } from './state.ts';

const unsaved: (() => void)[] = [];

/** A cache file ends with the source it was made from, so it can never stand in for other code. */
function readCache(file: string, source: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(file);
    return cache.subarray(-source.length).equals(source) ? cache.subarray(0, -source.length) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(folder: string, name: string, content: Buffer): void {
  const draft = `${makePrivateFolder(folder)}/${name}.${process.pid}`;
  try {
    writeFileSync(draft, content);
    renameSync(draft, `${folder}/${name}`);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** Loads a CommonJS bundle, reusing V8's compiled code from an earlier run: compiling is most of a hook's own time. */
export function loadCached(folder: string, file: string, require: NodeJS.Require): unknown {
  const source = readFileSync(`${folder}/${file}`);
  const cacheFolder = `${stateFolder()}/code-cache`;
  const name = `${file}-${source.length}-${process.version}-${process.arch}`;
  const cachedData = readCache(`${cacheFolder}/${name}`, source);
  const script = new Script(`(function(module,require){${source}\n})`, { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    unsaved.push(() => writeCache(cacheFolder, name, Buffer.concat([script.createCachedData(), source])));
  }
  const module = { exports: {} };
  script.runInThisContext()(module, require);
  return module.exports;
}

/** Called last, so that the cache includes every function that the run compiled. */
export function saveCaches(): void {
  try {
    for (const save of unsaved) save();
  } catch {
    // Without a cache the next run is only slower.
  }
}
