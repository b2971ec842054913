import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import { isObject, type JsonObject } from '../../model/values.ts';

/** Notes what a script was about to do, and throws. */
export type Refuse = (attempt: string) => never;

const ACTING_MODULES = /^(?:child_process|cluster|worker_threads|net|tls|dgram|dns.*|https?|http2|sqlite)$/;
const READS =
  /^(?:access|exists|[lf]?stat|statfs|read.*|realpath|opendir|close|glob|createReadStream|Dirent|Stats)(?:Sync)?$/;

const requireBuiltIn = createRequire(import.meta.url);

const opensToRead = (name: string, [, flags = 'r']: unknown[]): boolean => name.startsWith('open') && flags === 'r';

/** The module, with every function refused but those that only read files. */
function disarmed(id: string, module: JsonObject, refuse: Refuse): JsonObject {
  const isFiles = id.startsWith('fs');
  const entries = Object.entries(module).map(([name, value]) => {
    if (name === 'promises' && isObject(value)) return [name, disarmed(id, value, refuse)];
    if (typeof value !== 'function' || (isFiles && READS.test(name))) return [name, value];
    const guard = (args: unknown[]): unknown =>
      isFiles && opensToRead(name, args) ? value(...args) : refuse(`call ${id}.${name}`);
    return [name, new Proxy(value, { apply: (_, __, args) => guard(args), construct: () => refuse(`use ${id}`) })];
  });
  return Object.fromEntries(entries);
}

/**
 * Loads a bundled script so that it can read files but not write them, start programs or use the network.
 * This keeps an honest script from acting. It is no sandbox for a hostile one.
 */
export function loadDry(code: string, path: string, refuse: Refuse): unknown {
  const quietProcess = Object.create(process, {
    stdout: { value: process.stderr },
    exit: {
      value: () => {
        throw new Error('the script called process.exit(); return a decision instead');
      },
    },
    kill: { value: () => refuse('end a process') },
  });
  const require = (specifier: string): unknown => {
    const id = specifier.replace(/^node:/, '');
    if (id === 'process') return quietProcess;
    const module = requireBuiltIn(specifier);
    return id.startsWith('fs') || ACTING_MODULES.test(id) ? disarmed(id, module, refuse) : module;
  };
  const module = { exports: {} };
  const scope = {
    module,
    exports: module.exports,
    require,
    __filename: path,
    __dirname: dirname(path),
    process: quietProcess,
    console: new Console(process.stderr),
    fetch: () => refuse('use the network'),
  };
  compileFunction(code.replace(/^#!.*/, ''), Object.keys(scope), { filename: path })(...Object.values(scope));
  return module.exports;
}
