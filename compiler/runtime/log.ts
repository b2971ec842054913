import { appendRecord } from '../sdk/records.ts';
import { redact } from '../sdk/secrets.ts';
import type { AnyEvent } from './codec.ts';
import type { Finding } from './findings.ts';
import { MAX_LOG_BYTES } from './limits.ts';
import type { Mode } from './plan.ts';
import { makePrivateFolder, repoStateFolder } from './state.ts';

export const LOG_FILE = 'log.jsonl';

const KEPT_TEXT = 1000;
const NOTEWORTHY = ['deny', 'ask', 'warn', 'error'];

/** One line of a repo's decision log. */
export interface LogRecord {
  version: 1;
  time: string;
  host: string;
  session: string;
  event: string;
  hook: string;
  rule: string;
  mode: Mode;
  /** What the rule said. */
  decision: Finding['said'];
  /** What the host was told, after the mode and the host's abilities. */
  applied: Finding['counts'];
  text: string;
  /** The command or files. Never a prompt or a file's contents. */
  subject: string;
}

/** Redacts a little past the cut, so that no secret survives by being cut in half. */
const safe = (text: string): string => (text ? redact(text.slice(0, KEPT_TEXT * 2)).slice(0, KEPT_TEXT) : '');

function subjectOf({ tool }: Partial<AnyEvent>): string {
  // What follows a heredoc's first line is a file's contents.
  if (tool?.kind === 'shell') return tool.command.slice(0, KEPT_TEXT * 2).replace(/(<<[^\n]*)\n.*/s, '$1 …');
  return tool?.files.map(({ path }) => path).join(' ') || (tool?.name ?? '');
}

/** Records denials, warnings and errors; with `HOOKC_LOG=all`, every rule that applied. */
export function record(finding: Finding, event: Omit<AnyEvent, 'name'>): void {
  const { rule, said, counts } = finding;
  if (!NOTEWORTHY.includes(said) && process.env.HOOKC_LOG !== 'all') return;
  const line: LogRecord = {
    version: 1,
    time: new Date().toISOString(),
    host: event.host,
    session: event.sessionId,
    event: rule.event,
    hook: rule.hook,
    rule: rule.id,
    mode: rule.mode,
    decision: said,
    applied: counts,
    text: said === 'replace-output' ? '' : safe(finding.text),
    subject: safe(subjectOf(event)),
  };
  try {
    appendRecord(`${makePrivateFolder(repoStateFolder(event.root))}/${LOG_FILE}`, line, MAX_LOG_BYTES);
  } catch {
    // A full disk or a read-only home must not change a decision.
  }
}
