import { realpathSync } from 'node:fs';
import { defineScript, tell } from 'hookc';
import { beginning, noteStart, startOf } from './start.ts';
import { type Options, suitesIn } from './suites.ts';
import { survey } from './survey.ts';

export default defineScript<'session-start', Options>('session-start', async (event, context) => {
  const root = realpathSync(event.root);
  if (startOf(root, context).get()) return;
  beginning(context).setOnce(Date.now());
  // A session that goes on may have untested changes behind it.
  const isNew = ['startup', 'clear'].includes(event.source);
  const files = survey(root);
  if (suitesIn(root, files, context.options).length > 0)
    await noteStart(root, isNew ? 'untouched' : 'unknown', context, files);
  else if (isNew) return tell("Found no test command, so no tests will run. Set this hook's `command` option.");
});
