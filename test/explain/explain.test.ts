import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { shellCall } from '../support/payloads.ts';
import { Repo } from '../support/repo.ts';

const rule = (id, when, rest) => ({ id, event: 'before-tool', when, ...rest });
const repoWith = (rules, files = {}) =>
  new Repo({ 'src/hooks/demo/hook.yaml': stringify({ name: 'demo', description: 'A demo.', rules }), ...files });

function explain(repo, ...args) {
  const { status, stdout, stderr } = repo.hookc('explain', '--json', ...args);
  expect(status, stdout + stderr).toBe(0);
  const explanation = JSON.parse(stdout);
  return {
    ...explanation,
    statuses: Object.fromEntries(explanation.rules.map((note) => [note.rule, note.status])),
    decisions: explanation.hosts.map(({ decision }) => decision),
  };
}

const RULES = [
  rule('env', [{ write: '*.pem' }, { read: '.env*' }], { unless: { read: '.env.example' }, deny: 'Not {path}.' }),
  rule('apply', { command: 'terraform' }, { ask: 'Sure?' }),
  rule('todo', { content: 'TODO' }, { warn: 'No TODOs.' }),
  { id: 'hint', event: 'prompt', when: { prompt: 'deploy' }, context: 'Use CI.' },
];

describe('hookc explain', { timeout: 60_000 }, () => {
  test('shows the analysis in a repo with no hooks', () => {
    const { status, stdout } = new Repo().hookc('explain', 'cd src && sudo cp -f a "b c" # rm x');
    expect(status).toBe(0);
    expect(stdout).toContain('\n  cp -f a "b c"  (in src;');
    expect(stdout).toMatch(/read +src\/a\n +write +src\/b c\n/);
    expect(stdout).toContain('no hook is on here');
    expect(stdout).not.toContain('rm');
  });

  test('names the deciding rule, its condition, and what `unless` excused', () => {
    const { rules, decisions } = explain(repoWith(RULES), 'cat .env.example .env');
    expect(decisions).toEqual(['deny', 'deny', 'deny']);
    expect(rules).toMatchObject([
      { status: 'deny', subjects: ['read .env'], condition: { read: '.env*' }, text: 'Not .env.', line: 4 },
      { status: 'excused', subjects: ['read .env.example'], condition: { read: '.env.example' } },
    ]);
  });

  test.each([
    [['--powershell', 'gc .env'], 'deny'],
    [['--read', '.env'], 'deny'],
    [['--write', 'a.pem'], 'deny'],
    [['--write', 'a.ts', '--content', '// TODO'], 'warn'],
    [['--prompt', 'deploy it'], 'context'],
    [['echo .env'], 'pass'],
  ])('%j is %s everywhere', (args, decision) => {
    expect(explain(repoWith(RULES), ...args).decisions).toEqual([decision, decision, decision]);
  });

  test('gives each host the very reply of the compiled hook', () => {
    const repo = repoWith(RULES).buildAndCopy();
    const { hosts, decisions } = explain(repo, 'terraform apply');
    expect(decisions).toEqual(['ask', 'ask', 'deny']);
    for (const { host, event, stdout } of hosts)
      expect(stdout).toBe(repo.fire(host, event, shellCall(host, repo.root, 'terraform apply')).stdout);
  });

  test.each([
    ['{ rules: { apply: off } }', { status: 'off' }, 'pass'],
    ['{ enabled: false }', { status: 'off' }, 'pass'],
    ['{ mode: observe }', { status: 'ask', mode: 'observe' }, 'pass'],
    ['{ mode: warn }', { status: 'ask', mode: 'warn' }, 'warn'],
  ])('says when the settings %s hold a rule back', (settings, note, decision) => {
    const { rules, decisions } = explain(
      repoWith(RULES, { 'hookc.yaml': `hooks:\n  demo: ${settings}\n` }),
      'terraform',
    );
    expect(rules).toMatchObject([{ rule: 'apply', ...note }]);
    expect(decisions).toEqual([decision, decision, decision]);
  });

  test('lets a script decide, and keeps what it prints out of the result', () => {
    const script = `import { readFileSync } from 'node:fs'; import { deny } from 'hookc';
      export default async (event, { hook }) => {
        console.log('noise');
        setInterval(() => {}, 1000);
        return deny(readFileSync(hook + '/why.txt', 'utf8'));
      };`;
    const files = { 'src/hooks/demo/check.ts': script, 'src/hooks/demo/why.txt': 'Frozen.' };
    const { rules } = explain(repoWith([rule('check', undefined, { script: 'check.ts' })], files), 'ls');
    expect(rules).toMatchObject([{ status: 'deny', text: 'Frozen.' }]);
  });

  test('carries nothing out and writes nothing', () => {
    const scripts = {
      runs: "export default async (_, { run }) => { await run(['touch', 'made']).catch(() => {}); };",
      spawns: "import { execSync } from 'node:child_process'; export default () => { execSync('touch made'); };",
      writes: "import fs from 'node:fs'; export default (_, { state }) => { fs.writeFileSync('made', state); };",
      opens: "import { open } from 'node:fs/promises'; export default async () => { await open('made', 'w'); };",
      fetches: "export default async () => { await fetch('data:,'); };",
    };
    const repo = repoWith(
      [
        ...Object.keys(scripts).map((id) => rule(id, undefined, { script: `${id}.ts` })),
        rule('check', undefined, { require: ['touch', '{env.HOME}/made'] }),
        rule('effect', undefined, { run: ['touch', 'made'] }),
        rule('observer', undefined, { script: 'writes.ts', background: true }),
        { id: 'format', event: 'after-tool', when: { write: '*' }, run: ['fmt', '{files}'] },
      ],
      Object.fromEntries(Object.entries(scripts).map(([id, code]) => [`src/hooks/demo/${id}.ts`, code])),
    );
    const { rules, statuses, hosts } = explain(repo, 'touch made');
    expect(Object.fromEntries(rules.map((note) => [note.rule, note.text]))).toEqual({
      runs: 'run touch made',
      spawns: 'call child_process.execSync',
      writes: 'call fs.writeFileSync',
      opens: 'call fs/promises.open',
      fetches: 'use the network',
      check: 'run touch {env.HOME}/made',
      effect: 'run touch made',
      observer: 'run its script',
      format: 'run fmt made',
    });
    expect(statuses).toMatchObject({ check: 'would-act', observer: 'afterwards', format: 'afterwards' });
    expect(hosts[0].undecided).toEqual([...Object.keys(scripts), 'check'].map((id) => `demo/${id}`));
    expect([...readdirSync(repo.root).sort(), ...readdirSync(repo.home)]).toEqual(['.git', 'src']);
  });

  test('shows control characters as text', () => {
    const { stdout } = repoWith(RULES).hookc('explain', 'cat ".env\x1b[2J\rx"');
    expect(stdout).toContain('Not .env\\u001b[2J\\u000dx.');
    expect(stdout).not.toMatch(/[^\n\P{Cc}]/u);
  });

  test('refuses hooks that have errors', () => {
    const { status, stderr } = repoWith([rule('bad', { prompt: '(' }, { deny: 'x' })]).hookc('explain', 'ls');
    expect([status, stderr]).toEqual([1, expect.stringContaining('hook.yaml:')]);
  });

  test.each([[[]], [['ls', '--read', 'a']], [['ls', '--content', 'a']], [['git', 'push']]])(
    '%j is wrong usage',
    (args) => {
      expect(new Repo().hookc('explain', ...args).status).toBe(2);
    },
  );
});

test('hooks installed with --user are explained and marked, and verify says why it leaves them', () => {
  const repo = new Repo();
  repo.hookc('add', '--user', 'protect-secrets', '--hosts', 'claude,codex');
  expect(explain(repo, 'cat .env').decisions).toEqual(['pass', 'deny', 'deny']);
  expect(repo.hookc('explain', 'cat .env').stdout).toMatch(/protect-secrets\/\S+ \(--user\): deny/);
  expect(repo.hookc('verify')).toMatchObject({ status: 1, stderr: expect.stringContaining('installed with --user') });
  repo.hookc('add', 'protect-secrets');
  const denials = explain(repo, 'cat .env').rules.filter(({ status }) => status === 'deny');
  expect(denials.map(({ user }) => user)).toEqual([undefined, true]);
  repo.hookc('uninstall', '--user');
  expect(repo.hookc('explain', 'cat .env').stdout).not.toContain('--user');
});
