import { spawnSync } from 'node:child_process';
import { markdownTable } from '../../compiler/support/text.ts';

/** One process to start. */
export interface Job {
  argv: string[];
  cwd: string;
  env: Record<string, string>;
  input?: string;
  /** What stdout must look like, so that a fast failure is never taken for speed. */
  expect?: RegExp;
  /** Runs before each start, untimed. */
  prepare?(): void;
}

export function run({ argv: [program = '', ...args], cwd, env, input, expect }: Job): {
  stdout: string;
  stderr: string;
} {
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status !== 0 || expect?.test(stdout) === false) {
    throw new Error(
      `${program} ${args.join(' ').slice(-200)} ended with ${status}:\n${stdout.slice(0, 500)}${stderr.slice(0, 500)}`,
    );
  }
  return { stdout, stderr };
}

const WARM_UP_ROUNDS = 2;

export interface Times {
  mean: number;
  median: number;
  p95: number;
}

/** One job for each round. They are made when due, because a larger process takes longer to start another. */
export type Jobs = Job | ((round: number) => Job);

/** The milliseconds of each kind of job. All take turns, so drift hits all alike. */
export function measure<Name extends string>(rounds: number, jobs: Record<Name, Jobs>): Record<Name, Times> {
  const samples = (Object.entries(jobs) as [Name, Jobs][]).map(([name, job]) => ({
    name,
    jobFor: typeof job === 'function' ? job : () => job,
    times: [] as number[],
  }));
  for (let round = 0; round < rounds + WARM_UP_ROUNDS; round++) {
    for (const { jobFor, times } of samples) {
      const job = jobFor(round);
      job.prepare?.();
      const start = performance.now();
      run(job);
      if (round >= WARM_UP_ROUNDS) times.push(performance.now() - start);
    }
  }
  const summed = (times: number[]): Times => {
    const at = (share: number): number =>
      times.toSorted((a, b) => a - b)[Math.floor(times.length * share)] ?? Number.NaN;
    return { mean: times.reduce((sum, time) => sum + time) / times.length, median: at(0.5), p95: at(0.95) };
  };
  return Object.fromEntries(samples.map(({ name, times }) => [name, summed(times)])) as Record<Name, Times>;
}

export const medians = <Name extends string>(rounds: number, jobs: Record<Name, Jobs>): Record<Name, number> =>
  Object.fromEntries(
    Object.entries<Times>(measure(rounds, jobs)).map(([name, { median }]) => [name, median]),
  ) as Record<Name, number>;

export const pause = (milliseconds: number): unknown =>
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

export const ms = (time: number): string => `${time.toFixed(time < 100 ? 1 : 0)} ms`;

export const marked = (text: string, met: boolean): string => (met ? text : `${text} **missed**`);

/** A time as a multiple of an empty Node start. */
export const overNode = (time: number, node: number, limit = Infinity): string =>
  marked(`${ms(time)}, ${(time / node).toFixed(2)}x Node`, time / node <= limit);

export const faster = (time: number, peer: number, goal: number): string =>
  marked(`${(peer / time).toFixed(1)}x faster`, peer / time >= goal);

export function printTable(title: string, head: string[], rows: string[][]): void {
  console.log(`### ${title}\n\n${markdownTable(head, rows)}`);
}
