import { dirname } from 'node:path';
import { callFor } from '../engine/call.ts';
import { portableEventOf } from '../model/codec.ts';
import { TOOL_EVENTS } from '../model/event.ts';
import { EXIT } from '../model/runtime.ts';
import { messageOf } from '../model/values.ts';
import { resolvePath } from '../support/paths.ts';
import { answer, type OpenFolder, withLastGood } from './answer.ts';
import { runBackground, startDetached } from './background.ts';
import { openInstalled, type RuntimeHost } from './installed.ts';
import { claimStart } from './resident/folder.ts';
import { ScriptPool } from './scripts/pool.ts';
import { readPayload, writeFully } from './stdio.ts';

/**
 * Answers one call and exits. The arguments are the host, its event, and from run.sh the host's process id, its shell,
 * and `head` if the payload's first bytes come on descriptor 3.
 */
export async function answerOnce(hosts: RuntimeHost[], file: string, args: string[]): Promise<never> {
  const [host = '', hostEvent = '', parent, shell = '', head] = args;
  // Unlike __dirname, this keeps symlinks, so the repo's root is found above a linked folder too.
  const folder = resolvePath('/', dirname(file));
  const cancel = new AbortController();
  process.on('exit', () => cancel.abort());
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => process.exit(EXIT.answered));
  let opened: OpenFolder;
  try {
    opened = withLastGood(openInstalled(hosts, host, folder, new ScriptPool(file).run));
  } catch (error) {
    writeFully(2, `hookc: ${folder}: ${messageOf(error)}\n`);
    process.exit(EXIT.broken);
  }
  const call = { ...callFor(hostEvent, process.cwd(), process.env), signal: cancel.signal };
  const { stdout, stderr, exit, background } = await answer(opened, await readPayload(head === 'head'), call, shell);
  // From here on a failure must not reach the launcher, which would add a second reply.
  try {
    writeFully(1, stdout);
    writeFully(2, stderr);
    const { codec, perform } = opened.engine;
    for (const task of background)
      await (call.env.HOOKC_BACKGROUND === 'wait' ? runBackground(task, perform) : startDetached(file, task));
    const isToolEvent = TOOL_EVENTS.includes(portableEventOf(codec, hostEvent) ?? '');
    if (parent && isToolEvent && exit === EXIT.answered && claimStart(parent, call)) process.exit(EXIT.wantsResident);
  } catch {
    // The reply is out.
  }
  process.exit(exit);
}
