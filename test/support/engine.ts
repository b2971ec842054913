import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { callFor } from '../../compiler/engine/call.ts';
import { handle } from '../../compiler/engine/engine.ts';
import { openInstalled } from '../../compiler/entries/installed.ts';
import { ScriptPool } from '../../compiler/entries/scripts/pool.ts';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { readReply } from './repo.ts';

const pool = new ScriptPool(resolve('lib/runtime/runtime.cjs'));

/** Puts a payload through the engine in this process, with the policy and scripts that are installed in the repo. */
export async function handleIn(repo, host, hostEvent, payload, { env = {}, signal } = {}) {
  const { folder: hostFolder } = HOSTS.find(({ name }) => name === host);
  // A host without a shared config gets a folder for each hook that is copied from dist/.
  const folder = ['hookc', 'h/hookc'].map((name) => repo.path(`${hostFolder}/hooks/${name}`)).find(existsSync);
  const engine = openInstalled(HOSTS, host, folder, pool.run);
  const handled = await handle(engine, payload, { ...callFor(hostEvent, repo.root, { ...repo.env, ...env }), signal });
  return { ...handled, ...readReply({ stdout: handled.reply }) };
}
