import { readFileSync } from 'node:fs';
import { listResidents } from '../../compiler/entries/resident/folder.ts';
import { stateFolderIn } from '../../compiler/support/state.ts';
import { startResident } from './calls.ts';
import { hookCall, SPAWNERS, type Spawner, type ToolCall } from './hosts.ts';
import { type Job, marked, printTable, run } from './measure.ts';
import { ENV, GUARDS, installedRepo } from './workspace.ts';

const STEPS = [1000, 5000, 10_000, 20_000];
const LIMIT_MB = 80;

const megabytes = (pid: number | string, kind: 'Rss' | 'Pss'): number =>
  Number(new RegExp(`^${kind}: +(\\d+)`, 'm').exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]) / 1024;

/** Linux only. PSS counts a page that several processes share once, as the pages of Node's own program are. */
export function benchMemory(traffic: ToolCall[]): void {
  const root = installedRepo(GUARDS);
  const jobs = traffic.map((call) => hookCall(SPAWNERS[0] as Spawner, root, call));
  startResident(jobs[0] as Job);
  const [{ pid } = { pid: 0 }] = listResidents(stateFolderIn(ENV));
  let done = 0;
  const rows = STEPS.map((step) => {
    for (; done < step; done++) run(jobs[done % jobs.length] as Job);
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    const together = [pid, ...children].reduce<number>((sum, one) => sum + megabytes(one, 'Pss'), 0);
    const own = megabytes(pid, 'Rss');
    const scripts = children.map((child) => `${megabytes(child, 'Rss').toFixed(0)} MB`).join(', ');
    return [
      String(step),
      marked(`${own.toFixed(0)} MB`, own <= LIMIT_MB),
      scripts || 'none',
      `${together.toFixed(0)} MB`,
    ];
  });
  printTable(
    "The resident's memory",
    ['Calls', `RSS (at most ${LIMIT_MB} MB)`, 'RSS of its script process', 'PSS of both'],
    rows,
  );
}
