import { type CommandResult, defineScript, deny, describeFailure, tell } from 'hookc';
import { type Options, testCommand } from './command.ts';
import { fingerprint } from './fingerprint.ts';
import { failuresInTurn, lastGivingUp, lastPass, sessionStart } from './marks.ts';

const NO_TESTS_COLLECTED = 5;
const COMMAND_NOT_FOUND = 127;
/** How make, pnpm, Yarn, Python and cmd.exe end when they hide that exit code behind their own. */
const RUNNER_MISSING =
  /(?:\] Error 127|node_modules missing.*|find the node_modules state file.*|No module named pytest|operable program or batch file\.)$/;

/** Why a failure says nothing about the agent's work, if so. */
function reasonNothingRan(command: string[], { code, output }: CommandResult): string | undefined {
  const end = output.trimEnd().slice(-500);
  if (code === NO_TESTS_COLLECTED && /pytest|no tests ran/i.test(`${command.join(' ')} ${end}`))
    return 'none were found';
  if (code === COMMAND_NOT_FOUND || RUNNER_MISSING.test(end)) return 'a program that they need is not installed';
  return undefined;
}

export default defineScript<'stop', Options>('stop', async (event, context) => {
  const command = testCommand(event.root, context.options);
  if (!command) return;
  const failures = failuresInTurn(context, event.sessionId);
  if (!event.continued) failures.set('0');
  const passed = lastPass(context);
  const gaveUp = lastGivingUp(context);
  const excuses = [passed, sessionStart(context, event.sessionId)];
  const current = fingerprint(event.root, command);
  if (excuses.some((mark) => mark.isAt(current))) return;
  if (gaveUp.isAt(current)) return tell('The tests failed when they last ran. They are skipped until a file changes.');

  // Cleared first, so that a failure, a crash and a timeout all lead to another run.
  for (const mark of [...excuses, gaveUp]) mark.set(undefined);
  // CI keeps test runners out of watch mode.
  const result = await context.run(command, { env: { CI: 'true' } });
  // Fingerprints are taken afresh, since tests write reports and caches.
  if (result.code === 0) return passed.set(fingerprint(event.root, command));
  const failure = describeFailure(command.join(' '), result);
  const reason = reasonNothingRan(command, result);
  if (reason) return tell(`The tests did not run, because ${reason}. ${failure}`);
  const count = Number(failures.get() ?? 0) + 1;
  failures.set(String(count));
  // Past the rule's rounds, this denial becomes a notice and the agent stops.
  if (count > context.options.rounds) gaveUp.set(fingerprint(event.root, command));
  return deny(`The tests must pass before you stop. ${failure}`);
});
