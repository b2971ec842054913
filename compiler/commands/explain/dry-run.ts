import { Console } from 'node:console';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { Target } from '../../build/bundle/targets.ts';
import { filesOf, spread } from '../../engine/actions/placeholders.ts';
import { callScript, contextFor } from '../../engine/actions/script.ts';
import type { Perform, Task } from '../../engine/actions/task.ts';
import type { AnyDecision } from '../../model/decisions.ts';
import { labelOf } from '../../model/policy.ts';
import { isObject, type JsonObject, valueAt } from '../../model/values.ts';
import { redact } from '../../sdk/secrets.ts';
import { relativeTo, resolvePath } from '../../support/paths.ts';
import { hookStateFolder, sessionFolder } from '../../support/state.ts';

/** Notes what a script was about to do, and throws. */
type Refuse = (attempt: string) => never;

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
function loadDry(code: string, path: string, refuse: Refuse): unknown {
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

/** What a rule's action would start. Placeholders that could hold a secret stay as they are written. */
export function describeAction({ rule, event, subjects }: Pick<Task, 'rule' | 'event' | 'subjects'>): string {
  const { action, options } = rule;
  if ('text' in action) return action.kind;
  if (action.kind === 'script') return 'run its script';
  const files = filesOf({ subjects }).map((path) => relativeTo(event.root, path) || path);
  const lookup = (name: string): unknown =>
    name.startsWith('options.') ? valueAt({ options }, name) : ({ files, path: files[0] }[name] ?? `{${name}}`);
  return `run ${redact(spread(action.argv, lookup).join(' '))}`;
}

function evaluate(task: Task, { hook, scripts }: Target, file: string, refuse: Refuse): Promise<AnyDecision[]> {
  const { rule, event, call } = task;
  const hookFolder = resolvePath('/', hook.folder);
  const context = Object.defineProperties(contextFor({ ...task, hookFolder }), {
    state: { value: hookStateFolder(event.root, rule.hook, call.stateFolder) },
    sessionState: { value: sessionFolder(event, rule.hook, call.stateFolder) },
    run: { value: async (argv: string[]) => refuse(`run ${redact(argv.join(' '))}`) },
  });
  const load = (): unknown => loadDry(scripts.get(file)?.code ?? '', `${hookFolder}/${file}`, refuse);
  // A script's own process would get a copy of the event too.
  return callScript({ ...task, event: structuredClone(event) }, load, context);
}

/** Lets the bundled scripts among `targets` decide, and notes in `heldBack`, by rule, everything that would act. */
export const dryRun =
  (targets: Target[], heldBack: Map<string, string>): Perform =>
  async (task) => {
    const { action, hook } = task.rule;
    const label = labelOf(task.rule);
    const target = targets.find((one) => one.hook.name === hook);
    if (action.kind !== 'script' || !target?.scripts.has(action.file)) {
      heldBack.set(label, describeAction(task));
      return [];
    }
    const refuse: Refuse = (attempt) => {
      if (!heldBack.has(label)) heldBack.set(label, attempt);
      throw new Error(`hookc explain does not ${attempt}`);
    };
    // After a refused action, the script's decision may differ from the real one, so it is dropped.
    const decisions = await evaluate(task, target, action.file, refuse).catch((error: unknown) => {
      if (heldBack.has(label)) return [];
      throw error;
    });
    return heldBack.has(label) ? [] : decisions;
  };
