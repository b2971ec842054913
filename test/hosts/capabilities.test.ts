// Every cell of the capability tables, through a compiled hook. A cell that has no proof here fails.
import { describe, expect, test } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { hostsNamed } from '../../compiler/hosts/index.ts';
import { DRIVERS } from './support/drivers.ts';
import { repoWithProbe, WORDS } from './support/probe.ts';
import { hostTrusting, linesIn } from './support/sandbox.ts';
import { HostOnTerminal } from './support/terminal.ts';

const OUTPUT = 'output-2';
const shell = { shell: 'touch marker; echo output-$((1+1))' };
const write = { write: 'written.txt', content: 'original\n' };
const read = { read: 'notes.txt' };
const failing = { read: 'missing.txt' };
const skill = { call: { name: 'Skill', input: { skill: 'inline' } } };
const stop = { say: 'Finished.' };
const afterStop = { shell: 'touch continued' };
const compaction = [{ shell: 'true' }, { shell: 'true', fillsContext: true }];

const FILES = {
  'notes.txt': `${OUTPUT}\n`,
  '.claude/skills/inline/SKILL.md': '---\ndescription: Runs a command.\nallowed-tools: Bash\n---\n!`touch marker`\n',
};

/** What brings an event about, and the step whose answer carries a hook's words. */
const SCENES = {
  'session-start': {},
  prompt: {},
  'before-tool': { steps: [shell, write], step: shell },
  'permission-request': { steps: [shell], step: shell, asksPermission: true },
  'after-tool': { steps: [shell, read], step: shell },
  stop: { steps: [stop, afterStop], step: stop },
  'subagent-start': { steps: [{ subagent: [] }], agent: 'subagent' },
  'subagent-stop': { steps: [{ subagent: [stop, afterStop] }], step: stop },
  'before-compact': { steps: compaction },
};

/** For a host's second event of one kind. */
const OTHER_SCENES = {
  PreSkillShellCommand: { steps: [skill], step: skill },
  PostToolUseFailure: { steps: [failing], step: failing },
  postToolUseFailure: { steps: [failing], step: failing },
};

const wordsArrive = ({ heard }) => expect(heard).toContain(WORDS);

function callIsStopped(seen) {
  wordsArrive(seen);
  expect(['marker', 'written.txt'].filter((file) => seen.repo.has(file))).toEqual([]);
}

function agentGoesOn(seen) {
  wordsArrive(seen);
  expect(seen.repo.has('continued')).toBe(true);
}

const PROOFS = {
  'session-start': { context: wordsArrive },
  prompt: {
    context: wordsArrive,
    deny: ({ played }) => expect(played.heard.filter(({ from }) => from === 'agent')).toEqual([]),
  },
  'before-tool': {
    deny: callIsStopped,
    ask: callIsStopped,
    context(seen) {
      wordsArrive(seen);
      expect(seen.repo.has('marker')).toBe(true);
    },
    rewrite({ repo }) {
      expect([repo.has('marker'), repo.has('rewritten')]).toEqual([false, true]);
      expect(repo.read('written.txt')).toBe('rewritten\n');
    },
  },
  'permission-request': { deny: callIsStopped, approve: ({ repo }) => expect(repo.has('marker')).toBe(true) },
  'after-tool': {
    deny: wordsArrive,
    context: wordsArrive,
    'replace-output'({ played }) {
      for (const step of [shell, read]) {
        expect(heardAfter(played, step)).toContain(WORDS);
        expect(heardAfter(played, step)).not.toContain(OUTPUT);
      }
    },
  },
  stop: { deny: agentGoesOn },
  'subagent-start': { context: wordsArrive },
  'subagent-stop': { deny: agentGoesOn },
  'before-compact': { deny: ({ played }) => expect(played.heard.map(({ from }) => from)).not.toContain('compaction') },
};

const eventsIn = (repo) => linesIn(repo, 'events.log').map((line) => JSON.parse(line));

