import { rmSync } from 'node:fs';
import { afterTheCall, hookCall, repeatedTo, SPAWNERS, type Spawner, sourceCode, type ToolCall } from './hosts.ts';
import {
  faster,
  type Job,
  type Jobs,
  marked,
  measure,
  medians,
  ms,
  overNode,
  pause,
  printTable,
  run,
  type Times,
} from './measure.ts';
import { BUNDLED, EMPTY_SCRIPT, ENV, GUARDS, installedRepo, peer, SCRATCH, teamHooks } from './workspace.ts';

type Row = [measure: string, result: string];

const shellCall = (command: string): ToolCall => ({ tool: 'shell', command });
const LS = shellCall('ls');
const chain = (size: number): ToolCall =>
  shellCall(`${repeatedTo(size, (at) => `git add src/part${at}.ts && echo "added ${at}"; `)}true`);
const LARGE: [name: string, limit: number, make: (scale: number) => ToolCall][] = [
  ['A 1 MB write', 1, (scale) => ({ tool: 'write', path: '/repo/src/big.ts', content: sourceCode(1e6 * scale) })],
  ['A chain of 4,500 commands', 3, (scale) => chain(1e5 * scale)],
  ['A 100 KB heredoc', 1, (scale) => shellCall(`cat > src/big.ts <<'EOF'\n${sourceCode(1e5 * scale)}EOF`)],
];

const withEnv = (job: Job, env: Record<string, string>): Job => ({ ...job, env: { ...job.env, ...env } });
const emptyNode = (spawner: Spawner, root: string): Job => hookCall(spawner, root, LS, `node ${EMPTY_SCRIPT}`);
const working = (job: Job): Job => ({ ...job, expect: /^(?!.*(?:could not start|hook failed))/s });
const both = ({ mean, p95 }: Times): string => `${ms(mean)}; ${ms(p95)}`;

/** A first call starts the resident, which offers itself a moment later. */
export function startResident(job: Job): void {
  run(job);
  pause(1500);
}

function measureHost(spawner: Spawner, traffic: ToolCall[], [three = '', nine = '', hundred = '']: string[]): Row[] {
  const peerCommand = `node ${peer('cc-safety-net')} hook ${spawner.peerFlag}`;
  const of = (tool: ToolCall['tool']): ToolCall[] => traffic.filter((call) => call.tool === tool);
  const each =
    (calls: ToolCall[], jobFor: (call: ToolCall) => Job): Jobs =>
    (round) =>
      jobFor(calls[round % calls.length] as ToolCall);
  const jobs = (root: string, calls: ToolCall[], by = spawner, adjust = (job: Job): Job => job): Jobs =>
    each(calls, (call) => adjust(working(hookCall(by, root, call))));
  const shell = of('shell');
  for (const command of [peerCommand, undefined])
    startResident({ ...hookCall(spawner, three, shellCall('git stash clear'), command), expect: /deny/ });

  const time = measure(shell.length, {
    // The background rules of the round before must not slow it.
    peer: each(shell, (call) => ({ ...hookCall(spawner, three, call, peerCommand), prepare: () => pause(10) })),
    shell: jobs(three, shell),
    oneShot: jobs(three, shell, spawner, (job) => withEnv(job, { HOOKC_RESIDENT: 'off' })),
    bare: hookCall(spawner, three, LS, 'exit 0'),
    reads: jobs(three, of('read')),
    writes: jobs(three, of('write')),
    other: jobs(three, [{ tool: 'mcp' }]),
    after: jobs(three, shell, afterTheCall(spawner)),
    hundred: jobs(hundred, shell),
    // Last, since its background rules go on after the reply.
    nine: jobs(nine, shell),
  });
  const fresh = `${SCRATCH}/fresh-state`;
  const firstCall = (job: Job): Job => ({
    ...withEnv(job, { XDG_STATE_HOME: fresh }),
    prepare() {
      pause(300);
      rmSync(fresh, { recursive: true, force: true });
    },
  });
  const idle = (job: Job): Job => ({ ...job, prepare: () => pause(300) });
  const once = measure(20, {
    peer: each(shell, (call) => idle(hookCall(spawner, three, call, peerCommand))),
    first: jobs(three, shell, spawner, firstCall),
    node: idle(emptyNode(spawner, three)),
  });
  const versus = (own: Times, goal: number): string =>
    `${both(own)}: ${faster(own.mean, time.peer.mean, goal)}; ${faster(own.p95, time.peer.p95, goal)}`;
  const near = ({ mean }: Times): string =>
    marked(`${ms(mean)}, ${(mean / time.shell.mean).toFixed(2)}x`, mean <= time.shell.mean * 1.5);
  return [
    ["The host's shell alone; with an empty Node script", `${ms(time.bare.mean)}; ${ms(once.node.mean)}`],
    ['cc-safety-net, shell calls: mean; 95th percentile', both(time.peer)],
    ['hookc, the same (10x faster)', versus(time.shell, 10)],
    ['Reads (at most 1.5x a shell call, as are the next five)', near(time.reads)],
    ['Writes', near(time.writes)],
    ['An MCP tool', near(time.other)],
    ['After a shell call', near(time.after)],
    ['Shell calls, all bundled hooks', near(time.nine)],
    ['Shell calls, 100 hooks', near(time.hundred)],
    ['Shell calls without a resident (faster)', versus(time.oneShot, 1)],
    ['The first call (faster)', `${ms(once.first.mean)}, ${faster(once.first.mean, once.peer.mean, 1)}`],
  ];
}

const measureLarge = (spawner: Spawner, root: string): Row[] =>
  LARGE.map(([name, limit, make]) => {
    const jobAt = (scale: number): Job => ({ ...hookCall(spawner, root, make(scale)), expect: /^$/ });
    startResident(hookCall(spawner, root, LS));
    const own = medians(20, { node: emptyNode(spawner, root), call: jobAt(1) });
    return [
      `${name} (at most ${limit}x Node); ten times that`,
      `${overNode(own.call, own.node, limit)}; ${ms(medians(3, { call: jobAt(10) }).call)}`,
    ];
  });

export function benchCalls(traffic: ToolCall[]): void {
  const repos = [installedRepo(GUARDS), installedRepo(BUNDLED), installedRepo(GUARDS, teamHooks(100 - GUARDS.length))];
  // The large inputs come last: they grow this process, which makes every later start slower.
  const small = SPAWNERS.map((spawner) => measureHost(spawner, traffic, repos));
  const columns = SPAWNERS.map((spawner, at) => [...(small[at] ?? []), ...measureLarge(spawner, repos[0] ?? '')]);
  const rows = (columns[0] ?? []).map(([name], at) => [name, ...columns.map((column) => column[at]?.[1] ?? '')]);
  printTable('One tool call', ['Measure (target)', ...SPAWNERS.map(({ title }) => title)], rows);
  rmSync(`${ENV.HOME}/.local/state/hookc/residents`, { recursive: true, force: true });
}
