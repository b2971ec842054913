import type { Target } from '../../build/bundle/targets.ts';
import { filesOf, spread } from '../../engine/actions/placeholders.ts';
import { callScript, contextFor } from '../../engine/actions/script.ts';
import type { Answer, Services, Task } from '../../engine/actions/task.ts';
import { labelOf } from '../../engine/findings.ts';
import type { AnalyseShell } from '../../engine/shell/analysis.ts';
import { valueAt } from '../../model/values.ts';
import { redact } from '../../sdk/secrets.ts';
import { relativeTo, resolvePath } from '../../support/portable-paths.ts';
import { hookStateFolder, sessionFolder } from '../../support/state.ts';
import { loadDry, type Refuse } from './dry-script.ts';

/** What a rule's action would start. Placeholders that could hold a secret stay as they are written. */
export function deedOf({ rule, event, subjects }: Pick<Task, 'rule' | 'event' | 'subjects'>): string {
  const { action, options } = rule;
  if ('text' in action) return action.kind;
  if (action.kind === 'script') return 'run its script';
  const files = filesOf({ subjects }).map((path) => relativeTo(event.root, path) || path);
  const lookup = (name: string): unknown =>
    name.startsWith('options.') ? valueAt({ options }, name) : ({ files, path: files[0] }[name] ?? `{${name}}`);
  return `run ${redact(spread(action.argv, lookup).join(' '))}`;
}

/** Lets scripts decide, and holds back everything that would act. */
export class DryServices implements Services {
  readonly analyseShell: AnalyseShell;
  /** What each rule was kept from doing, by its label. */
  readonly heldBack = new Map<string, string>();
  private readonly targets: Target[];

  constructor(targets: Target[], analyseShell: AnalyseShell) {
    this.targets = targets;
    this.analyseShell = analyseShell;
  }

  readonly spendRound = (): boolean => true;

  async perform(task: Task): Promise<Answer[]> {
    const { action } = task.rule;
    const label = labelOf(task.rule);
    if (action.kind !== 'script') {
      this.heldBack.set(label, deedOf(task));
      return [];
    }
    // Whatever a script says after a refusal is not what it would have said.
    const answers = await this.evaluate(task, action.file).catch((error: unknown) => {
      if (this.heldBack.has(label)) return [];
      throw error;
    });
    return this.heldBack.has(label) ? [] : answers;
  }

  private evaluate(task: Task, file: string): Promise<Answer[]> {
    const { rule, event } = task;
    const { hook, files } = this.targets.find((target) => target.hook.name === rule.hook) as Target;
    const refuse: Refuse = (deed) => {
      if (!this.heldBack.has(labelOf(rule))) this.heldBack.set(labelOf(rule), deed);
      throw new Error(`hookc explain does not ${deed}`);
    };
    const hookFolder = resolvePath('/', hook.folder);
    const context = Object.defineProperties(contextFor({ ...task, hookFolder }, this.analyseShell), {
      state: { value: hookStateFolder(event.root, rule.hook) },
      sessionState: { value: sessionFolder(event, rule.hook) },
      run: { value: async (argv: string[]) => refuse(`run ${redact(argv.join(' '))}`) },
    });
    const code = String(files.find(({ path }) => path === file)?.content);
    return callScript(task, () => loadDry(code, `${hookFolder}/${file}`, refuse), context);
  }
}
