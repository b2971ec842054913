import { execFileSync } from 'node:child_process';
import { describe, expect, test, vi } from 'vitest';
import { agentIn, quickAgentIn, repoWith } from '../support/hooks.ts';
import { HOST_NAMES } from '../support/repo.ts';

const on = (program) => ({ when: { command: program } });
const script = (body) => `import * as hookc from 'hookc';\nexport default ${body};\n`;

const repo = repoWith(
  {
    h: {
      options: { words: { type: 'array', default: ['a b', 'c'] } },
      rules: [
        { ...on('asks'), ask: 'Sure?' },
        { ...on('warns'), warn: 'Careful {not-a-placeholder} {options.words} {env.WHO}' },
        { ...on('informs'), context: 'For the agent.' },
        { ...on('tells'), tell: 'For the user.' },
        { ...on('checked'), require: ['node', '{hook}/check.cjs', '{options.words}'] },
        { ...on('absent'), require: ['no-such-program'] },
        { ...on('soft'), deny: 'No.', mode: 'warn' },
        { ...on('watched'), deny: 'No.', mode: 'observe' },
        { ...on('scripted'), script: 'decide.ts' },
        { ...on('waits'), script: 'waits.js' },
        { ...on('rewritten'), script: 'rewrite.ts' },
        { ...on('forbidden'), deny: 'Forbidden.' },
        { ...on('seen'), run: ['cp', '{hook}/check.cjs', 'seen-{event.host}'], background: true },
        { event: 'after-tool', when: { write: '*.txt' }, run: ['node', '{hook}/check.cjs', '{files}'] },
        { event: 'session-start', context: { run: ['echo', 'branch main'] } },
        { event: 'stop', require: ['test', '-f', 'fixed'], rounds: 2 },
      ],
      files: {
        'check.cjs':
          "console.log(JSON.stringify([JSON.parse(require('fs').readFileSync(0)).name, process.cwd(), ...process.argv.slice(2)])); process.exit(1);",
        'decide.ts': script('(event, { subjects }) => hookc.deny(`shared ${subjects[0].command.operands}`)'),
        'codex/decide.js': script("() => hookc.deny('own')"),
        'waits.js': script("async (_, { run }) => hookc.context((await run(['echo', 'later'])).stdout.trim())"),
        'rewrite.ts': script("(event) => hookc.rewrite({ command: event.tool.command.replace('rewritten ', '') })"),
      },
    },
  },
  { '$(touch x) -a.txt': '' },
);

