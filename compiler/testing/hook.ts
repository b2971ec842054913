import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Hook, isHookFolder, loadHook } from '../build/load/hook.ts';
import { validateHook } from '../build/schema/validators.ts';
import { decisionOf } from '../hosts/kit/reaction.ts';
import { errorsAmong, Refusal } from '../model/diagnostic.ts';
import type { TestSpec } from '../model/test-spec.ts';
import { inScratch } from '../support/scratch.ts';
import { formatDiagnostic } from '../support/terminal.ts';
import { buildForTests } from './builds.ts';
import { casesOf } from './cases.ts';
import { errorOf, textOf } from './expectation.ts';
import { fire, rulesIn } from './fire.ts';
import { formatFailures } from './print.ts';
import type { HookReport } from './report.ts';
import { runTests } from './run.ts';

/** A test case without its expectations. */
export type HookInput = Omit<TestSpec, 'expect' | 'name' | 'rule' | 'text'>;

/** What one host would do with a hook's reply. */
export interface HostAnswer {
  /** `error` when a rule failed or the host would discard the reply. */
  decision: TestSpec['expect'];
  /** All the text that the agent and the user get, or the error. */
  text: string;
  /** The ids of the rules that applied. */
  rules: string[];
  payload: Record<string, unknown>;
  stdout: string;
  stderr: string;
}

/** A mistyped key would otherwise make a case test something else. */
function checkCases(tests: TestSpec[]): void {
  if (validateHook({ name: 'cases', description: 'cases', tests })) return;
  const problems = (validateHook.errors ?? [])
    .filter(({ keyword }) => keyword !== 'if')
    .map(({ instancePath, message, params }) => `${instancePath} ${message} ${Object.values(params).join(' ')}`);
  throw new Error(`a test case is malformed: ${problems.join('; ')}`);
}

function hookAt(folder: string | URL, tests?: TestSpec[]): Hook {
  const path = resolve(typeof folder === 'string' ? folder : fileURLToPath(folder));
  if (!isHookFolder(path)) throw new Error(`${path} has no hook.yaml`);
  const hook = loadHook(path);
  if (tests) checkCases(tests);
  return tests ? { ...hook, spec: { ...hook.spec, tests } } : hook;
}

/** A test runner shows only an error's message. */
function withDiagnostics(error: unknown): never {
  if (!(error instanceof Refusal)) throw error;
  const errors = errorsAmong(error.diagnostics);
  throw new Error([error.message, ...errors.map(formatDiagnostic)].join('\n'));
}

/** Does what `hookc test` does for the hook in `folder`, with `cases` in place of its own. Rejects when one fails. */
export async function testHook(folder: string | URL, cases?: TestSpec[]): Promise<HookReport> {
  const [report] = (await runTests([hookAt(folder, cases)]).catch(withDiagnostics)) as [HookReport];
  // The given cases are not in hook.yaml.
  if (cases) report.results = report.results.map(({ file: _, line: __, ...result }) => result);
  if (!report.ok) throw new Error(formatFailures(report).join('\n'));
  return report;
}

/** Plays one event to the compiled hook in `folder`. The answers are by host, for each host that fires such an event. */
export async function fireHook(folder: string | URL, input: HookInput): Promise<Record<string, HostAnswer>> {
  const hook = hookAt(folder, [{ ...input, expect: 'pass' }]);
  const builds = await buildForTests([hook]).catch(withDiagnostics);
  return inScratch(async (scratch) => {
    const answers: Record<string, HostAnswer> = {};
    for (const one of casesOf(hook, builds).filter(({ label }) => label.kind === 'test')) {
      const fired = await fire(scratch, one, 'launcher');
      if ('skipped' in fired) continue;
      const { reaction, payload, stdout, stderr } = fired;
      const error = errorOf(fired);
      answers[one.label.host] = {
        decision: error ? 'error' : decisionOf(reaction),
        text: error ?? textOf(reaction),
        rules: rulesIn(fired),
        payload,
        stdout,
        stderr,
      };
    }
    return answers;
  });
}
