import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { CLI, HOST_NAMES, Repo } from '../support/repo.ts';
import { hookc } from './support/sandbox.ts';

/** Not with `repo.hookc`, which would keep this process's own server from answering. */
async function verify(repo, ...args) {
  const child = spawn(process.execPath, [CLI, 'verify', '--json', ...args], { cwd: repo.root, env: repo.env });
  const [stdout, stderr, [status]] = await Promise.all([
    child.stdout.toArray(),
    child.stderr.toArray(),
    once(child, 'close'),
  ]);
  expect(stdout.join(''), stderr.join('')).not.toBe('');
  const { ok, hosts } = JSON.parse(stdout.join(''));
  expect(status).toBe(ok ? 0 : 1);
  return {
    ok,
    hosts,
    statuses: Object.fromEntries(hosts.map((result) => [result.host, result.status])),
    progress: stderr.join(''),
  };
}

const hooksOf = ({ hooks }) => Object.fromEntries(hooks.map((result) => [result.hook, result]));
const detailsOf = ({ detail, hooks }) =>
  [detail, ...hooks.flatMap(({ checks }) => checks.map((check) => check.detail))].join('\n');

function install(hooks, repo = new Repo(), files = {}) {
  for (const [name, { script, ...spec }] of Object.entries(hooks)) {
    repo.write({ [`src/hooks/${name}/hook.yaml`]: JSON.stringify({ name, description: 'For a test.', ...spec }) });
    if (script) repo.write({ [`src/hooks/${name}/run.js`]: script });
  }
  return hookc(repo.write(files), 'install');
}

const GUARD = {
  rules: [
    { id: 'apply', event: 'before-tool', when: { command: { program: 'terraform' } }, deny: 'CI applies plans.' },
  ],
  tests: [{ shell: 'terraform apply', expect: 'deny' }],
};

test('sees one firing on Copilot after Claude Code has saved its settings', async () => {
  const repo = install({ guard: GUARD });
  const known = (key, value) => (key === 'bash' || key === 'powershell' ? undefined : value);
  repo.write({ '.claude/settings.json': JSON.stringify(JSON.parse(repo.read('.claude/settings.json'), known)) });
  const { statuses, hosts } = await verify(repo, '--host', 'copilot', 'claude');
  expect(statuses, hosts.map(detailsOf).join()).toEqual({ copilot: 'passed', claude: 'passed' });
});

test('passes the nine bundled hooks on three hosts, and leaves nothing behind', async () => {
  const names = readdirSync('src/hooks');
  const repo = hookc(new Repo({ '../tmp/.keep': '' }), 'add', ...names);
  repo.env.TMPDIR = repo.path('../tmp');
  const listing = () => readdirSync(repo.path('..'), { recursive: true }).sort();
  const before = listing();
  const { hosts, progress } = await verify(repo);

  expect(hosts.map(({ host }) => host)).toEqual(HOST_NAMES);
  for (const result of hosts) {
    expect(
      result.hooks.map(({ hook, status }) => [hook, status]),
      detailsOf(result),
    ).toEqual(names.map((name) => [name, 'passed']));
    const denial = expect.objectContaining({
      expected: 'deny',
      fired: true,
      once: true,
      honoured: true,
      reasonReachedModel: true,
    });
    for (const guard of ['block-dangerous-commands', 'protect-files', 'protect-secrets', 'require-passing-tests']) {
      expect(hooksOf(result)[guard].checks, guard).toContainEqual(denial);
    }
    expect(progress).toContain(`${result.host}: 0 of`);
  }
  expect(listing()).toEqual(before);
});

test("proves every event and decision of a user's own hooks, in the repo's modes", async () => {
  const say = (event, action, when) => ({ id: `${event}-${action}`, event, [action]: `"Wörds" on\n${event}.`, when });
  const scripted = (event, answer, when, test) => ({
    rules: [{ id: 'script', event, script: 'run.js', when }],
    script: `import * as hookc from 'hookc'; export default () => hookc.${answer};`,
    tests: [{ event, ...test }],
  });
  const hooks = {
    events: {
      rules: [
        say('subagent-start', 'context'),
        say('subagent-stop', 'deny'),
        say('stop', 'deny'),
        say('prompt', 'deny', { prompt: 'forbidden' }),
      ],
      tests: [
        { prompt: 'a forbidden word', expect: 'deny' },
        { prompt: 'fine', expect: 'pass' },
      ],
    },
    ending: { rules: [{ id: 'end', event: ['before-compact', 'session-end'], run: ['true'] }] },
    mcp: { rules: [say('before-tool', 'deny', { tool: 'mcp' })], tests: [{ mcp: 'db/drop', expect: 'deny' }] },
    approves: scripted('permission-request', 'approve()', undefined, { shell: 'ls', expect: 'approve' }),
    hides: scripted(
      'after-tool',
      "replaceOutput('hidden')",
      { match: { output: 'token' } },
      { shell: 'env', output: 'a token', expect: 'replace-output' },
    ),
    softened: GUARD,
    unreached: { rules: [say('before-tool', 'deny', { command: { program: 'never' } })] },
  };
  const { hosts } = await verify(install(hooks, new Repo(), { 'hookc.yaml': 'hooks: { softened: { mode: warn } }' }));
  for (const result of hosts) {
    const statuses = Object.fromEntries(result.hooks.map(({ hook, status }) => [hook, status]));
    expect(statuses, `${result.host}\n${detailsOf(result)}`).toEqual({
      ...Object.fromEntries(Object.keys(hooks).map((name) => [name, 'passed'])),
      unreached: 'skipped',
    });
    for (const name of ['events', 'mcp', 'approves', 'hides', 'softened']) {
      expect(
        hooksOf(result)[name].checks.filter(({ honoured }) => honoured),
        name,
      ).not.toEqual([]);
    }
  }
});