describe.each(HOST_NAMES)('%s', (host) => {
  const agent = quickAgentIn(repo, host, { env: { WHO: '{state}' } });

  test('ask asks, or denies where it cannot', () => {
    expect(agent.shell('asks')).toMatchObject({ decision: host === 'codex' ? 'deny' : 'ask', reason: '[h/r0] Sure?' });
  });

  test('texts reach the agent, the user, or both', () => {
    const warning = '[h/r1] Careful {not-a-placeholder} a b, c {state}';
    expect(agent.shell('warns')).toMatchObject({ decision: 'pass', context: warning, notice: warning });
    expect(agent.shell('informs')).toMatchObject({ context: 'For the agent.', notice: '' });
    expect(agent.shell('tells')).toMatchObject({ context: '', notice: '[h/r3] For the user.' });
    expect(agent.start().context).toBe('branch main');
  });

  test('deny beats ask; short of a deny every context is kept', () => {
    expect(agent.shell('asks; forbidden; informs')).toMatchObject({
      decision: 'deny',
      reason: expect.stringContaining('[h/r11] Forbidden.'),
      context: '',
    });
    expect(agent.shell('informs; waits').context).toBe('For the agent.\n\nlater');
  });

  test('a check gets the event and spread arguments in the root, and its output is the reason', () => {
    const { decision, reason } = agent.shell('checked');
    expect(decision).toBe('deny');
    expect(reason).toContain(JSON.stringify(['before-tool', repo.root, 'a b', 'c']));
  });

  test('a missing program is an error, not a denial', () => {
    expect(agent.shell('absent')).toMatchObject({
      decision: 'pass',
      notice: expect.stringContaining('no-such-program was not found'),
    });
  });

  test('modes soften a denial, and HOOKC_MODE overrides them', () => {
    expect(agent.shell('soft')).toMatchObject({ decision: 'pass', context: '[h/r6] No.' });
    expect(agent.shell('watched').stdout).toBe('');
    expect(quickAgentIn(repo, host, { env: { HOOKC_MODE: 'other=observe, h=warn' } }).shell('forbidden').decision).toBe(
      'pass',
    );
  });

  test("a host's own script replaces the shared one", () => {
    expect(agent.shell('scripted a b').reason).toBe(host === 'codex' ? '[h/r8] own' : '[h/r8] shared a,b');
  });

  test('guards judge a rewritten input', () => {
    expect(agent.shell('rewritten ls').reply.hookSpecificOutput.updatedInput).toEqual({ command: 'ls' });
    expect(agent.shell('rewritten forbidden').decision).toBe('deny');
  });

  test("a file's name stays one argument, and a failed run goes to the agent", () => {
    const { decision, context } = agent.wrote('$(touch x) -a.txt');
    expect(decision).toBe('pass');
    expect(context).toContain(JSON.stringify(repo.path('$(touch x) -a.txt')));
    expect(repo.has('x')).toBe(false);
  });

  test('a background command does not run when its condition could not be judged', () => {
    quickAgentIn(repo, host, { env: { HOOKC_BACKGROUND: 'wait' } }).shell(`echo ${'{a,b}'.repeat(20)}`);
    expect(repo.has(`seen-${host}`)).toBe(false);
  });

  test('a background command runs after the answer', async () => {
    expect(agent.shell('seen').stdout).toBe('');
    await vi.waitFor(() => expect(repo.has(`seen-${host}`)).toBe(true), 20_000);
  });

  test('a stop is refused for so many rounds, then given up visibly, and afresh on the next stop', () => {
    const stops = [false, true, true, false].map((continued) => agent.stop(continued));
    expect(stops.map(({ decision }) => decision)).toEqual(['deny', 'deny', 'pass', 'deny']);
    expect(stops[2].notice).toContain('Gave up after 2 rounds');
  });
});

test("as a plugin, a hook runs a repo's own code only after the opt-in", () => {
  const plugins = repoWith(
    { p: { rules: [{ event: 'stop', require: ['sh', 'check.sh'] }] } },
    { 'check.sh': 'exit 1' },
  );
  const [handler] = JSON.parse(plugins.read('dist/plugins/p/hooks/hooks.json')).hooks.Stop[0].hooks;
  const agent = agentIn(plugins, 'claude', { handler, env: { CLAUDE_PLUGIN_ROOT: plugins.path('dist/plugins/p') } });
  expect(agent.stop()).toMatchObject({
    decision: 'pass',
    notice: expect.stringContaining('git config hookc.trusted true'),
  });
  execFileSync('git', ['config', 'hookc.trusted', 'true'], { cwd: plugins.root });
  expect(agent.stop().decision).toBe('deny');
});

test('a script has a folder for each session, and can end a program before its own time is up', () => {
  const body = `async (_, { sessionState, deadline, run }) => {
    const ending = await run(['sleep', '30'], { timeoutMs: 1 }).then(() => 'waited', () => 'ended');
    return hookc.context(JSON.stringify({ sessionState, ending, hasTime: deadline > Date.now() }));
  }`;
  const own = repoWith({ s: { rules: [{ event: 'session-start', script: 's.js' }], files: { 's.js': script(body) } } });
  const [first, again, other] = ['a', 'a', 'b'].map((session_id) =>
    JSON.parse(quickAgentIn(own, 'claude').fire('session-start', { session_id, cwd: own.root }).context),
  );
  expect(first).toMatchObject({ ending: 'ended', hasTime: true });
  expect(own.has(first.sessionState)).toBe(true);
  expect(again).toEqual(first);
  expect(other.sessionState).not.toBe(first.sessionState);
});
