import type { AnyEvent } from '../model/codec.ts';
import type { Mode } from '../model/policy.ts';
import type { ShellCommand } from '../model/subjects.ts';
import { withoutContents } from '../sdk/contents.ts';
import { appendRecord } from '../sdk/records.ts';
import { redact } from '../sdk/secrets.ts';
import { makePrivateFolder, repoStateFolder } from '../support/state.ts';
import type { Call } from './call.ts';
import { MAX_LOG_BYTES } from './limits.ts';
import type { RuleResult, Trace } from './trace.ts';

export const LOG_FILE = 'log.jsonl';

const KEPT_TEXT = 1000;
/** The host waits while the log is written, and outlining a longer line can take seconds. */
const MAX_OUTLINED = 100_000;
const NOTEWORTHY = ['deny', 'ask', 'warn', 'error'];

/** One line of a repo's decision log. */
export interface LogRecord extends Pick<RuleResult, 'decision' | 'applied' | 'text'> {
  version: 1;
  time: string;
  host: string;
  session: string;
  event: string;
  hook: string;
  rule: string;
  mode: Mode;
  /** The command or files. Never a prompt or a file's contents. */
  subject: string;
}

type Logged = Pick<Trace, 'event' | 'analysis' | 'results'>;

/** Redacts a little past the cut, so that no secret survives by being cut in half. */
const safe = (text: string): string => (text ? redact(text.slice(0, KEPT_TEXT * 2)).slice(0, KEPT_TEXT) : '');

function subjectOf({ tool }: Partial<AnyEvent>): string {
  if (tool?.kind === 'shell') return tool.command;
  return tool?.files.map(({ path }) => path).join(' ') || (tool?.name ?? '');
}

/** None when the line cannot be analysed in full, which keeps all of it out of the log. */
function commandsOf({ event: { tool }, analysis }: Logged): ShellCommand[] {
  if (tool?.kind !== 'shell' || tool.command.length > MAX_OUTLINED) return [];
  try {
    const { commands, refusal } = analysis();
    return refusal ? [] : commands;
  } catch {
    return [];
  }
}

/** Denials, questions, warnings and errors; with `HOOKC_LOG=all`, every rule that applied. */
export function recordsOf(trace: Logged, { env }: Call): LogRecord[] {
  const results = trace.results.filter(({ decision }) => NOTEWORTHY.includes(decision) || env.HOOKC_LOG === 'all');
  if (results.length === 0) return [];
  const { event } = trace;
  const commands = commandsOf(trace);
  const shown = (text: string): string => safe(event.tool ? withoutContents(text, event.tool, commands) : text);
  const subject = shown(subjectOf(event));
  return results.map(({ rule, decision, applied, text }) => ({
    version: 1,
    time: new Date().toISOString(),
    host: event.host,
    session: event.sessionId,
    event: rule.event,
    hook: rule.hook,
    rule: rule.id,
    mode: rule.mode,
    decision,
    applied,
    text: decision === 'replace-output' ? '' : shown(text),
    subject,
  }));
}

export function writeLog(trace: Logged, call: Call): void {
  const { stateFolder } = call;
  try {
    for (const record of recordsOf(trace, call)) {
      const folder = makePrivateFolder(repoStateFolder(trace.event.root, stateFolder), stateFolder);
      appendRecord(`${folder}/${LOG_FILE}`, record, MAX_LOG_BYTES);
    }
  } catch {
    // A full disk or a read-only home must not change a decision.
  }
}