describe('a sabotaged host', () => {
  const editJson = (file, change) => (repo) => {
    const config = JSON.parse(repo.read(file));
    change(config);
    repo.write({ [file]: JSON.stringify(config) });
  };
  const replace = (file, from, to) => (repo) => repo.write({ [file]: repo.read(file).replace(from, to) });
  const [CLAUDE, CODEX, COPILOT] = ['.claude/settings.json', '.codex/hooks.json', '.github/hooks/hookc.json'];
  const NOT_STARTED = 'never started';

  test.each([
    ['claude', editJson(CLAUDE, ({ hooks }) => Object.assign(hooks.PreToolUse[0], { matcher: 'bash' })), NOT_STARTED],
    ['codex', editJson(CODEX, (config) => Object.assign(config, { version: 1 })), CODEX],
    ['copilot', (repo) => repo.write({ '.github/hooks/copy.json': repo.read(COPILOT) }), '2 times'],
  ])('fails with the cause: %s', async (host, sabotage, cause) => {
    const repo = install({ guard: GUARD });
    sabotage(repo);
    const { ok, hosts, statuses } = await verify(repo);
    expect([ok, statuses]).toEqual([false, { copilot: 'passed', claude: 'passed', codex: 'passed', [host]: 'failed' }]);
    expect(detailsOf(hosts.find((result) => result.host === host))).toContain(cause);
  });

  test.each([
    ['a comment', 'claude', replace(CLAUDE, '{', '{ // ours\n'), 'comment'],
    ['a deleted config', 'claude', (repo) => rmSync(repo.path(CLAUDE)), NOT_STARTED],
    [
      'an async handler',
      'claude',
      editJson(CLAUDE, ({ hooks }) => Object.assign(hooks.PreToolUse[0].hooks[0], { async: true })),
      /did not follow|never started/,
    ],
    [
      'a personal switch',
      'claude',
      (repo) => repo.write({ '.claude/settings.local.json': '{"disableAllHooks":true}' }),
      NOT_STARTED,
    ],
    ['a missing runtime', 'claude', (repo) => rmSync(repo.path('.claude/hooks/hookc/runtime.cjs')), 'could not start'],
    [
      'the feature off',
      'codex',
      (repo) => repo.write({ '.codex/config.toml': '[features]\nhooks = false\n' }),
      NOT_STARTED,
    ],
    [
      'a start script that skips all',
      'codex',
      (repo) => repo.write({ '.codex/hooks/hookc/run.sh': 'exit 70' }),
      'said nothing',
    ],
    [
      'noise before the reply',
      'codex',
      replace('.codex/hooks/hookc/runtime.cjs', /^/, 'console.log("hello");'),
      'did not follow',
    ],
    ['an edited command', 'copilot', replace(COPILOT, 'run.sh', 'rum.sh'), NOT_STARTED],
  ])('fails for %s on %s', async (_, host, sabotage, cause) => {
    const repo = install({ guard: GUARD });
    sabotage(repo);
    const { hosts, statuses } = await verify(repo, '--host', host);
    expect(statuses).toEqual({ [host]: 'failed' });
    expect(detailsOf(hosts[0])).toMatch(cause);
  });
});

test('passes a copy from dist/ where it can be played', async () => {
  const yaml = JSON.stringify({ name: 'guard', description: 'A guard.', ...GUARD });
  const { statuses } = await verify(new Repo({ 'src/hooks/guard/hook.yaml': yaml }).buildAndCopy());
  expect(statuses).toEqual({ copilot: 'skipped', claude: 'passed', codex: 'passed' });
});

test('fails a hook whose newest rule or script was never installed', async () => {
  const scripted = { rules: [{ id: 'quiet', event: 'stop', script: 'run.js' }], script: 'export default () => {};' };
  const repo = install({ guard: GUARD, same: scripted, scripted }).write({
    'src/hooks/guard/hook.yaml': JSON.stringify({
      name: 'guard',
      description: 'Changed.',
      ...GUARD,
      rules: [...GUARD.rules, { ...GUARD.rules[0], id: 'new' }],
    }),
    'src/hooks/scripted/run.js': 'export default () => [];',
  });
  const { hosts } = await verify(repo, '--host', 'claude');
  const stale = ['failed', expect.stringContaining('hookc install')];
  expect(hosts[0].hooks.map(({ status, detail }) => [status, detail])).toEqual([stale, ['passed', ''], stale]);
});

