import { existsSync, realpathSync } from 'node:fs';
import { basename } from 'node:path';
import {
  checkoutsOf,
  defineScript,
  type EventOf,
  type Result,
  redact,
  type ScriptContext,
  type Tool,
  withoutContents,
} from 'hookc';
import { callWebhook, type Notice, showOnDesktop } from './channels.ts';
import { hasDesktop, type Options, webhookUrl } from './reach.ts';

const EVENTS = [
  'stop',
  'permission-request',
  'claude:StopFailure',
  'claude:Notification',
  'copilot:notification',
] as const;
type Name = (typeof EVENTS)[number];
type Context = ScriptContext<Options>;

const WORDS = {
  finished: 'has finished',
  paused: 'has paused, with background or scheduled work left',
  'needs-attention': 'has stopped and needs attention',
  failed: 'stopped on an error',
  'needs-user': 'needs you',
};
/** The decisions that put a notice before the user. */
const NOTICES = ['warn', 'tell', 'error'];
const MAX_DETAIL = 200;

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

function describeCall(tool: Tool, { analyseShell }: Context): string {
  if (tool.kind !== 'shell') return tool.name;
  try {
    return withoutContents(tool.command, tool, analyseShell(tool.command, tool.shell));
  } catch {
    // A command past the analyser's limits may write anything.
    return tool.name;
  }
}

function statusOfStop({ planMode, waitingFor }: EventOf<'stop'>, { decisions }: Result): Notice['status'] {
  if (decisions.some(({ decision }) => NOTICES.includes(decision))) return 'needs-attention';
  // Only the user can turn a plan into work.
  if (planMode) return 'needs-user';
  // A dev server or a recurring schedule never ends, so waiting for the finish would mean no notification at all.
  return waitingFor === 'nothing' ? 'finished' : 'paused';
}

function namesOf(root: string): Pick<Notice, 'repo' | 'worktree'> {
  const own = existsSync(root) ? realpathSync(root) : undefined;
  const main = own && checkoutsOf(own)[0];
  const name = oneLine(basename(root));
  return main && main !== own ? { repo: oneLine(basename(main)), worktree: name } : { repo: name };
}

function statusAndDetail(event: EventOf<Name>, outcome: Result, context: Context): [Notice['status'], string] {
  switch (event.name) {
    case 'stop':
      return [statusOfStop(event, outcome), event.message];
    case 'claude:StopFailure':
      return ['failed', event.raw.error];
    case 'permission-request':
      return ['needs-user', describeCall(event.tool, context)];
    default:
      return ['needs-user', event.raw.message];
  }
}

function noticeFor(event: EventOf<Name>, outcome: Result, context: Context): Notice {
  const [status, detail] = statusAndDetail(event, outcome, context);
  const shown =
    context.options.details && detail ? oneLine(redact(detail.slice(0, 20 * MAX_DETAIL))).slice(0, MAX_DETAIL) : '';
  const message = `${event.host} ${WORDS[status]}${shown && `: ${shown}`}`;
  return { status, host: event.host, ...namesOf(event.root), message };
}

export default defineScript<Name, Options>([...EVENTS], async (event, context) => {
  // Another hook has sent the agent back to work, or has answered for the user.
  if (context.outcome?.verdict !== 'pass') return;
  const { channels, urlVariable } = context.options;
  const notice = noticeFor(event, context.outcome, context);
  const url = webhookUrl(context.options);
  const [desktop, webhook] = await Promise.allSettled([
    channels.includes('desktop') && showOnDesktop(notice, context),
    url && callWebhook(notice, url, urlVariable),
  ]);
  if (webhook.status === 'rejected') throw webhook.reason;
  // Having no desktop is not a fault. The `reachable` rule tells the user.
  if (desktop.status === 'rejected' && !url && hasDesktop()) throw desktop.reason;
});