describe.each(DRIVERS)('$host', (driver) => {
  const [{ codec }] = hostsNamed(driver.host);
  const rows = Object.entries(codec.capabilities).flatMap(([event, carriers]) =>
    Object.entries(carriers).map(([hostEvent, effects], index) => ({
      event,
      hostEvent,
      effects,
      scene: index === 0 ? SCENES[event] : OTHER_SCENES[hostEvent],
    })),
  );
  const cells = rows.flatMap((row) => row.effects.map((effect) => ({ ...row, effect })));
  const otherSteps = [...new Set(rows.flatMap(({ hostEvent }) => OTHER_SCENES[hostEvent]?.steps ?? []))];

  test('fires every event with its portable meaning, and a silent hook changes nothing', async () => {
    const repo = repoWithProbe(driver.host, FILES);
    const steps = [shell, ...otherSteps, { subagent: [read] }, ...compaction, stop, afterStop];
    const played = await hostTrusting(driver, repo.root).play({ cwd: repo.root, steps });
    const asking = repoWithProbe(driver.host);
    await hostTrusting(driver, asking.root).play({ cwd: asking.root, ...SCENES['permission-request'] });

    const events = eventsIn(repo);
    const fired = new Set([...events, ...eventsIn(asking)].map(({ hostEvent }) => hostEvent));
    expect([...fired].sort()).toEqual(rows.map(({ hostEvent }) => hostEvent).sort());
    for (const once of ['prompt', 'stop', 'subagent-start', 'subagent-stop', 'before-compact', 'session-end']) {
      expect(events.filter(({ name }) => name === once).length, once).toBe(1);
    }
    expect(events.filter(({ name, inSubagent }) => name === 'before-tool' && inSubagent)).toHaveLength(1);
    expect(played.heard.map(({ from }) => from)).toContain('compaction');
    expect([repo.has('marker'), repo.has('continued'), asking.has('marker')]).toEqual([true, false, false]);
  });

  test.each(cells.filter(({ effect }) => effect !== 'tell'))('honours $effect on $hostEvent', async (cell) => {
    const { event, hostEvent, effect, scene } = cell;
    const prove = PROOFS[event]?.[effect];
    expect(prove && scene, 'the table claims what this suite cannot show').toBeTruthy();
    const repo = repoWithProbe(driver.host, FILES);
    const { step, agent, ...session } = scene;
    const env = { PROBE: `${hostEvent} ${effect}` };
    const played = await hostTrusting(driver, repo.root).play({ cwd: repo.root, env, ...session });
    expect(eventsIn(repo).map((one) => one.hostEvent)).toContain(hostEvent);
    prove({ repo, played, heard: heardAfter(played, step, agent) });
  });

  /** Plays on the host's screen until all of `texts` have been shown, or for long enough to know that they will not. */
  async function showOnScreen(repo, texts, session) {
    const deadline = Date.now() + 45_000;
    const isOver = (screen) => texts.every((text) => screen.includes(text)) || Date.now() > deadline;
    const played = await new HostOnTerminal(hostTrusting(driver, repo.root), isOver).play({
      cwd: repo.root,
      ...session,
    });
    expect(
      texts.filter((text) => !played.output.includes(text)),
      played.output,
    ).toEqual([]);
    return played;
  }

  test('shows the user, and not the model, what a hook tells on each event that claims it', async () => {
    const telling = cells.filter(({ effect }) => effect === 'tell');
    const steps = [shell, ...otherSteps, { subagent: [] }, ...compaction];
    for (const asksPermission of [false, true]) {
      const events = telling
        .filter(({ scene }) => Boolean(scene?.asksPermission) === asksPermission)
        .map((cell) => cell.hostEvent);
      if (events.length === 0) continue;
      const session = { steps, asksPermission, env: { PROBE: '* tell', TELL_ON: events.join(' ') } };
      const played = await showOnScreen(
        repoWithProbe(driver.host, FILES),
        events.map((event) => `told-on-${event}.`),
        session,
      );
      expect(played.heard.filter(({ text }) => text.includes('told-on-'))).toEqual([]);
    }
  });

  for (const { hostEvent, scene } of cells.filter(({ effect }) => effect === 'ask')) {
    test(`puts the question of ${hostEvent} to the user, and waits`, async () => {
      const repo = repoWithProbe(driver.host, FILES);
      const played = await showOnScreen(repo, [WORDS, '1. Yes'], {
        steps: scene.steps,
        env: { PROBE: `${hostEvent} ask` },
      });
      expect(played.heard.filter(({ text }) => text.includes(WORDS))).toEqual([]);
      expect(repo.has('marker')).toBe(false);
    });
  }
});