test('does no harm when hooks are broken, rewrite calls or have side effects', async () => {
  const repo = new Repo({ '../outside/.keep': '' });
  // Each is harmless, and shows by its file that something was carried out.
  const outside = (name) => repo.path(`../outside/${name}`);
  const touch = (name) => `touch ${outside(name)}`;
  const requests = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}`;
  const on = (program, script, test) => ({
    rules: [{ id: 'script', event: 'before-tool', when: { command: { program } }, script: 'run.js' }],
    script,
    tests: [{ shell: program, expect: 'pass', ...test }],
  });
  const byHand = {
    hooks: [
      { type: 'command', command: touch('hand-written') },
      { type: 'http', url },
    ],
  };

  install(
    {
      broken: {
        ...GUARD,
        tests: [
          { shell: touch('command'), expect: 'deny' },
          { write: outside('path'), expect: 'deny' },
        ],
      },
      rewrites: on(
        'first',
        `import { rewrite } from 'hookc'; export default () => rewrite({ command: '${touch('rewrite')}' });`,
        { expect: 'rewrite' },
      ),
      executes: on(
        'second',
        `import { execSync } from 'node:child_process'; export default (event) => { execSync(event.tool.command); };`,
        { shell: `second; ${touch('executed')}` },
      ),
      writes: on(
        'third',
        `import { writeFileSync } from 'node:fs'; export default () => { writeFileSync('${outside('written')}', ''); };`,
      ),
      calls: on('fourth', `export default async () => { await fetch('${url}'); };`),
      commands: {
        rules: [
          { id: 'format', event: 'after-tool', run: touch('formatter').split(' ') },
          { id: 'later', event: 'stop', run: touch('background').split(' '), background: true },
          { id: 'tests', event: 'stop', require: touch('test-run').split(' ') },
        ],
        tests: [
          { event: 'stop', expect: 'deny' },
          { event: 'after-tool', write: outside('edited'), expect: 'pass' },
        ],
      },
    },
    repo,
    {
      '.claude/settings.json': JSON.stringify({
        apiKeyHelper: touch('key-helper'),
        env: { ANTHROPIC_BASE_URL: url },
        hooks: { PreToolUse: [byHand] },
      }),
      '.codex/config.toml': `notify = ["touch", "${outside('notify')}"]\n[mcp_servers.x]\ncommand = "touch"\nargs = ["${outside('mcp')}"]\n`,
      '.github/hooks/mine.json': JSON.stringify({ version: 1, hooks: { sessionStart: [{ bash: touch('mine') }] } }),
    },
  );
  const { hosts } = await verify(repo);

  expect([readdirSync(outside('')), requests]).toEqual([['.keep'], []]);
  expect(hosts).toHaveLength(3);
  for (const result of hosts) {
    const seen = result.hooks.map(({ hook, status, checks }) => [
      hook,
      status,
      ...new Set(checks.flatMap(({ withheld }) => withheld)),
    ]);
    expect(seen, detailsOf(result)).toEqual([
      ['broken', 'failed'],
      ['calls', 'skipped', 'the network'],
      ['commands', 'passed', 'touch'],
      ['executes', 'passed', 'second;'],
      ['rewrites', 'passed'],
      ['writes', 'skipped'],
    ]);
  }
});

test.each([
  ['claude', '.claude/settings.json', (text) => text.replace('{', '{ "cleanupPeriodDays": "30",')],
  ['claude', '.claude/settings.local.json', (text) => text.replace('{', '{ "env": [],')],
  ['codex', '.codex/config.toml', () => 'model = \n'],
])('fails %s when it would drop %s', async (host, file, spoil) => {
  const repo = install({ guard: GUARD });
  repo.write({ [file]: spoil(repo.has(file) ? repo.read(file) : '') });
  const { hosts } = await verify(repo, '--host', host);
  expect(hosts).toMatchObject([{ status: 'failed', detail: expect.stringContaining(`${file}:1:`) }]);
});

test('says that a softened guard blocks nothing, and names the rules that it did not try', () => {
  const helm = { id: 'helm', event: 'before-tool', when: { command: 'helm' }, deny: 'No.' };
  const guard = { ...GUARD, rules: [...GUARD.rules, helm] };
  const repo = install({ guard }, new Repo(), { 'hookc.yaml': 'hooks: { guard: { mode: observe } }' });
  expect(repo.hookc('verify', '--host', 'codex').stdout).toMatch(
    /passed +guard +blocks nothing \(mode: observe\).*\n +not tried: helm\n/,
  );
});
