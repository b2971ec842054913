import type { LogRecord } from '../../engine/log.ts';
import { redact } from '../../sdk/secrets.ts';
import { groupBy } from '../../support/groups.ts';
import { readLog, readStartFailures, type StartFailure } from './read.ts';

export interface Filter {
  /** Hooks' names, or `hook/rule`. Empty for all. */
  names: string[];
  /** As the rule gave it, or as the host was told. */
  decision?: string;
  host?: string;
  session?: string;
  /** Only denials and questions that a rule's mode held back. */
  wouldBlock?: boolean;
  /** As `Date.now()` counts. */
  since?: number;
  /** How many of the latest records to keep. The counts cover all that match. */
  limit: number;
}

export interface RuleCount {
  hook: string;
  rule: string;
  total: number;
  /** By `outcomeOf`. */
  outcomes: Record<string, number>;
}

export interface History {
  file: string;
  /** How many records match. */
  total: number;
  /** The oldest first. */
  records: (LogRecord & { outcome: string })[];
  /** The busiest first. */
  rules: RuleCount[];
  startFailures: StartFailure[];
  damaged: number;
}

const isHeldBack = ({ mode, decision }: LogRecord): boolean =>
  mode !== 'block' && (decision === 'deny' || decision === 'ask');

/** What came of a rule's decision, in a word or two. */
function outcomeOf(record: LogRecord): string {
  const { decision, applied } = record;
  if (decision === 'error') return applied === 'deny' ? 'error, deny' : 'error';
  if (decision === 'none') return 'pass';
  return applied === 'none' || isHeldBack(record) ? `would ${decision}` : applied;
}

function matches(record: LogRecord, { names, decision, host, session, wouldBlock, since = 0 }: Filter): boolean {
  return (
    (names.length === 0 || names.includes(record.hook) || names.includes(`${record.hook}/${record.rule}`)) &&
    (!decision || record.decision === decision || record.applied === decision) &&
    (!host || record.host === host) &&
    (!session || record.session.startsWith(session)) &&
    (!wouldBlock || isHeldBack(record)) &&
    Date.parse(record.time) >= since
  );
}

function countByRule(records: LogRecord[]): RuleCount[] {
  const counts = [...groupBy(records, ({ hook, rule }) => `${hook}/${rule}`).values()].map((group) => {
    const { hook, rule } = group[0] as LogRecord;
    const outcomes = [...groupBy(group, outcomeOf)].map(([outcome, { length }]) => [outcome, length]);
    return { hook, rule, total: group.length, outcomes: Object.fromEntries(outcomes) };
  });
  return counts.sort((a, b) => b.total - a.total);
}

/** An installed runtime can be older than this program, and know fewer kinds of secret. */
const shown = (record: LogRecord): History['records'][number] => ({
  ...record,
  text: redact(record.text),
  subject: redact(record.subject),
  outcome: outcomeOf(record),
});

export function readHistory(root: string, filter: Filter): History {
  const { file, records: all, damaged } = readLog(root);
  const records = all.filter((record) => matches(record, filter));
  const { decision = 'error', host, wouldBlock, session, since = 0, limit } = filter;
  const startFailures = (decision === 'error' && !wouldBlock && !session ? readStartFailures(root) : []).filter(
    (failure) => (!host || failure.host === host) && Date.parse(failure.time) >= since,
  );
  return {
    file,
    total: records.length,
    records: records.slice(Math.max(0, records.length - limit)).map(shown),
    rules: countByRule(records),
    startFailures,
    damaged,
  };
}
