import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync } from 'node:fs';
import { constants } from 'node:os';
import { describe, expect, test, vi } from 'vitest';
import { stringify } from 'yaml';
import { CLI, HOST_NAMES, Repo } from '../support/repo.ts';

const repoWith = (hook, files = {}) =>
  new Repo({ 'src/hooks/demo/hook.yaml': stringify({ name: 'demo', description: 'A demo.', ...hook }), ...files });

function run(repo) {
  const { status, stdout } = repo.hookc('test', '--json');
  const { hooks, ...refusal } = JSON.parse(stdout);
  expect(hooks, JSON.stringify(refusal)).toBeDefined();
  const withStatus = (wanted) => hooks[0].results.filter((result) => result.status === wanted);
  const passed = withStatus('passed').filter(({ kind }) => kind === 'test');
  return { ...hooks[0], status, passed, failed: withStatus('failed'), skipped: withStatus('skipped') };
}

const on = (event, id, rest) => ({ id, event, ...rest });
const apply = on('before-tool', 'apply', { when: { command: 'terraform' }, deny: 'CI applies plans.' });
const script = (body) => `import * as h from 'hookc';\nexport default (event, context) => { ${body} };`;

describe('hookc test', { timeout: 120_000 }, () => {
  test('covers every decision, in the dialect of each host', () => {
    const rules = [
      apply,
      on('before-tool', 'confirm', { when: { read: 'a b.txt' }, ask: 'Sure?' }),
      on('before-tool', 'todo', { when: { content: 'TODO' }, warn: 'No TODOs.' }),
      on('before-tool', 'quiet', { when: { command: 'make' }, script: 'rewrite.ts' }),
      on('before-tool', 'db', { when: { match: { 'tool.input.sql': 'DROP' } }, deny: 'No.' }),
      on('permission-request', 'yes', { script: 'approve.ts' }),
      on('after-tool', 'hide', { when: { match: { output: 'secret' } }, script: 'hide.ts' }),
      on('prompt', 'hint', { when: { prompt: 'deploy' }, tell: 'Use CI.' }),
      on('session-start', 'hello', { context: 'Hello.' }),
      on('stop', 'again', { deny: 'Check again.' }),
    ];
    const tests = [
      { shell: 'cd infra && terraform apply', expect: 'deny', rule: 'apply', text: 'CI applies' },
      { powershell: 'Get-Date; terraform apply', expect: 'deny' },
      { shell: 'echo terraform', expect: 'pass' },
      { read: 'a b.txt', expect: 'ask', rule: 'confirm' },
      { write: 'a.ts', content: '// TODO', expect: 'warn' },
      { shell: 'make', expect: 'rewrite', text: 'make "-s"' },
      { mcp: 'db/query', input: { sql: 'DROP TABLE a' }, expect: 'deny' },
      { event: 'permission-request', shell: 'ls', expect: 'approve' },
      { event: 'after-tool', shell: 'env', output: 'secret', expect: 'replace-output', text: 'hidden' },
      { prompt: 'deploy it', expect: 'tell' },
      { event: 'session-start', expect: 'context' },
      { event: 'stop', expect: 'deny' },
      { event: 'stop', continued: true, expect: 'pass' },
    ];
    const { status, failed, passed, unreached } = run(
      repoWith(
        { rules, tests },
        {
          'src/hooks/demo/rewrite.ts': script(`return h.rewrite({ command: 'make "-s"' });`),
          'src/hooks/demo/approve.ts': script('return h.approve();'),
          'src/hooks/demo/hide.ts': script("return h.replaceOutput('hidden');"),
        },
      ),
    );
    expect({ status, failed, unreached }).toEqual({ status: 0, failed: [], unreached: [] });
    expect(passed).toHaveLength(tests.length * 3);
    expect(passed.find(({ name, host }) => host === 'codex' && name.startsWith('read')).expected).toContain(
      'deny (Codex cannot ask)',
    );
  });

  test('sends one case for each host through the installed command line, and fails it when that disagrees', () => {
    const rules = [apply, on('prompt', 'where', { script: 'where.ts' })];
    const files = {
      'src/hooks/demo/where.ts': script(
        "return h.tell(process.argv[1].startsWith(event.root) ? 'installed' : 'direct');",
      ),
    };
    const tests = ['a', 'b'].map((prompt) => ({ prompt, expect: 'tell', text: 'direct' }));
    const { status, failed, passed } = run(repoWith({ rules, tests }, files));
    expect(status).toBe(1);
    expect(failed.map(({ host, name }) => [host, name])).toEqual(HOST_NAMES.map((host) => [host, 'prompt: a']));
    for (const { actual } of failed) expect(actual).toMatch(/^through the command line: tell by where: .*installed/);
    expect(passed).toHaveLength(3);
  });

  test('shows a failure with its place, both decisions and the payload, and names unreached rules', () => {
    const rules = [apply, on('prompt', 'unused', { tell: 'x' })];
    const { status, stdout } = repoWith({ rules, tests: [{ shell: 'tofu apply \x1b[2J', expect: 'deny' }] }).hookc(
      'test',
    );
    expect(status).toBe(1);
    expect(stdout).toContain('FAIL demo on copilot, claude, codex: shell: tofu apply');
    expect(stdout).toMatch(/hook\.yaml:\d+\n +expected +deny\n +actual +pass\n +payload +copilot preToolUse .*tofu/);
    expect(stdout).toMatch(/demo +1 failed +1 failed +1 failed/);
    expect(stdout).toContain('no test reaches apply, unused');
    expect(stdout).not.toContain('\x1b');
  });

  test('fails on the wrong rule, the wrong text, a stricter decision, and a crash behind the right decision', () => {
    const rules = [apply, on('before-tool', 'crash', { when: { command: 'ls' }, script: 'crash.ts' })];
    const tests = [
      { shell: 'terraform', expect: 'deny', rule: 'crash' },
      { shell: 'terraform', expect: 'deny', text: 'other words' },
      { shell: 'terraform', expect: 'ask' },
      { shell: 'ls', expect: 'deny' },
      { shell: 'pwd', expect: 'error' },
      { name: 'sound', shell: 'ls', expect: 'error', rule: 'crash', text: 'boom' },
    ];
    const files = { 'src/hooks/demo/crash.ts': script("throw new Error('boom');") };
    const { failed, passed } = run(repoWith({ hosts: ['claude'], onError: 'deny', rules, tests }, files));
    expect(passed.map(({ name }) => name)).toEqual(['sound']);
    expect(failed).toHaveLength(5);
    expect(failed[3].actual).toMatch(/^error: rule crash: .*boom/);
  });

  test("ignores the repo's settings and HOOKC_MODE, and passes --strict only when every rule is reached", () => {
    const tests = [{ shell: 'terraform', expect: 'deny' }];
    const config = 'hosts: [codex]\nhooks:\n  demo: { mode: observe, rules: { apply: off } }\n';
    const repo = repoWith({ rules: [apply, on('prompt', 'unused', { tell: 'x' })], tests }, { 'hookc.yaml': config });
    repo.env.HOOKC_MODE = 'demo=observe';
    expect(run(repo)).toMatchObject({ status: 0, hosts: ['codex'], passed: [{ rules: ['apply'] }] });
    expect(repo.hookc('test', '--strict').status).toBe(1);
  });

  test('gives each case its own files, options and stand-in programs', () => {
    const options = { check: { type: 'command', default: ['checker'] } };
    const rules = [
      on('stop', 'check', { require: ['{options.check}'] }),
      on('after-tool', 'show', { when: { write: '*.md' }, context: { run: ['cat', '{files}'] } }),
      on('session-start', 'status', { context: { run: ['git', 'status', '--porcelain'] } }),
    ];
    const tests = [
      { event: 'stop', programs: { checker: { exit: 1, output: '2 failing' } }, expect: 'deny', text: '2 failing' },
      { event: 'stop', programs: { checker: {} }, expect: 'pass', rule: 'check' },
      { event: 'stop', expect: 'error', text: 'checker was not found' },
      { event: 'stop', options: { check: ['./own'] }, files: { own: '#!/bin/sh\nexit 1\n' }, expect: 'deny' },
      { event: 'after-tool', cwd: 'docs', write: 'a.md', content: 'on disk', expect: 'context', text: 'on disk' },
      { event: 'session-start', files: { 'new.txt': '' }, expect: 'context', text: '?? new.txt' },
      { event: 'session-start', expect: 'pass' },
    ];
    const { failed, passed } = run(repoWith({ hosts: ['copilot'], options, rules, tests }));
    expect(failed).toEqual([]);
    expect(passed).toHaveLength(tests.length);
  });

  test('no case meets what an earlier one left in its repo, home or state', () => {
    const look = 'ls -A . "$HOME" "$0" | grep -c litter; touch litter "$HOME/litter" "$0/litter"';
    const rules = [apply, on('prompt', 'litter', { context: { run: ['sh', '-c', look, '{state}'] } })];
    const round = [
      { shell: 'terraform', expect: 'deny' },
      { prompt: 'a', expect: 'context', text: '0' },
      { event: 'after-tool', write: 'litter', expect: 'pass' },
      { shell: 'ls', files: { litter: '' }, expect: 'pass' },
      { shell: 'ls', cwd: 'litter', expect: 'pass' },
    ];
    const { failed, passed } = run(
      repoWith({ hosts: ['claude'], rules, tests: [round, round, round].flat().map((one) => ({ ...one })) }),
    );
    expect([failed, passed.length]).toEqual([[], 15]);
  });

  test("keeps the user's variables, files and state from the hook, never runs a case, and leaves nothing", () => {
    const repo = new Repo();
    const rules = [
      on('stop', 'post', { run: ['touch', '{env.TARGET}'], background: true }),
      on('session-end', 'litter', { run: ['sh', '-c', 'touch litter "$HOME/litter"'] }),
      apply,
    ];
    const tests = [
      { event: 'stop', expect: 'error', text: 'TARGET is not set' },
      { event: 'stop', env: { TARGET: 'inside' }, expect: 'pass', rule: 'post' },
      { event: 'session-end', expect: 'pass' },
      { shell: `touch ${repo.path('ran')}`, expect: 'pass' },
      { event: 'after-tool', write: repo.path('written'), expect: 'pass' },
    ];
    repo.write({
      'src/hooks/demo/hook.yaml': stringify({ name: 'demo', description: 'x', hosts: 'claude', rules, tests }),
    });
    Object.assign(repo.env, { TARGET: repo.path('leaked'), TMPDIR: repo.path('../tmp') });
    mkdirSync(repo.env.TMPDIR);
    expect(run(repo).failed).toEqual([]);
    expect(readdirSync(repo.root).sort()).toEqual(['.git', 'src']);
    expect([...readdirSync(repo.home), ...readdirSync(repo.env.TMPDIR)]).toEqual([]);
  });

  test.each([
    { files: { '../a': '' } },
    { cwd: '/' },
    { programs: { '../a': {} } },
    { continued: true },
    { event: 'cluade:Stop' },
  ])('refuses a case with %j', (extra) => {
    const { status, stderr } = repoWith({ rules: [apply], tests: [{ shell: 'ls', expect: 'pass', ...extra }] }).hookc(
      'test',
    );
    expect(status).toBe(1);
    expect(stderr).toMatch(/hook\.yaml:\d+:\d+: error\[(unsafe-file|invalid-test|unknown-event)\]/);
  });

  test("plays a host's own event, and says where a host fires nothing", () => {
    const rules = [
      on('claude:ConfigChange', 'frozen', { when: { match: { 'raw.source': 'skills' } }, deny: 'Frozen.' }),
      on('after-tool', 'failed', { when: { match: { ok: 'false' } }, context: 'Try again.' }),
    ];
    const tests = [
      { event: 'claude:ConfigChange', payload: { source: 'skills' }, expect: 'deny' },
      { event: 'claude:ConfigChange', expect: 'pass' },
      { event: 'after-tool', write: 'a', ok: false, expect: 'context' },
    ];
    const { failed, passed, skipped } = run(repoWith({ rules, tests }));
    expect(failed).toEqual([]);
    expect(passed.map(({ host }) => host)).toEqual(['claude', 'claude', 'copilot', 'claude']);
    expect(skipped).toMatchObject([{ host: 'codex' }]);
  });

  test("judges a hook's own handlers by each host's matchers and reply format", () => {
    const reply = { hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny' } };
    const guard = `JSON.parse(require('fs').readFileSync(0, 'utf8')); console.log('${JSON.stringify(reply)}');`;
    const hooks = [{ type: 'command', command: 'node "${CLAUDE_PLUGIN_ROOT}/hooks/guard.cjs"' }];
    const config = JSON.stringify({ hooks: { PreToolUse: [{ matcher: 'Write', hooks }] } });
    const files = Object.fromEntries(
      ['claude', 'codex', 'copilot'].map((host) => [`src/hooks/demo/${host}/hooks.json`, config]),
    );
    const tests = [
      { write: 'a', expect: 'deny' },
      { shell: 'ls', expect: 'pass' },
    ];
    const { failed, passed } = run(repoWith({ tests }, { ...files, 'src/hooks/demo/guard.cjs': guard }));
    expect(failed.filter(({ kind }) => kind === 'test')).toMatchObject([
      { host: 'codex', actual: 'error: a denial needs a reason' },
    ]);
    expect(passed).toHaveLength(5);
  });

  test('fails a handler whose crash on malformed input would block the agent', () => {
    const entry = { type: 'command', bash: 'node guard.cjs', powershell: 'node guard.cjs', cwd: '.github/hooks/demo' };
    const files = {
      'src/hooks/demo/copilot/hooks.json': JSON.stringify({ version: 1, hooks: { preToolUse: [entry] } }),
      'src/hooks/demo/guard.cjs': "JSON.parse(require('fs').readFileSync(0, 'utf8'));",
    };
    expect(run(repoWith({ hosts: ['copilot'] }, files))).toMatchObject({
      status: 1,
      failed: [{ kind: 'malformed', name: 'before-tool: a payload that is cut short' }],
    });
  });
});

test.each(['SIGINT', 'SIGTERM', 'SIGHUP'])('%s removes the scratch folder', async (signal) => {
  const repo = new Repo({ '../tmp/.keep': '' });
  const wait = ['sh', '-c', 'printf %s "$PWD" > "$0"; exec sleep 5', repo.path('../folder')];
  const hook = {
    rules: [on('stop', 'wait', { require: wait, timeout: 100 })],
    tests: [{ event: 'stop', expect: 'pass' }],
  };
  repo.write({
    'src/hooks/demo/hook.yaml': stringify({ name: 'demo', description: 'A demo.', hosts: 'codex', ...hook }),
  });
  const child = spawn(process.execPath, [CLI, 'test'], {
    cwd: repo.root,
    env: { ...repo.env, TMPDIR: repo.path('../tmp') },
  });
  await vi.waitUntil(() => repo.has('../folder') && repo.read('../folder'), { timeout: 60_000 });
  child.kill(signal);
  expect(await once(child, 'close')).toEqual([128 + constants.signals[signal], null]);
  expect(repo.has(repo.read('../folder'))).toBe(false);
});
