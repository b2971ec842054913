import { basename } from 'node:path';
import { defineScript, type EventOf, redact } from 'hookc';
import { callWebhook, type Notice, showOnDesktop } from './channels.ts';

interface Options {
  channels: string[];
  urlVariable: string;
  details: boolean;
}

const EVENTS = [
  'stop',
  'permission-request',
  'claude:StopFailure',
  'claude:Notification',
  'copilot:notification',
] as const;
type Name = (typeof EVENTS)[number];

const WORDS = { finished: 'has finished', failed: 'stopped on an error', 'needs-user': 'needs you' };
const MAX_DETAIL = 200;

const oneLine = (text: string): string => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

function statusAndDetail(event: EventOf<Name>): [Notice['status'], string] {
  switch (event.name) {
    case 'stop':
      return ['finished', event.message];
    case 'claude:StopFailure':
      return ['failed', event.raw.error];
    case 'permission-request':
      return ['needs-user', event.tool.kind === 'shell' ? event.tool.command : event.tool.name];
    default:
      return ['needs-user', event.raw.message];
  }
}

function noticeFor(event: EventOf<Name>, { details }: Options): Notice {
  const [status, detail] = statusAndDetail(event);
  const shown = details && detail ? oneLine(redact(detail.slice(0, 20 * MAX_DETAIL))).slice(0, MAX_DETAIL) : '';
  const message = `${event.host} ${WORDS[status]}${shown && `: ${shown}`}`;
  return { status, host: event.host, repo: oneLine(basename(event.root)), message };
}

export default defineScript<Name, Options>([...EVENTS], async (event, context) => {
  // Another hook has sent the agent back to work, or has answered for the user.
  if (context.outcome?.verdict !== 'pass') return;
  const { channels, urlVariable } = context.options;
  const notice = noticeFor(event, context.options);
  const url = channels.includes('webhook') ? process.env[urlVariable] : undefined;
  const [desktop, webhook] = await Promise.allSettled([
    channels.includes('desktop') && showOnDesktop(notice, context),
    url && callWebhook(notice, url, urlVariable),
  ]);
  // A machine that has a webhook often has no desktop.
  const main = url ? webhook : desktop;
  if (main.status === 'rejected') throw main.reason;
});
