// The launcher and the runtime in real sessions. CI runs this with the resident, and again with HOOKC_RESIDENT=off.
import { cpSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { driver as codex } from '../../compiler/hosts/codex/driver.ts';
import { repoWith } from '../support/hooks.ts';
import { Repo } from '../support/repo.ts';
import { DRIVERS } from './support/drivers.ts';
import { git, HAS_RESIDENT, hookc, hostTrusting, linesIn } from './support/sandbox.ts';

const SECRET = 'made-up-value-1234';

/** The scripted model is quicker than a resident's start, so later steps would never meet one. */
const WARM_UP = {
  shell: HAS_RESIDENT
    ? 'for i in $(seq 400); do [ -e ~/.local/state/hookc/residents/*/offer ] && break; sleep 0.05; done; ls ~/.local/state/hookc/residents/*'
    : 'true',
};

async function play(driver, repo, steps, env = {}) {
  const played = await hostTrusting(driver, repo.root).play({ cwd: repo.root, steps, env });
  expect(played.exitCode, played.output).toBe(0);
  return played;
}

function expectRefused(played, steps) {
  for (const step of steps) expect(heardAfter(played, step)).toContain('[protect-secrets/read-secret-file]');
  expect(played.heard.filter(({ text }) => text.includes(SECRET))).toEqual([]);
}

let collection: Repo;
beforeAll(() => {
  const settings = { source: 'own', hooks: { 'protect-secrets': { options: { extra: ['secrets/'] } } } };
  collection = hookc(new Repo({ 'hookc.yaml': JSON.stringify(settings), 'own/.keep': '' }), 'build');
});

describe.each(DRIVERS)('$host', (driver) => {
  test(`has its tool calls decided by ${HAS_RESIDENT ? 'one resident' : 'a process each'}`, async () => {
    const note = ['sh', '-c', 'ps -ww -o pid= -o args= -p $PPID >> deciders'];
    const rules = [
      { when: { command: 'echo' }, require: note },
      { when: { command: 'touch' }, deny: 'Not that.' },
    ];
    const repo = repoWith({ notes: { rules } });
    const denied = { shell: 'touch marker' };
    // Claude Code now and then goes on without waiting for a session's first command.
    const played = await play(driver, repo, [
      { ...WARM_UP },
      WARM_UP,
      { shell: 'echo one' },
      denied,
      { shell: 'echo two' },
    ]);

    if (HAS_RESIDENT) expect(heardAfter(played, WARM_UP)).toContain('0.in');
    const deciders = linesIn(repo, 'deciders');
    expect(
      deciders.map((line) => line.includes('--resident')),
      deciders.join('\n'),
    ).toEqual([HAS_RESIDENT, HAS_RESIDENT]);
    expect(new Set(deciders).size).toBe(HAS_RESIDENT ? 1 : 2);
    expect(heardAfter(played, denied)).toContain('[notes/r1] Not that');
    expect(repo.has('marker')).toBe(false);
  });

  test('keeps the model out of a folder that a copy from dist/ has as an option', async () => {
    const repo = new Repo({ 'secrets/a.txt': SECRET, 'open/a.txt': 'for all to see' });
    cpSync(collection.path(`dist/${driver.host}`), repo.root, { recursive: true });
    const open = { read: 'open/a.txt' };
    const [first, ...later] = [{ read: 'secrets/a.txt' }, { read: 'secrets/a.txt' }, { shell: 'cat secrets/a.txt' }];
    const played = await play(driver, repo, [first, WARM_UP, ...later, open]);
    expectRefused(played, [first, ...later]);
    expect(heardAfter(played, open)).toContain('for all to see');
  });

  test('stays guarded when its first step stashes the uncommitted hooks', async () => {
    const repo = new Repo({ '.gitignore': '.env\n', '.env': `NAME=${SECRET}\n` });
    git(repo, 'add', '--all');
    git(repo, 'commit', '--message', 'Start');
    hookc(repo, 'add', 'protect-secrets');
    const reads = [{ shell: 'cat .env' }, { shell: 'sleep 1' }, { shell: 'cat .env' }];
    const played = await play(driver, repo, [{ shell: 'git stash -u' }, ...reads]);
    expect(['hookc.yaml', '.env'].filter((file) => repo.has(file))).toEqual(['.env']);
    expectRefused(played, [reads[0], reads[2]]);
  });

  test.each([
    ['a BASH_ENV file that prints', (repo) => ({ BASH_ENV: repo.path('../start.sh') })],
    [
      'NODE_OPTIONS that load a file that prints',
      (repo) => ({ NODE_OPTIONS: `--require ${repo.path('../start.cjs')}` }),
    ],
    ['SHELLOPTS=errexit', () => ({ SHELLOPTS: 'errexit' })],
  ])('holds a denial under %s', async (_, envFor) => {
    const repo = new Repo({
      '.env': `NAME=${SECRET}\n`,
      '../start.sh': 'echo Welcome\n',
      '../start.cjs': "console.log('Welcome');\n",
    });
    hookc(repo, 'add', 'protect-secrets');
    const reads = [{ shell: 'cat .env' }, { shell: 'cat .env' }];
    const played = await play(driver, repo, [reads[0], WARM_UP, reads[1], { shell: 'touch free' }], envFor(repo));
    expectRefused(played, reads);
    expect(repo.has('free')).toBe(true);
  });
});

test('1,500 lines of context reach the model whole on Codex, before and after a tool', async () => {
  const textFor = (event) => Array.from({ length: 1500 }, (_, index) => `${event} line ${index}`).join('\n');
  const events = ['before-tool', 'after-tool'];
  const rules = events.map((event) => ({ event, when: { command: 'echo' }, context: textFor(event) }));
  const step = { shell: 'echo hello' };
  const played = await play(codex, repoWith({ long: { rules } }), [WARM_UP, step]);
  for (const event of events) expect(heardAfter(played, step)).toContain(textFor(event));
});
