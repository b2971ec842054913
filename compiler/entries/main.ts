import { dirname } from 'node:path';
import { ROLES } from '../model/runtime.ts';
import { resolvePath } from '../support/paths.ts';
import { runDetached } from './background.ts';
import { createHandler } from './in-process.ts';
import type { RuntimeHost } from './installed.ts';
import { answerOnce } from './one-shot.ts';
import { startResident } from './resident/folder.ts';
import { serve } from './resident/server.ts';
import { serveScripts } from './scripts/process.ts';

async function main(hosts: RuntimeHost[]): Promise<void> {
  // run.sh keeps NODE_OPTIONS from hookc's own processes. The programs that a rule runs get it back.
  const { HOOKC_NODE_OPTIONS: nodeOptions } = process.env;
  delete process.env.HOOKC_NODE_OPTIONS;
  if (nodeOptions) process.env.NODE_OPTIONS = nodeOptions;
  else if (!process.env.NODE_OPTIONS) delete process.env.NODE_OPTIONS;

  const [, file = '', role, ...args] = process.argv;
  if (role === ROLES.scripts) serveScripts();
  else if (role === ROLES.background) await runDetached(hosts);
  else if (role === ROLES.resident) await serve(hosts, file, args);
  else if (role === ROLES.startResident) startResident(resolvePath('/', dirname(file)), args[0] ?? '', process.env);
  else await answerOnce(hosts, file, process.argv.slice(2));
}

/** runtime.cjs is a program, and a module for the hosts that load it. */
export function start(hosts: RuntimeHost[], runtime: NodeJS.Module): void {
  if (require.main === runtime) void main(hosts);
  runtime.exports.createHandler = (host: string, folder: string) =>
    createHandler(hosts, runtime.filename, host, folder);
}
