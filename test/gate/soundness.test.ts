import { chmodSync, readFileSync, symlinkSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { fileWords, opaqueWords } from '../../compiler/engine/shell/vocabulary.ts';
import { agentIn, hookFiles } from '../support/hooks.ts';
import { readCall, shellCall } from '../support/payloads.ts';
import { HOST_NAMES, Repo } from '../support/repo.ts';
import { launch, needs, SHELLS, unsound } from './harness.ts';

const SEED = Number(process.env.SEED ?? 20270104);
const SAMPLES = Number(process.env.SAMPLES ?? 500);

const OWN_RULES = [
  { when: { command: { program: 'Terra*', args: [['apply', 'de?troy']] } }, deny: 'x' },
  { when: { command: { program: 'tool', flags: ['-x', '--extra'] } }, deny: 'x' },
  { when: { command: { args: ['prod'] } }, deny: 'x' },
  { when: { write: ['infra/prod/**', '*.Gen.ts', '~/.profile', 'résumé.txt'] }, deny: 'x' },
  { when: { read: 'Private/*.txt' }, deny: 'x' },
  { when: { command: 'watched' }, run: ['true'], background: true },
];

function installed(files) {
  const repo = new Repo(
    {
      ...files,
      '.env': '',
      'src/a.ts': '',
      'pkg/yarn.lock': '',
      'Private/a.txt': '',
      'gen/a.Gen.ts': '',
      '../home/.ssh/id_rsa': '',
    },
    'my répo',
  );
  for (const [link, target] of [
    ['link', '.env'],
    ['door', 'Private'],
    ['src/up', '..'],
    ['dangling', 'b.Gen.ts'],
  ])
    symlinkSync(target, repo.path(link));
  expect(repo.hookc('install').status).toBe(0);
  return repo;
}

const GUARDS = 'hooks: { block-dangerous-commands: {}, protect-secrets: {}, protect-files: {} }\n';
const guarded = installed({ 'hookc.yaml': GUARDS });
const custom = installed({ 'hookc.yaml': 'source: src/hooks\n', ...hookFiles('own', { rules: OWN_RULES }) });

const PROGRAMS =
  'python make grep git git git rm cat cat ls echo npm npx tee touch grep rg sed chmod dd mkfs.ext4 Terraform tool watched hookc nice time timeout command CAT /bin/rm Remove-Item del cd pushd'.split(
    ' ',
  );
const WORDS = [
  ...'push reset clean stash clear checkout restore commit rm show apply destroy prod remove uninstall 5 x=1 && || | 2>&1'.split(
    ' ',
  ),
  ...'-m -mtool -rh -f -rf -r -R -i -n -x -ax --extra --ext --hard --force -- -o -o.env -flink --file=link of=link if=.env -Recurse +main'.split(
    ' ',
  ),
  ...'. .. / a.txt src src/a.ts ./src/ .env .ENV link link/ door door/a.txt a.txt src/up/link dangling pkg gen infra infra/prod .git Private id_rsa k.key yarn.lock HEAD:link /dev/sda /etc'.split(
    ' ',
  ),
];

function generated(repo, host) {
  const program = fc.oneof(
    { weight: 3, arbitrary: fc.constantFrom(...PROGRAMS) },
    fc.constantFrom(...fileWords.read, ...fileWords.write, ...opaqueWords),
  );
  const word = fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...WORDS, repo.root, repo.home, `${repo.root}/link`) },
    program,
  );
  const path = fc
    .array(fc.constantFrom(...WORDS.slice(-30), '~', 'résumé.txt', 'a b'), { minLength: 1, maxLength: 2 })
    .map((parts) => parts.join('/'));
  const cwd = fc.constantFrom(
    ...['.', '.', '.', '.', 'src', 'door', 'Private', '.git', '../home/.ssh', 'absent'].map((folder) =>
      repo.path(folder),
    ),
  );
  const call = fc.oneof(
    {
      weight: 5,
      arbitrary: fc
        .tuple(cwd, program, fc.array(word, { maxLength: 4 }))
        .map(([at, first, rest]) => shellCall(host, at, [first, ...rest].join(' '))),
    },
    fc.tuple(cwd, path, fc.boolean()).map(([at, file, whole]) => readCall(host, at, whole ? `${at}/${file}` : file)),
  );
  return fc.sample(call, { seed: SEED, numRuns: SAMPLES }).map((payload) => JSON.stringify(payload));
}

