import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { faster, type Job, medians, ms, overNode, printTable } from './measure.ts';
import { BUNDLED, EMPTY_SCRIPT, ENV, GUARDS, hookc, installedRepo, makeRepo, peer, teamHooks } from './workspace.ts';

const SIX = [...GUARDS, 'format-on-edit', 'require-passing-tests', 'session-context'];
const GENERATED = ['.claude', '.codex', '.github', '.hookc-manifest.json', 'dist'];

/** Each run starts with nothing generated. */
const afresh = (job: Job): Job => ({
  ...job,
  prepare() {
    for (const path of GENERATED) rmSync(join(job.cwd, path), { recursive: true, force: true });
  },
});

function rulesync(): Job {
  const handlers = (names: string[]): object[] =>
    names.map((name) => ({ type: 'command', command: `node hooks/${name}.js` }));
  const hooks = {
    preToolUse: handlers(GUARDS),
    postToolUse: handlers(SIX.slice(3, 4)),
    stop: handlers(SIX.slice(4, 5)),
    sessionStart: handlers(SIX.slice(5)),
  };
  const cwd = makeRepo([], { '.rulesync/hooks.json': JSON.stringify({ version: 1, hooks }) });
  return {
    argv: ['node', peer('rulesync'), 'generate', '--targets', 'claudecode,codexcli,copilot', '--features', 'hooks'],
    cwd,
    env: ENV,
    expect: /settings\.json/,
  };
}

export function benchCommands(): void {
  const [three, nine] = [installedRepo(GUARDS), installedRepo(BUNDLED)];
  const time = medians(20, {
    node: { argv: ['node', EMPTY_SCRIPT], cwd: three, env: ENV },
    help: hookc(three, '--help'),
    list: hookc(three, 'list'),
    explain: { ...hookc(three, 'explain', 'cd src && git stash clear'), expect: /deny/ },
    install: afresh(hookc(makeRepo(SIX), 'install')),
    rulesync: afresh(rulesync()),
  });
  const building = (count: number): Job => afresh(hookc(makeRepo([], teamHooks(count)), 'build'));
  const build = medians(3, { fifty: building(50), many: building(500) });
  printTable(
    'The CLI',
    ['Command (target)', 'Result'],
    [
      ['Empty Node script', ms(time.node)],
      ['`--help` (at most 2x Node)', overNode(time.help, time.node, 2)],
      ['`list` (at most 4x Node)', overNode(time.list, time.node, 4)],
      ['`explain` (at most 8x Node)', overNode(time.explain, time.node, 8)],
      [
        '`install` of 6 hooks for 3 hosts (2x faster than `rulesync generate`)',
        `${ms(time.install)} against ${ms(time.rulesync)}, ${faster(time.install, time.rulesync, 2)}`,
      ],
      [
        '`build` of 50 hooks; of 500 (linear)',
        `${ms(build.fifty)}; ${ms(build.many)}, ${(build.many / build.fifty).toFixed(1)}x`,
      ],
    ],
  );

  const large = installedRepo([], teamHooks(100));
  const others = [
    ['validate'],
    ['install', '--check'],
    ['list'],
    ['explain', 'ls'],
    ['doctor', '--json'],
    ['log'],
    ['test'],
  ].map((args) => {
    // `doctor` exits 1 in a repo that no host trusts yet.
    const inRepo = (root: string): Job => ({
      ...hookc(root),
      argv: ['sh', '-c', '"$@"; [ $? -le 1 ]', 'sh', ...hookc(root, ...args).argv],
    });
    const own = medians(args[0] === 'test' ? 1 : 3, { nine: inRepo(nine), large: inRepo(large) });
    return [`\`${args.join(' ')}\``, ms(own.nine), ms(own.large)];
  });
  printTable('Other commands', ['Command', 'Nine bundled hooks', '100 hooks'], others);
}
