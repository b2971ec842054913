import { isNativeEvent } from '../../model/policy.ts';
import { asList, isObject } from '../../model/values.ts';
import type { ScriptContext } from '../../sdk/script.ts';
import { homeFolder, makeSessionFolder } from '../../support/state.ts';
import type { AnalyseShell } from '../shell/analysis.ts';
import { Timeout, withinTime } from '../watchdog.ts';
import { filesOf, stateOf } from './placeholders.ts';
import type { Answer, Task } from './task.ts';

type LoadedScript = ((event: unknown, context: ScriptContext) => unknown) & { events?: string[] };

const TEXT_KINDS: unknown[] = ['deny', 'ask', 'warn', 'context', 'tell', 'replace-output'];

export function contextFor(task: Task, analyseShell: AnalyseShell): ScriptContext {
  const { cwd, root } = task.event;
  const files = filesOf(task);
  return {
    options: task.rule.options ?? {},
    subjects: task.subjects.filter(({ command, file }) => command || file),
    path: files[0],
    files,
    hook: task.hookFolder,
    get state() {
      return stateOf(task);
    },
    get sessionState() {
      return makeSessionFolder(task.event, task.rule.hook);
    },
    deadline: Date.now() + task.timeoutMs,
    outcome: task.outcome,
    analyseShell(command, dialect = 'bash') {
      const { commands, refusal } = analyseShell(command, dialect, { cwd, root, home: homeFolder() });
      if (refusal) throw new Error(refusal);
      return commands;
    },
    run: async (argv, options) =>
      (await import('./children.ts')).runProgram(argv, { cwd: root, ...options }, options?.timeoutMs ?? task.timeoutMs),
  };
}

function toAnswer(value: unknown, event: string): Answer {
  if (isObject(value)) {
    if (value.kind === undefined && isNativeEvent(event))
      return { kind: 'reply', reply: JSON.parse(JSON.stringify(value)) };
    if (TEXT_KINDS.includes(value.kind)) return { kind: value.kind, text: String(value.text ?? '') } as Answer;
    if (value.kind === 'approve') return { kind: 'approve' };
    if (value.kind === 'rewrite' && isObject(value.change)) return JSON.parse(JSON.stringify(value));
  }
  throw new Error(
    'the script returned something that is not a decision; use deny(), context() and the like from "hookc"',
  );
}

/** Scripts share one event, so one of them must not be able to change what the next one judges. */
function deepFreeze(value: unknown): void {
  const pending = [value];
  for (const next of pending) {
    if (typeof next !== 'object' || next === null || Object.isFrozen(next)) continue;
    for (const inner of Object.values(Object.freeze(next))) pending.push(inner);
  }
}

/** Runs a script in this process. `load` returns its module. */
export async function callScript(task: Task, load: () => unknown, context: ScriptContext): Promise<Answer[]> {
  const { event, timeoutMs } = task;
  deepFreeze([event, task.subjects]);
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
  return asList(returned).flatMap((value) => (value ? toAnswer(value, event.name) : []));
}
