import { dirname } from 'node:path';
import { callScript, contextFor } from '../../engine/actions/script.ts';
import type { Perform, Task } from '../../engine/actions/task.ts';
import { type PackedTask, unpack } from '../../engine/actions/transfer.ts';
import { MAX_TEXT } from '../../engine/limits.ts';
import type { ScriptAction } from '../../model/policy.ts';
import { scriptKey, scriptsFile } from '../../model/runtime.ts';
import { messageOf } from '../../model/values.ts';
import { endTree } from '../../support/programs.ts';
import type { Environment } from '../../support/state.ts';
import { stampOf } from '../installed.ts';
import type { Report } from './pool.ts';

type ModuleFunction = (module: object, exports: object, require: NodeJS.Require, file: string, folder: string) => void;

const GRACE_MS = 1000;

const requireFrom = (path: string): NodeJS.Require => process.getBuiltinModule('node:module').createRequire(path);
const nextTurn = (): Promise<unknown> => new Promise(setImmediate);

let loaded: { path: string; stamp: string; modules: Record<string, ModuleFunction> } | undefined;

/** Evaluates a script's module afresh, and gives its exports. */
function evaluate({ rule, host, folder, hookFolder }: Task): unknown {
  const path = `${folder}/${scriptsFile(host)}`;
  const stamp = stampOf(path);
  if (loaded?.path !== path || loaded.stamp !== stamp) {
    // A `require` from inside the repo would read its package.json, and throw while a merge conflict is in that.
    const requireFile = requireFrom(process.execPath);
    loaded = { path, stamp, modules: requireFile(path) };
    delete requireFile.cache[requireFile.resolve(path)];
  }
  const { file } = rule.action as ScriptAction;
  const define = loaded.modules[scriptKey(rule.hook, file)];
  if (!define) throw new Error(`${file} is not installed; run: hookc install`);
  const module = { exports: {} };
  const ownPath = `${hookFolder}/${file}`;
  define(module, module.exports, requireFrom(ownPath), ownPath, dirname(ownPath));
  return module.exports;
}

function takeOn(env: Environment, cwd: string): void {
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(env))
    if (value !== undefined && process.env[name] !== value) process.env[name] = value;
  process.chdir(cwd);
}

/** Runs a script in this process, which takes on the call's environment and working directory. */
export const runHere: Perform = async (given) => {
  // As in any program, what the script sets in `process.env` reaches the programs that it runs.
  const task = { ...given, call: { ...given.call, env: process.env } };
  takeOn(given.call.env, given.call.cwd);
  process.exit = (code): never => {
    throw new Error(`the script called process.exit(${code ?? ''}); return a decision instead`);
  };
  return new Promise((resolve, reject) => {
    process.removeAllListeners('uncaughtException').on('uncaughtException', reject);
    // Whoever watches this process goes first, since only that can end all that the script has started.
    callScript({ ...task, timeoutMs: task.timeoutMs + GRACE_MS }, () => evaluate(task), contextFor(task)).then(
      resolve,
      reject,
    );
  });
};

/** Differs once a script has left a timer, an open handle, a global or a loaded file behind. */
const leftovers = (): string =>
  [
    process
      .getActiveResourcesInfo()
      .filter((name) => !/^(?:Immediate|CloseReq|SimpleWriteWrap|SimpleShutdownWrap)$/.test(name)).length,
    Reflect.ownKeys(globalThis).filter((key) => key !== 'hookcWork').length,
    Object.keys(require.cache).length,
  ].join();

/** The life of a process in the script pool. */
export function serveScripts(): void {
  const [exit, send] = [process.exit.bind(process), (process.send as NonNullable<typeof process.send>).bind(process)];
  const sent = (message: Report | 'started'): Promise<unknown> => new Promise((resolve) => send(message, resolve));
  let printed = '';
  let isBusy = false;
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (text: unknown, ...rest: unknown[]): boolean => {
      printed = (printed + String(text)).slice(-MAX_TEXT);
      (rest.find((one) => typeof one === 'function') as (() => void) | undefined)?.();
      return true;
    };
  }
  process.on('disconnect', () => {
    // Nobody is left to end the script's programs.
    if (isBusy) endTree(process);
    exit(0);
  });
  process.on('message', async (packed: PackedTask) => {
    isBusy = true;
    await sent('started');
    const before = leftovers();
    const result = await runHere(unpack(packed)).then(
      (decisions) => ({ decisions }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    if (leftovers() !== before) await nextTurn().then(() => nextTurn());
    const spent = 'error' in result || leftovers() !== before;
    isBusy = false;
    // A working directory cannot be deleted on Windows, or unmounted.
    process.chdir(dirname(process.execPath));
    await sent({ result, printed, spent });
    printed = '';
    if (spent) exit(0);
  });
}
