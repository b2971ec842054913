import type { Target } from '../../build/bundle/targets.ts';
import { filesOf, spread } from '../../engine/actions/placeholders.ts';
import { callScript, contextFor } from '../../engine/actions/script.ts';
import type { Perform, Task } from '../../engine/actions/task.ts';
import type { AnyDecision } from '../../model/decisions.ts';
import { labelOf } from '../../model/policy.ts';
import { valueAt } from '../../model/values.ts';
import { redact } from '../../sdk/secrets.ts';
import { relativeTo, resolvePath } from '../../support/portable-paths.ts';
import { hookStateFolder, sessionFolder } from '../../support/state.ts';
import { loadDry, type Refuse } from './dry-script.ts';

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
    // Whatever a script says after a refusal is not what it would have said.
    const decisions = await evaluate(task, target, action.file, refuse).catch((error: unknown) => {
      if (heldBack.has(label)) return [];
      throw error;
    });
    return heldBack.has(label) ? [] : decisions;
  };
