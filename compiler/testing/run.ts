import { availableParallelism } from 'node:os';
import { type Hook, rulesOf } from '../build/load/hook.ts';
import { hostsNamed } from '../hosts/index.ts';
import { eventOf, inputsOf } from '../hosts/kit/situation.ts';
import { hostEventsFor } from '../model/codec.ts';
import type { TestSpec } from '../model/test-spec.ts';
import { asList } from '../model/values.ts';
import { inScratch } from '../support/scratch.ts';
import { type Builds, buildForTests } from './builds.ts';
import { type Comparison, compare } from './expectation.ts';
import { type Build, type Fired, fire, type Skipped } from './fire.ts';
import { malformedFor } from './malformed.ts';
import type { CaseResult, HookReport } from './report.ts';

type Job = () => Promise<CaseResult>;

function nameOf(test: TestSpec): string {
  const [input] = inputsOf(test);
  return test.name ?? [test.event, input && `${input}: ${test[input]}`].filter(Boolean).join(', ');
}

function resultOf(fired: Fired | Skipped, judge: (fired: Fired) => Comparison) {
  if ('skipped' in fired) return { status: 'skipped' as const, actual: fired.skipped, rules: [] };
  const { passed, ...comparison } = judge(fired);
  const { event, payload, stdout, stderr, records } = fired;
  const rules = [...new Set(records.map(({ rule }) => rule))];
  return passed
    ? { status: 'passed' as const, ...comparison, rules }
    : { status: 'failed' as const, ...comparison, rules, event, payload, stdout, stderr };
}

/** The builds for the hosts that a test concerns. */
export const buildsFor = (test: TestSpec, builds: Build[]): Build[] =>
  builds.filter(
    ({ host }) => hostsNamed(test.hosts).includes(host) && hostEventsFor(host.codec, eventOf(test)).length > 0,
  );

function testJobs(scratch: string, hook: Hook, builds: Builds): Job[] {
  return asList<TestSpec>(hook.spec.tests).flatMap((test, index) => {
    const { file, line } = hook.file.positionOf(['tests', index]);
    return buildsFor(test, builds(hook, test.options)).map((build) => async () => ({
      name: nameOf(test),
      kind: 'test' as const,
      host: build.host.name,
      file,
      line,
      ...resultOf(await fire(scratch, build, test), (fired) => compare(test, build.host, fired)),
    }));
  });
}

const malformedJobs = (scratch: string, hook: Hook, builds: Builds): Job[] =>
  builds(hook).flatMap((build) =>
    malformedFor(build.target).map(({ name, event, encode, compare: judge }) => async () => {
      const result = resultOf(await fire(scratch, build, { event }, encode), judge);
      const sent = 'payload' in result && result.payload ? { payload: encode(result.payload) } : {};
      return { name, kind: 'malformed' as const, host: build.host.name, ...result, ...sent };
    }),
  );

/** Lets every started job end before it rejects, since they share a folder that is about to go. */
async function inParallel(jobs: Job[]): Promise<CaseResult[]> {
  const results: CaseResult[] = [];
  const queue = [...jobs.entries()].reverse();
  const work = async (): Promise<void> => {
    try {
      for (let next = queue.pop(); next; next = queue.pop()) results[next[0]] = await next[1]();
    } finally {
      queue.length = 0;
    }
  };
  const workers = Array.from({ length: availableParallelism() + 1 }, work);
  await Promise.allSettled(workers);
  await Promise.all(workers);
  return results;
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
  return inScratch(async (scratch) => {
    const jobs = hooks.map((hook) => [...testJobs(scratch, hook, builds), ...malformedJobs(scratch, hook, builds)]);
    const results = await inParallel(jobs.flat());
    return hooks.map((hook, index) => reportOf(hook, builds, results.splice(0, jobs[index]?.length)));
  });
}
