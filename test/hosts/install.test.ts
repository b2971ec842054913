// With all three hosts' files installed, a hook fires once per event, beside a hand-written hook.
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { hostsNamed } from '../../compiler/hosts/index.ts';
import { Repo } from '../support/repo.ts';
import { approveCodexHooks, codexHooks } from './support/codex-review.ts';
import { DRIVERS } from './support/drivers.ts';
import { git, hookc, hostTrusting, linesIn } from './support/sandbox.ts';

const counter = (guarded) => `
name: counter
description: Counts events and guards one file.
rules:
  - { id: count, event: [session-start, prompt, before-tool, after-tool, stop], script: count.js }
  - { id: guard, event: before-tool, when: { write: [sub/${guarded}] }, deny: Guarded by hookc }
`;

const byHand = (host) => `cat >/dev/null; echo hand-written-${host} >> "$FIRED"`;
const inGroup = (command) => JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: 'command', command }] }] } });

const FILES = {
  'hookc.yaml': 'source: agent-hooks\n',
  'agent-hooks/counter/hook.yaml': counter('guarded'),
  'agent-hooks/counter/count.js': `
    import { appendFileSync } from 'node:fs';
    export default (event) => { appendFileSync(process.env.FIRED, event.name + '\\n'); };`,
  'sub/file.txt': '',
  '.claude/settings.json': inGroup(byHand('claude')),
  '.codex/hooks.json': inGroup(byHand('codex')),
  '.github/hooks/mine.json': JSON.stringify({
    version: 1,
    hooks: { preToolUse: [{ type: 'command', bash: byHand('copilot') }] },
  }),
};

/** A denied call never reaches the counting script. */
const ONCE_EACH = ['after-tool', 'after-tool', 'before-tool', 'before-tool', 'prompt', 'session-start', 'stop'];
const CALLS = 3;

function committed(name = 'repo') {
  const repo = hookc(new Repo(FILES, name), 'install');
  git(repo, 'add', '--all');
  git(repo, 'commit', '--message', 'Add hooks');
  return repo;
}

/** A second checkout beside the repo. */
function checkout(repo, ...gitArguments) {
  git(repo, ...gitArguments, '../second');
  return { repo, root: '../second' };
}

function withoutGit() {
  const repo = new Repo(FILES);
  rmSync(repo.path('.git'), { recursive: true });
  return hookc(repo, 'install');
}

/** Paths are relative to the repo. `skipsHandWritten` lists the hosts that do not read their own config from there. */
const PLACES = {
  'the root': () => ({ repo: committed() }),
  'a subdirectory': () => ({ repo: committed(), cwd: 'sub', skipsHandWritten: ['claude'] }),
  "the root, after the agent's cd": () => ({ repo: committed(), first: 'cd sub' }),
  'a worktree': () => checkout(committed(), 'worktree', 'add'),
  'a subdirectory of a worktree': () => ({
    ...checkout(committed(), 'worktree', 'add'),
    cwd: '../second/sub',
    skipsHandWritten: ['claude'],
  }),
  'a path with spaces and non-ASCII letters': () => ({ repo: committed('mön dépôt 日本') }),
  'a subdirectory of such a path': () => ({
    repo: committed('mön dépôt 日本'),
    cwd: 'sub',
    skipsHandWritten: ['claude'],
  }),
  'a folder without git': () => ({ repo: withoutGit() }),
  'a fresh clone': () => ({ ...checkout(committed(), 'clone', '.'), trusted: '../second' }),
};

/** Plays two harmless calls and a write of `guarded`, and gives what fired. */
async function play(host, { repo, root = '.', cwd = root, first = 'true' }, guarded = 'guarded', settings = {}) {
  rmSync(repo.path('../fired'), { force: true });
  const step = { write: repo.path(`${root}/sub/${guarded}`), content: 'text\n' };
  const steps = [{ shell: first }, { shell: 'echo hello' }, step];
  const played = await host.play({ cwd: repo.path(cwd), steps, env: { FIRED: repo.path('../fired') }, ...settings });
  expect(played.exitCode, played.output).toBe(0);
  const fired = linesIn(repo, '../fired');
  return {
    ours: fired.filter((line) => !line.startsWith('hand-written')).sort(),
    handWritten: fired.filter((line) => line === `hand-written-${host.driver.host}`).length,
    guarded: !repo.has(step.write) && heardAfter(played, step).includes('Guarded by hookc'),
  };
}

const WORKING = { ours: ONCE_EACH, handWritten: CALLS, guarded: true };

describe.each(DRIVERS)('$host', (driver) => {
  test.each(Object.keys(PLACES))('fires each hook once, started in %s', async (name) => {
    const place = PLACES[name]();
    const host = hostTrusting(driver, place.repo.path(place.trusted ?? '.'));
    const handWritten = place.skipsHandWritten?.includes(driver.host) ? 0 : CALLS;
    expect(await play(host, place)).toEqual({ ...WORKING, handWritten });
  });

  test('cannot find the hooks from a subdirectory of a folder without git', async () => {
    const repo = withoutGit();
    expect((await play(hostTrusting(driver, repo.root), { repo, cwd: 'sub' })).ours).toEqual([]);
  });

  test('fires in a subdirectory of a fresh clone, after `hookc install` where a personal config is needed', async () => {
    const { repo } = checkout(committed(), 'clone', '.');
    repo.root = repo.path('../second');
    const host = hostTrusting(driver, repo.root);
    if (hostsNamed(driver.host)[0].personalConfig) {
      expect((await play(host, { repo, cwd: 'sub' }, 'other')).ours).toEqual([]);
      hookc(repo, 'install');
    }
    expect(await play(host, { repo, cwd: 'sub' })).toMatchObject({ ours: ONCE_EACH, guarded: true });
  });

  test('runs only the hand-written hook after uninstall', async () => {
    const repo = hookc(committed(), 'uninstall');
    expect(await play(hostTrusting(driver, repo.root), { repo })).toEqual({
      ours: [],
      handWritten: CALLS,
      guarded: false,
    });
  });

  test('fires a --user hook once in any repo, from a subdirectory too', async () => {
    const author = new Repo(FILES);
    hookc(author, 'add', '--user', author.path('agent-hooks/counter'));
    const repo = new Repo({ 'sub/file.txt': '' });
    const host = hostTrusting(driver, repo.root, author.home);
    for (const cwd of ['.', 'sub']) expect(await play(host, { repo, cwd })).toEqual({ ...WORKING, handWritten: 0 });
  });
});

test("Codex's reviews, of a hand-written hook and of ours, survive install and a change of rules", async () => {
  const repo = new Repo(FILES);
  const host = hostTrusting(
    DRIVERS.find((driver) => driver.host === 'codex'),
    repo.root,
  );
  const reviewed = { needsReview: true };
  await approveCodexHooks(host, repo.root);
  hookc(repo, 'install');
  expect(await play(host, { repo }, 'unreviewed', reviewed)).toEqual({ ours: [], handWritten: CALLS, guarded: false });

  await approveCodexHooks(host, repo.root);
  expect(await play(host, { repo }, 'guarded', reviewed)).toEqual(WORKING);

  repo.write({ 'agent-hooks/counter/hook.yaml': `${counter('another')}onError: deny\ntimeout: 20\n` });
  hookc(repo, 'install');
  expect(await play(host, { repo }, 'another', reviewed)).toEqual(WORKING);
  expect((await codexHooks(host, repo.root)).filter(({ trustStatus }) => trustStatus !== 'trusted')).toEqual([]);
});