/** A harmless payload with one piece of JSON inserted or swapped in. */
function damaged(repo, host) {
  const text = JSON.stringify(shellCall(host, repo.root, 'ls'));
  const again = (key, value) => `,"${key}":${value}`;
  const pieces = [
    ...'"{}[],:\\\n 0-e',
    '',
    '\\u0041',
    '\\"',
    'null',
    again('tool_input', '{}'),
    again('toolArgs', 1),
    again('command', '"tool -x"'),
    again('cwd', 0),
    again('tool_name', '{"a":1}'),
  ];
  const places = [...text.matchAll(/[{}:,"]|$/g)].map(({ index }) => index);
  const edit = fc.tuple(fc.constantFrom(...places), fc.constantFrom(...pieces), fc.nat(2));
  return fc
    .sample(edit, { seed: SEED, numRuns: SAMPLES / 2 })
    .map(([at, piece, cut]) => text.slice(0, at) + piece + text.slice(at + cut));
}

function corpus(repo, host) {
  const lines = ['commands', 'secret-files'].flatMap((name) =>
    readFileSync(`test/fixtures/corpus/${name}.jsonl`, 'utf8').trim().split('\n'),
  );
  const moved = lines.map((line) => JSON.parse(line.replaceAll('/home/user', repo.home)));
  return moved.map(({ command, path }) =>
    JSON.stringify(command ? shellCall(host, repo.root, command) : readCall(host, repo.root, path)),
  );
}

test.for([
  ['generated calls', 'the guards', 'claude', guarded, generated],
  ['generated calls', 'other rules', 'codex', custom, generated],
  ['damaged payloads', 'other rules', 'claude', custom, damaged],
  ['damaged payloads', 'other rules', 'copilot', custom, damaged],
  ['the corpus', 'the guards', 'copilot', guarded, corpus],
])(
  'on %s, with %s on %s, it skips only what the runtime would pass',
  { timeout: 600_000 },
  async ([, , host, repo, make]) => {
    const payloads = make(repo, host);
    const needed = await needs(repo, host, payloads);
    expect(needed.filter((when) => when === 'now').length).toBeGreaterThan(10);
    for (const shell of SHELLS) {
      const done = launch(repo, host, shell, payloads);
      expect(unsound(payloads, done, needed), shell).toEqual([]);
      expect(done.filter((when) => when === 'skip').length, shell).toBeGreaterThan(10);
    }
  },
);

describe.each(SHELLS)('under %s', (shell) => {
  test.each(HOST_NAMES)('ordinary calls on %s skip Node', (host) => {
    const commands = [
      'ls',
      'git status',
      'npm test',
      'python -m pytest',
      'make test',
      'git diff HEAD',
      'cat src/a.ts',
      'npm run lint 2>&1 | tail -20',
      'grep -rn TODO src',
    ];
    const payloads = [
      ...commands.map((command) => shellCall(host, guarded.root, command)),
      readCall(host, guarded.root, guarded.path('src/a.ts')),
    ];
    const texts = payloads.map((payload) => `${JSON.stringify(payload)}${host === 'claude' ? '\n' : ''}`);
    expect(launch(guarded, host, shell, texts)).toEqual(texts.map(() => 'skip'));
  });

  test('an observer alone does not hold the call up', () => {
    expect(launch(custom, 'codex', shell, [JSON.stringify(shellCall('codex', custom.root, 'watched'))])).toEqual([
      'later',
    ]);
  });

  test('nor does it hold the pipes that the host waits on', () => {
    custom.write({ '../bin/node': '#!/bin/sh\nuntil [ -e released ]; do sleep 0.1; done; rm released' });
    chmodSync(custom.path('../bin/node'), 0o755);
    const env = { PATH: `${custom.path('../bin')}:${process.env.PATH}` };
    expect(agentIn(custom, 'codex', { shell: [shell, '-c'], env }).shell('watched').stdout).toBe('');
    custom.write({ released: '' });
    return vi.waitFor(() => expect(custom.has('released')).toBe(false), 20_000);
  });

  test('a Node that rejects the start-up flag is started without it', () => {
    guarded.write({ '../bin/node': `#!/bin/sh\ncase $1 in --no-*) exit 9;; esac; exec ${process.execPath} "$@"` });
    chmodSync(guarded.path('../bin/node'), 0o755);
    const env = { PATH: `${guarded.path('../bin')}:${process.env.PATH}` };
    expect(agentIn(guarded, 'codex', { shell: [shell, '-c'], env }).shell('cat .env').decision).toBe('deny');
  });

  test('a broken pre-check hands every call to Node', () => {
    const path = '.codex/hooks/hookc/codex.PreToolUse.sh';
    const whole = custom.read(path);
    const cuts = Array.from({ length: 20 }, (_, step) => whole.slice(0, (step * whole.length) / 19 - (step && 9)));
    for (const broken of [...cuts, whole.replaceAll('\n', '\r\n'), 'echo junk; exit 0', 'exit 2', '<<<<<<< ours\n']) {
      custom.write({ [path]: broken });
      expect(agentIn(custom, 'codex', { shell: [shell, '-c'] }).shell('tool -x'), broken.slice(-40)).toMatchObject({
        status: 0,
        decision: 'deny',
      });
    }
    custom.write({ [path]: whole });
  });
});
