import { chmodSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { hookNamesIn } from '../../compiler/build/load/folders.ts';
import { BUNDLED_HOOKS } from '../../compiler/package.ts';
import { afterTheCall, type Call, hookCall, SPAWNERS, type Spawner } from './hosts.ts';
import { faster, type Job, medians, ms, overNode, printTable, run } from './measure.ts';
import { EMPTY_SCRIPT, ENV, GUARDS, installedRepo, peer, SCRATCH, teamHooks, writeFiles } from './workspace.ts';

const MIX: Call[] = readFileSync(new URL('mix.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));
const ORDINARY: Call[] = [{ shell: 'ls' }, { shell: 'git status' }, { shell: 'npm test' }, { read: 'src/index.ts' }];
const LS = ORDINARY[0] as Call;

const repeatedTo = (size: number, piece: (at: number) => string): string => {
  let text = '';
  for (let at = 0; text.length < size; at++) text += piece(at);
  return text;
};
const code = (size: number): string =>
  repeatedTo(size, (at) => `export const value${at} = compute("item ${at}", { retries: ${at % 7} });\n`);
const LARGE: [string, number, number, (size: number) => Call][] = [
  ['file write', 1e6, 2, (size) => ({ write: 'src/big.ts', content: code(size) })],
  ['quoted argument', 1e5, 3, (size) => ({ shell: `git commit -m '${code(size)}'` })],
  ['heredoc', 1e5, 3, (size) => ({ shell: `cat > src/big.ts <<'EOF'\n${code(size)}EOF` })],
  [
    'chain of commands',
    1e5,
    3,
    (size) => ({ shell: `${repeatedTo(size, (at) => `git add src/part${at}.ts && echo "added ${at}"; `)}true` }),
  ],
];

const silent = (job: Job): Job => ({ ...job, expect: /^$/ });
const emptyNode = (spawner: Spawner, root: string): Job => hookCall(spawner, root, LS, `node ${EMPTY_SCRIPT}`);

/** The calls of the mix that wait for Node, and how many more start it in the background. */
function nodeStarts(spawner: Spawner, root: string): { waiting: Call[]; background: number } {
  const [stub, marks] = [join(SCRATCH, 'stub'), join(SCRATCH, 'marks')];
  writeFiles(stub, { node: `#!/bin/sh\necho started; echo >>${marks}\n` });
  chmodSync(join(stub, 'node'), 0o755);
  rmSync(marks, { force: true });
  const waiting = MIX.filter((call) => {
    const job = hookCall(spawner, root, call);
    return run({ ...job, env: { ...job.env, PATH: stub } }).stdout !== '';
  });
  run({ argv: ['sleep', '0.3'], cwd: root, env: ENV });
  return { waiting, background: (existsSync(marks) ? readFileSync(marks).length : 0) - waiting.length };
}

function peakMegabytes(job: Job): number {
  writeFiles(SCRATCH, {
    'peak.cjs': "process.on('exit', () => require('fs').writeSync(2, `peak ${process.resourceUsage().maxRSS}`));",
  });
  const { stderr } = run({ ...job, env: { ...job.env, NODE_OPTIONS: `--require ${join(SCRATCH, 'peak.cjs')}` } });
  return Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024;
}

function measureHost(
  spawner: Spawner,
  rounds: number,
  [three = '', nine = '', hundred = '']: string[],
): [string, string][] {
  const peerCommand = `node ${peer('cc-safety-net')} hook ${spawner.peerFlag}`;
  const calls = (root: string, some: Call[], command?: string): Job[] =>
    some.map((call) => hookCall(spawner, root, call, command));
  run({ ...hookCall(spawner, three, { shell: 'git stash clear' }, peerCommand), expect: /deny/ });
  run({ ...hookCall(spawner, three, { shell: 'git stash clear' }), expect: /deny/ });
  const [withThree, withNine] = [nodeStarts(spawner, three), nodeStarts(spawner, nine)];
  const analysed = withThree.waiting.filter((call) => 'shell' in call);
  const time = medians(rounds, {
    shell: hookCall(spawner, three, LS, 'exit 0'),
    node: emptyNode(spawner, three),
    ordinary: calls(three, ORDINARY).map(silent),
    peerOrdinary: calls(three, ORDINARY, peerCommand),
    analysed: calls(three, analysed),
    peerAnalysed: calls(three, analysed, peerCommand),
    hundred: calls(hundred, analysed),
  });
  const share = (count: number): string => `${Math.round((100 * count) / MIX.length)}%`;
  // A Node that replaces its shell would inherit this process's peak, hence the `exit`.
  const extraMemory =
    Math.max(...calls(three, analysed).map(peakMegabytes)) -
    peakMegabytes(hookCall(spawner, three, LS, `node ${EMPTY_SCRIPT}; exit`));
  return [
    ["The host's shell alone; with an empty Node script", `${ms(time.shell)}; ${ms(time.node)}`],
    ['cc-safety-net: ordinary call; full analysis', `${ms(time.peerOrdinary)}; ${ms(time.peerAnalysed)}`],
    ['Ordinary call (10x faster)', `${ms(time.ordinary)}, ${faster(time.ordinary, time.peerOrdinary, 10)}`],
    [
      'Full analysis (at most 1.25x Node; 2x faster)',
      `${overNode(time.analysed, time.node, 1.25)}; ${faster(time.analysed, time.peerAnalysed, 2)}`,
    ],
    ['The same with 100 hooks (at most 1.4x Node)', overNode(time.hundred, time.node, 1.4)],
    [
      'Peak memory above empty Node (at most 15 MB)',
      `${extraMemory.toFixed(1)} MB${extraMemory > 15 ? ' **missed**' : ''}`,
    ],
    ['Share of the mix that starts Node: three guards', share(withThree.waiting.length)],
    [
      'The same after the call: three guards; all nine hooks',
      [three, nine].map((root) => share(nodeStarts(afterTheCall(spawner), root).waiting.length)).join('; '),
    ],
    [
      'All nine hooks: waits for Node; starts it in the background',
      `${share(withNine.waiting.length)}; ${share(withNine.background)}`,
    ],
  ];
}

function measureLarge(spawner: Spawner, rounds: number, three: string): [string, string][] {
  return LARGE.map(([name, size, limit, make]): [string, string] => {
    const [once, tenfold] = [size, size * 10].map((bytes) => silent(hookCall(spawner, three, make(bytes)))) as [
      Job,
      Job,
    ];
    const own = medians(Math.ceil(rounds / 10), { node: emptyNode(spawner, three), once, tenfold });
    return [
      `${size >= 1e6 ? '1 MB' : '100 KB'} ${name} (at most ${limit}x Node); ten times that`,
      `${overNode(own.once, own.node, limit)}; ${ms(own.tenfold)}`,
    ];
  });
}

export function benchCalls(rounds: number): void {
  const repos = [
    installedRepo(GUARDS),
    installedRepo(hookNamesIn(BUNDLED_HOOKS)),
    installedRepo(GUARDS, teamHooks(100 - GUARDS.length)),
  ];
  // The large inputs come last: they grow this process, which makes every later start slower.
  const small = SPAWNERS.map((spawner) => measureHost(spawner, rounds, repos));
  const columns = SPAWNERS.map((spawner, at) => [
    ...(small[at] ?? []),
    ...measureLarge(spawner, rounds, repos[0] ?? ''),
  ]);
  const rows = (columns[0] ?? []).map(([name], at) => [name, ...columns.map((column) => column[at]?.[1] ?? '')]);
  printTable('One tool call', ['Measure (target)', ...SPAWNERS.map(({ title }) => title)], rows);
}
