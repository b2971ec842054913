import { appendFileSync } from 'node:fs';
import { defineScript, tell } from 'hookc';
import { logFile } from './file.ts';

export default defineScript('session-start', (_, context) => {
  try {
    appendFileSync(logFile(context), '', { mode: 0o600 });
    return undefined;
  } catch (error) {
    const cause = (error as Error).message;
    return tell(`Nothing will be logged (${cause}). Make that writable, or set XDG_STATE_HOME to a folder that is.`);
  }
});
