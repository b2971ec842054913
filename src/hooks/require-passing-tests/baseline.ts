import { defineScript, tell } from 'hookc';
import { type Options, testCommand } from './command.ts';
import { fingerprint } from './fingerprint.ts';
import { forgetOldSessions, sessionStart } from './marks.ts';

export default defineScript<'session-start', Options>('session-start', (event, context) => {
  const start = sessionStart(context, event.sessionId);
  // A session that goes on may have untested changes behind it.
  if (start.get() !== undefined || !['startup', 'clear'].includes(event.source)) return;
  const command = testCommand(event.root, context.options);
  if (!command) return tell("Found no test command, so no tests will run. Set this hook's `command` option.");
  forgetOldSessions(context);
  start.set(fingerprint(event.root, command));
});
