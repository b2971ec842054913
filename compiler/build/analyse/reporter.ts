import type { Diagnostic, Problem } from '../../model/diagnostic.ts';
import type { JsonPath } from '../../model/values.ts';
import type { Hook } from '../load/hook.ts';

/** Reports problems at one place in a hook.yaml. */
export class Reporter {
  readonly hook: Hook;
  readonly diagnostics: Diagnostic[];
  private readonly path: JsonPath;

  constructor(hook: Hook, diagnostics: Diagnostic[], path: JsonPath = []) {
    this.hook = hook;
    this.diagnostics = diagnostics;
    this.path = path;
  }

  at(...steps: JsonPath): Reporter {
    return new Reporter(this.hook, this.diagnostics, [...this.path, ...steps]);
  }

  report(problem: Problem): void {
    this.diagnostics.push(this.hook.file.at(this.path, problem));
  }

  error(code: string, message: string, fix: string): void {
    this.report({ code, message, fix });
  }

  warn(code: string, message: string, fix: string): void {
    this.report({ severity: 'warning', code, message, fix });
  }
}
