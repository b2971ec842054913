import type { AnyEvent } from '../model/codec.ts';
import type { Mode } from '../model/policy.ts';
import type { ShellCommand } from '../model/subjects.ts';
import { withoutContents } from '../sdk/contents.ts';
import { appendRecord } from '../sdk/records.ts';
import { redact } from '../sdk/secrets.ts';
import { homeFolder, makePrivateFolder, repoStateFolder } from '../support/state.ts';
import type { Finding } from './findings.ts';
import { MAX_LOG_BYTES } from './limits.ts';
import type { AnalyseShell } from './shell/analysis.ts';

export const LOG_FILE = 'log.jsonl';

const KEPT_TEXT = 1000;
/** The host waits while the log is written, and a longer line can take seconds to analyse. */
const MAX_ANALYSED = 100_000;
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
  if (tool?.kind === 'shell') return tool.command;
  return tool?.files.map(({ path }) => path).join(' ') || (tool?.name ?? '');
}

/** None when the line cannot be analysed in full, which keeps all of it out of the log. */
function commandsOf({ tool, cwd, root }: Omit<AnyEvent, 'name'>, analyse: AnalyseShell): ShellCommand[] {
  if (tool?.kind !== 'shell' || tool.command.length > MAX_ANALYSED) return [];
  try {
    const { commands, refusal } = analyse(tool.command, tool.shell, { cwd, root, home: homeFolder() });
    return refusal ? [] : commands;
  } catch {
    return [];
  }
}

/** Records denials, warnings and errors; with `HOOKC_LOG=all`, every rule that applied. */
export function record(finding: Finding, event: Omit<AnyEvent, 'name'>, analyse: AnalyseShell): void {
  const { rule, said, counts } = finding;
  if (!NOTEWORTHY.includes(said) && process.env.HOOKC_LOG !== 'all') return;
  const commands = commandsOf(event, analyse);
  const shown = (text: string): string => safe(event.tool ? withoutContents(text, event.tool, commands) : text);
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
    text: said === 'replace-output' ? '' : shown(finding.text),
    subject: shown(subjectOf(event)),
  };
  try {
    appendRecord(`${makePrivateFolder(repoStateFolder(event.root))}/${LOG_FILE}`, line, MAX_LOG_BYTES);
  } catch {
    // A full disk or a read-only home must not change a decision.
  }
}
