import { statSync } from 'node:fs';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { filesUnder } from '../../support/probe.ts';
import { readLog, readStartFailures } from '../log/read.ts';
import { aboutFile } from './config-file.ts';
import type { Site } from './site.ts';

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
  return [
    ...latest(errors, ({ hook, text }) => `${hook} ${text}`)
      .slice(-MAX_SHOWN)
      .map(({ hook, rule, host, time, text }) =>
        aboutFile(file, {
          severity: 'warning',
          code: 'recent-error',
          message: `${hook}/${rule} on ${host} at ${time}: ${text}`,
          fix: 'mend the cause; `hookc log` shows every failure',
        }),
      ),
    ...latest(readStartFailures(root).filter(isRecent), ({ folder }) => folder).map(({ host, event, time, folder }) =>
      aboutFile(folder, {
        severity: 'warning',
        code: 'could-not-start',
        message: `${host} could not start hookc for ${event} at ${time}, so its hooks were off`,
        fix: 'if nothing else is reported here, the host has no Node on its PATH: start it from a shell that has',
      }),
    ),
  ];
}
