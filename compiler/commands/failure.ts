import { Refusal } from '../model/diagnostic.ts';
import { diskRefusal } from '../support/disk.ts';
import { inert, paint, printDiagnostics, printJson } from '../support/terminal.ts';

/** Prints why a command stopped, and gives its exit code. Only a bug in hookc gets a stack trace. */
export function reportFailure(cause: unknown): number {
  const error = diskRefusal(`use ${(cause as NodeJS.ErrnoException).path ?? 'a file'}`, cause);
  if (!(error instanceof Refusal)) throw error;
  if (process.argv.includes('--json')) printJson({ ok: false, error: error.message, diagnostics: error.diagnostics });
  else {
    printDiagnostics(error.diagnostics);
    console.error(`${paint('red', 'hookc:')} ${error.message.split('\n').map(inert).join('\n')}`);
  }
  return 1;
}
