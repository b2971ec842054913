import { defineScript, deny, describeFailure } from 'hookc';
import { type Options, testCommand } from './command.ts';
import { fingerprint } from './fingerprint.ts';
import { lastPass, sessionStart } from './marks.ts';

export default defineScript<'stop', Options>('stop', async (event, { options, state, run }) => {
  const command = testCommand(event.root, options);
  if (!command) return;
  const passed = lastPass(state);
  const marks = [passed, sessionStart(state, event.sessionId)];
  const current = fingerprint(event.root, command);
  if (marks.some((mark) => mark.isAt(current))) return;

  // Cleared first, so that a failure, a crash and a timeout all lead to another run.
  for (const mark of marks) mark.set(undefined);
  // CI keeps test runners out of watch mode.
  const result = await run(command, { env: { CI: 'true' } });
  if (result.code !== 0)
    return deny(`The tests must pass before you stop. ${describeFailure(command.join(' '), result)}`);
  // Taken afresh, since tests write reports and caches.
  passed.set(fingerprint(event.root, command));
});
