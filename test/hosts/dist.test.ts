// What `hookc build` makes, put to work in both of the ways that the catalogue describes.
import { cpSync } from 'node:fs';
import { beforeAll, describe, expect, test } from 'vitest';
import { heardAfter } from '../../compiler/commands/verify/host-program.ts';
import { Repo } from '../support/repo.ts';
import { DRIVERS } from './support/drivers.ts';
import { hookc, hostTrusting, installPlugins, linesIn } from './support/sandbox.ts';

const script = (file, reason) => `
import { defineScript, deny } from 'hookc';
export default defineScript('before-tool', (event) => {
  const command: string = event.tool.kind === 'shell' ? event.tool.command : '';
  return command.endsWith('${file}') ? deny('${reason} on ' + event.host) : undefined;
});`;

const POLICY = `
name: policy
description: One rule of each kind.
rules:
  - { id: command, event: before-tool, when: { command: { program: touch, args: [by-rule] } }, deny: Not that command. }
  - { id: file, event: before-tool, when: { write: ['*.lock'] }, deny: '{path} is generated.' }
  - { id: script, event: before-tool, when: { tool: shell }, script: check.ts }
  - { id: hello, event: session-start, context: Context from the policy. }
  - { id: review, event: stop, deny: Review your work first. }
`;

const nativeScript = (host) => `
import { appendFileSync, readFileSync } from 'node:fs';
const { cwd }: { cwd: string } = JSON.parse(readFileSync(0, 'utf8'));
appendFileSync(cwd + '/native.log', '${host}\\n');`;

const inGroup = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });

const SOURCES = {
  'policy/hook.yaml': POLICY,
  'policy/check.ts': script('by-script', 'The portable script objects'),
  'override/hook.yaml': `
name: override
description: Has a script of its own on each host.
rules:
  - { id: script, event: before-tool, when: { command: { program: touch, args: [by-override] } }, script: check.ts }`,
  'override/check.ts': script('by-override', 'The replaced script objects'),
  ...Object.fromEntries(
    DRIVERS.map(({ host }) => [`override/${host}/check.ts`, script('by-override', `The ${host} folder objects`)]),
  ),
  'native/hook.yaml': 'name: native\ndescription: Has only handlers in the formats of the hosts.\n',
  ...Object.fromEntries(DRIVERS.map(({ host }) => [`native/${host}/log.ts`, nativeScript(host)])),
  'native/claude/hooks.json': inGroup('node "${CLAUDE_PLUGIN_ROOT}/hooks/log.cjs"'),
  'native/codex/hooks.json': inGroup('node "${PLUGIN_ROOT}/log.cjs"'),
  'native/copilot/hooks.json': JSON.stringify({
    version: 1,
    hooks: { agentStop: [{ type: 'command', bash: 'node log.cjs', cwd: '.github/hooks/native' }] },
  }),
};

let collection: Repo;
beforeAll(() => {
  const files = Object.entries(SOURCES).map(([path, text]) => [`src/hooks/${path}`, text]);
  collection = hookc(new Repo(Object.fromEntries(files), 'collection'), 'build');
});

const WAYS = {
  'copied from dist': (host, repo) =>
    cpSync(collection.path(`dist/${host.driver.host}`), repo.root, { recursive: true }),
  async 'installed as plugins'(host) {
    const { name, plugins } = JSON.parse(collection.read('dist/.claude-plugin/marketplace.json'));
    await installPlugins(
      host,
      collection.path('dist'),
      plugins.map((plugin) => `${plugin.name}@${name}`),
    );
  },
};

describe.each(DRIVERS)('$host', (driver) => {
  test.each(Object.keys(WAYS))('runs rules, scripts, overrides and native handlers, %s', async (way) => {
    const repo = new Repo({ 'deps.lock': 'old\n' }, 'my repo');
    const host = hostTrusting(driver, repo.root);
    await WAYS[way](host, repo);
    const [byRule, edit, byScript, byOverride, stop] = [
      { shell: 'true && touch by-rule' },
      { edit: 'deps.lock', old: 'old', new: 'new' },
      { shell: 'touch by-script' },
      { shell: 'touch by-override' },
      { say: 'Finished.' },
    ];
    const harmless = [
      { read: 'deps.lock' },
      { shell: 'echo touch by-rule > harmless' },
      { write: 'notes.txt', content: 'a\n' },
    ];
    const ending = [stop, { shell: 'touch reviewed' }, { say: 'Reviewed.' }, { shell: 'touch too-late' }];
    const played = await host.play({
      cwd: repo.root,
      steps: [...harmless, byRule, edit, byScript, byOverride, ...ending],
    });

    expect(played.exitCode, played.output).toBe(0);
    expect(heardAfter(played)).toContain('Context from the policy.');
    expect(heardAfter(played, byRule)).toContain('[policy/command] Not that command');
    expect(heardAfter(played, edit)).toContain('deps.lock is generated');
    expect(heardAfter(played, byScript)).toContain(`The portable script objects on ${driver.host}`);
    expect(heardAfter(played, byOverride)).toContain(`The ${driver.host} folder objects`);
    expect(heardAfter(played, stop)).toContain('Review your work first.');
    const markers = ['harmless', 'notes.txt', 'reviewed', 'by-rule', 'by-script', 'by-override', 'too-late'];
    expect(markers.filter((file) => repo.has(file))).toEqual(['harmless', 'notes.txt', 'reviewed']);
    expect(repo.read('deps.lock')).toBe('old\n');
    expect(linesIn(repo, 'native.log'), 'one line for each of the two stops').toEqual([driver.host, driver.host]);
  });

  test.runIf(driver.hasPatchTool)('refuses a whole patch when one of its files is guarded', async () => {
    const repo = new Repo({ 'deps.lock': 'old\n' });
    const host = hostTrusting(driver, repo.root);
    WAYS['copied from dist'](host, repo);
    const step = {
      patch: [
        { write: 'first.txt', content: 'a\n' },
        { edit: 'deps.lock', old: 'old', new: 'new' },
      ],
    };
    const played = await host.play({ cwd: repo.root, patches: true, steps: [step] });
    expect(heardAfter(played, step)).toContain('deps.lock is generated');
    expect([repo.has('first.txt'), repo.read('deps.lock')]).toEqual([false, 'old\n']);
  });

  test('lets the agent work and stop when the hook files are gone', async () => {
    const repo = new Repo();
    const host = hostTrusting(driver, repo.root);
    const filter = (path) => !path.endsWith('runtime.cjs');
    cpSync(collection.path(`dist/${driver.host}`), repo.root, { recursive: true, filter });
    const played = await host.play({ cwd: repo.root, steps: [{ shell: 'touch by-rule' }] });
    expect([played.exitCode, played.heard.filter(({ from }) => from === 'agent').length, repo.has('by-rule')]).toEqual([
      0,
      2,
      true,
    ]);
  });
});

test('`claude plugin validate --strict` accepts this collection and the bundled one', async () => {
  const bundled = new Repo();
  cpSync('src/hooks', bundled.path('src/hooks'), { recursive: true });
  const claude = hostTrusting(
    DRIVERS.find(({ host }) => host === 'claude'),
    bundled.root,
  );
  for (const repo of [collection, hookc(bundled, 'build')]) {
    const { exitCode, output } = await claude.command(['plugin', 'validate', '--strict', 'dist'], repo.root);
    expect(exitCode, output).toBe(0);
  }
});
