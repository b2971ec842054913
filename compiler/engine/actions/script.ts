import type { AnyDecision } from '../../model/decisions.ts';
import { isNativeEvent } from '../../model/policy.ts';
import { asList, isObject } from '../../model/values.ts';
import type { ScriptContext } from '../../sdk/script.ts';
import { Timeout } from '../../support/programs.ts';
import { makeSessionFolder } from '../../support/state.ts';
import { analyseShell } from '../shell/index.ts';
import { withinTime } from '../watchdog.ts';
import { runFor } from './command.ts';
import { filesOf, stateOf } from './placeholders.ts';
import type { Task } from './task.ts';

type LoadedScript = ((event: unknown, context: ScriptContext) => unknown) & { events?: string[] };

const TEXT_KINDS: unknown[] = ['deny', 'ask', 'warn', 'context', 'tell', 'replace-output'];

export function contextFor(task: Task): ScriptContext {
  const { event, rule, call } = task;
  const files = filesOf(task);
  return {
    options: rule.options ?? {},
    subjects: task.subjects.filter(({ command, file }) => command || file),
    path: files[0],
    files,
    hook: task.hookFolder,
    get state() {
      return stateOf(task);
    },
    get sessionState() {
      return makeSessionFolder(event, rule.hook, call.stateFolder);
    },
    deadline: Date.now() + task.timeoutMs,
    outcome: task.outcome,
    analyseShell(command, dialect = 'bash') {
      const { commands, refusal } = analyseShell(command, dialect, {
        cwd: event.cwd,
        root: event.root,
        home: call.home,
      });
      if (refusal) throw new Error(refusal);
      return commands;
    },
    run: (argv, options) => runFor(task, argv, { ...options, inOwnGroup: false }),
  };
}

function toDecision(value: unknown, event: string): AnyDecision {
  if (isObject(value)) {
    if (value.kind === undefined && isNativeEvent(event))
      return { kind: 'reply', reply: JSON.parse(JSON.stringify(value)) };
    if (TEXT_KINDS.includes(value.kind)) return { kind: value.kind, text: String(value.text ?? '') } as AnyDecision;
    if (value.kind === 'approve') return { kind: 'approve' };
    if (value.kind === 'rewrite' && isObject(value.change)) return JSON.parse(JSON.stringify(value));
  }
  throw new Error(
    'the script returned something that is not a decision; use deny(), context() and the like from "hookc"',
  );
}

/** Runs a script in this process. `load` evaluates its module and gives the exports. */
export async function callScript(task: Task, load: () => unknown, context: ScriptContext): Promise<AnyDecision[]> {
  const { event, timeoutMs } = task;
  let returned = withinTime(timeoutMs, () => {
    const module = load();
    const script = (isObject(module) ? module.default : module) as LoadedScript;
    if (typeof script !== 'function') throw new Error('the script has no default export that is a function');
    if (script.events && !script.events.includes(event.name)) {
      throw new Error(`the script is defined for ${script.events.join(', ')}, not ${event.name}`);
    }
    return script(event, context);
  });
  if (returned instanceof Promise) {
    let timer: NodeJS.Timeout | undefined;
    const expiry = new Promise((_, reject) => {
      timer = setTimeout(reject, timeoutMs, new Timeout(timeoutMs));
    });
    returned = await Promise.race([returned, expiry]).finally(() => clearTimeout(timer));
  }
  return asList(returned).flatMap((value) => (value ? toDecision(value, event.name) : []));
}
