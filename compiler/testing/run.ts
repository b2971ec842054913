import { availableParallelism } from 'node:os';
import pMap from 'p-map';
import { type Hook, rulesOf } from '../build/load/hook.ts';
import { decisionOf } from '../hosts/kit/reaction.ts';
import { groupBy } from '../support/groups.ts';
import { inScratch } from '../support/scratch.ts';
import { type Builds, buildForTests } from './builds.ts';
import { type Case, casesOf } from './cases.ts';
import { type Fired, fire, rulesIn, type Skipped } from './fire.ts';
import type { CaseResult, HookReport } from './report.ts';

/** Lets every job end before it rejects, since they share a folder that is about to go. */
const inParallel = <T, R>(items: T[], concurrency: number, work: (item: T) => Promise<R>): Promise<R[]> =>
  pMap(items, work, { concurrency, stopOnError: false }).catch(({ errors }) => Promise.reject(errors[0]));

function resultOf({ label, judge, encode }: Case, fired: Fired | Skipped): CaseResult {
  if ('skipped' in fired) return { ...label, status: 'skipped', actual: fired.skipped, rules: [] };
  const { passed, ...comparison } = judge(fired);
  const { event, payload, stdout, stderr } = fired;
  const details = passed ? {} : { event, payload: encode?.(payload) ?? payload, stdout, stderr };
  return { ...label, status: passed ? 'passed' : 'failed', ...comparison, rules: rulesIn(fired), ...details };
}

/** How well a case suits the launcher: best is a written one that reaches a rule, gets a reply and starts nothing. */
function worthOf([{ label, build }, fired]: [Case, Fired]): number {
  const rules = build.target.rules.filter(({ id }) => rulesIn(fired).includes(id));
  const merits = [label.kind === 'test', rules.length > 0, fired.stdout, rules.every(({ action }) => 'text' in action)];
  return merits.reduce<number>((worth, merit) => worth * 2 + (merit ? 1 : 0), 0);
}

const summaryOf = (fired: Fired): string => `${decisionOf(fired.reaction)} (rules: ${rulesIn(fired).join(', ')})`;

/** Plays one target's cases in this process, and one of them again through the launcher, which must agree. */
async function play(scratch: string, cases: Case[], jobs: number): Promise<[Case, CaseResult][]> {
  const played = await inParallel(cases, jobs, async (one) => [one, await fire(scratch, one, 'engine')] as const);
  const results = new Map(played.map(([one, fired]) => [one, resultOf(one, fired)]));
  const passed = played.filter((pair): pair is [Case, Fired] => results.get(pair[0])?.status === 'passed');
  const [chosen, first] = passed.sort((a, b) => worthOf(b) - worthOf(a))[0] ?? [];
  if (!chosen || !first) return [...results];
  const judge: Case['judge'] = (fired) => {
    const again = chosen.judge(fired);
    const actual = `through the command line: ${again.actual}\nin process: ${summaryOf(first)}`;
    return again.passed && summaryOf(fired) === summaryOf(first) ? again : { ...again, actual, passed: false };
  };
  return [...results.set(chosen, resultOf({ ...chosen, judge }, await fire(scratch, chosen, 'launcher')))];
}

function reportOf(hook: Hook, builds: Builds, results: CaseResult[]): HookReport {
  const reached = new Set(results.flatMap(({ kind, rules }) => (kind === 'test' ? rules : [])));
  const compiled = new Set(builds(hook).flatMap(({ target }) => target.rules.map(({ id }) => id)));
  return {
    name: hook.name,
    ok: results.every(({ status }) => status !== 'failed'),
    hosts: hook.hosts.map(({ name }) => name),
    results,
    unreached: rulesOf(hook).flatMap(([{ id = '' }]) => (compiled.has(id) && !reached.has(id) ? id : [])),
  };
}

/** Runs each hook's tests, and malformed input, on each of its hosts. */
export async function runTests(hooks: Hook[]): Promise<HookReport[]> {
  const builds = await buildForTests(hooks);
  const cases = new Map(hooks.map((hook) => [hook, casesOf(hook, builds)]));
  const byTarget = [...cases.values()].flatMap((own) => [...groupBy(own, ({ label }) => label.host).values()]);
  const jobs = availableParallelism() + 1;
  const each = Math.ceil(jobs / byTarget.length);
  const played = await inScratch((scratch) => inParallel(byTarget, jobs, (own) => play(scratch, own, each)));
  const results = new Map(played.flat());
  const resultsOf = (own: Case[]): CaseResult[] => own.flatMap((one) => results.get(one) ?? []);
  return [...cases].map(([hook, own]) => reportOf(hook, builds, resultsOf(own)));
}
