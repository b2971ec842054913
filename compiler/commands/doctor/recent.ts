import { statSync } from 'node:fs';
import type { Site } from '../../hosts/kit/doctor.ts';
import { type Diagnostic, warningWith } from '../../model/diagnostic.ts';
import { filesUnder } from '../../support/probe.ts';
import { aboutFile } from '../../support/source.ts';
import { readLog, readStartFailures } from '../log/read.ts';

const RECENT_MS = 24 * 60 * 60 * 1000;
const MAX_SHOWN = 10;

/** The latest of each kind, from a list that has the oldest first. */
const latest = <T>(items: T[], kindOf: (item: T) => string): T[] => [
  ...new Map(items.map((item) => [kindOf(item), item])).values(),
];

/** Failures of the last day. One from before the last change in the `runtimes` folders may be mended, and is left out. */
export function recentErrors({ root }: Site, runtimes: string[]): Diagnostic[] {
  const changes = [...new Set(runtimes)].flatMap((folder) => filesUnder(folder)).map((path) => statSync(path).ctimeMs);
  const since = changes.reduce((newest, time) => Math.max(newest, time), Date.now() - RECENT_MS);
  const isRecent = ({ time }: { time: string }): boolean => Date.parse(time) >= Math.floor(since);
  const { file, records } = readLog(root);
  const errors = records.filter((record) => record.decision === 'error' && isRecent(record));
  const failed = latest(errors, ({ hook, text }) => `${hook} ${text}`).map(({ hook, rule, host, time, text }) => {
    const message = `${hook}/${rule} on ${host} at ${time}: ${text}`;
    return aboutFile(file, warningWith('recent-error', message, 'mend the cause; `hookc log` shows every failure'));
  });
  const unstarted = latest(readStartFailures(root).filter(isRecent), ({ folder }) => folder).map(
    ({ host, event, time, folder }) => {
      const message = `${host} could not start hookc for ${event} at ${time}, so its hooks were off`;
      const fix = 'if nothing else is reported here, the host has no Node on its PATH: start it from a shell that has';
      return aboutFile(folder, warningWith('could-not-start', message, fix));
    },
  );
  return [...failed.slice(-MAX_SHOWN), ...unstarted];
}
