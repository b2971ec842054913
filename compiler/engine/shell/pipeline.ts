import type { ShellCommand } from '../../model/subjects.ts';
import type { Scope } from './scope.ts';

/** Feeds each stage the output of the one before, and links the stages' commands to their neighbours. */
export function runPipeline<Stage>(
  stages: readonly Stage[],
  stdin: string,
  scope: Scope,
  run: (stage: Stage, stdin: string, scope: Scope) => string,
): string {
  let text = stdin;
  let previous: ShellCommand[] = [];
  for (const stage of stages) {
    const current: ShellCommand[] = [];
    const inner = scope.fork();
    inner.stage = current;
    text = run(stage, text, inner);
    for (const command of previous) if (command.pipedTo.length === 0) command.pipedTo = current;
    for (const command of current) {
      if (command.pipedFrom.length === 0) command.pipedFrom = previous;
      scope.stage?.push(command);
    }
    previous = current;
  }
  return text;
}
