import { execFile } from 'node:child_process';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { captured, promptCall, readCall, shellCall, startCall, stopCall, writeCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';
import { HookedRepo, ownHook } from './support.ts';

const guard = ownHook('guard', [
  { id: 'deploy', event: 'before-tool', when: { command: 'deploy' }, deny: 'CI deploys.' },
  { id: 'frozen', event: 'before-tool', when: { tool: 'write', write: 'frozen.txt' }, deny: 'Frozen.' },
  { id: 'rude', event: 'prompt', when: { prompt: 'rude' }, deny: 'No.' },
]);
const repoWith = (options = {}) => new HookedRepo({ 'audit-log': { options } }, guard);
const logFile = (repo) => `${repo.state('audit-log')}/audit.jsonl`;
const parse = (text) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

/** Waits for the lines, which may be written after the host has its answer, and empties the log. */
async function takeLines(repo, count = 1) {
  await vi.waitFor(() => expect(parse(repo.read(logFile(repo))).length).toBeGreaterThanOrEqual(count), 60_000);
  const lines = parse(repo.read(logFile(repo)));
  rmSync(logFile(repo));
  expect(lines).toHaveLength(count);
  return lines;
}

async function lineFor(repo, host, call) {
  repo.on(host, 'before-tool', call);
  return (await takeLines(repo))[0];
}

const repo = repoWith();

describe.each(HOST_NAMES)('%s', (host) => {
  test('logs a call in the common shape', async () => {
    const line = await lineFor(repo, host, shellCall(host, repo.root, 'git status'));
    expect(line).toEqual({
      version: 1,
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      host,
      session: expect.stringMatching(/./),
      agent: null,
      event: 'before-tool',
      call: host === 'copilot' ? null : expect.any(String),
      cwd: repo.root,
      tool: {
        kind: 'shell',
        name: expect.stringMatching(/^bash$/i),
        subject: 'git status',
        programs: ['git'],
        files: [],
      },
      verdict: 'pass',
      decisions: [],
    });
  });

  test('logs a denial', async () => {
    expect(await lineFor(repo, host, shellCall(host, repo.root, 'deploy now'))).toMatchObject({
      verdict: 'deny',
      decisions: [{ hook: 'guard', rule: 'deploy', decision: 'deny', reason: 'CI deploys.' }],
    });
  });

  test('logs files without their contents', async () => {
    const written = await lineFor(repo, host, writeCall(host, repo.root, 'a.txt', 'CONTENTS'));
    const read = await lineFor(repo, host, readCall(host, repo.root, 'a.txt'));
    expect(JSON.stringify(written)).not.toContain('CONTENTS');
    expect([...written.tool.files, ...read.tool.files]).toEqual(
      ['write', 'read'].map((access) => ({ access, path: repo.path('a.txt') })),
    );
  });

  test('logs a prompt or a stop only when it is refused, and never its text', async () => {
    repo.on(host, 'prompt', promptCall(host, repo.root, 'kind words'));
    repo.on(host, 'stop', stopCall(host, repo.root));
    repo.on(host, 'prompt', promptCall(host, repo.root, 'rude words'));
    const [line] = await takeLines(repo);
    expect(line).toMatchObject({ event: 'prompt', tool: null, verdict: 'deny' });
    expect(JSON.stringify(line)).not.toContain('words');
  });
});

test('a patch that Codex announces twice is one line, unless only the second is denied', async () => {
  const [outer, inner] = ['outer', 'inner'].map((part) =>
    captured('codex', `PreToolUse.patch-via-shell-${part}`, repo.root),
  );
  for (const call of [outer, inner]) repo.on('codex', 'before-tool', call);
  expect((await takeLines(repo))[0].tool.files).toEqual([{ access: 'write', path: repo.path('sub/viashell2.txt') }]);
  const denied = JSON.stringify(inner).replace('viashell2', 'frozen');
  expect(await lineFor(repo, 'codex', denied)).toMatchObject({ call: outer.tool_use_id, verdict: 'deny' });
});

test.each([
  ["cat > a.txt <<'EOF'\nCONTENTS\nEOF\nnpm test", 'cat > a.txt; npm test'],
  [`python3 -c 'open("a","w").write("CONTENTS")' && npm test`, 'python3 -c […] > a; npm test'],
  [`node -e "fs.writeFileSync('a', 'CONTENTS')"`, 'node -e […] > a'],
  [`echo 'open("a","w").write("CONTENTS")' | python3`, 'echo […]; python3 > a'],
  ["sed -i 's/a/CONTENTS/' a.txt", 'sed -i […] a.txt'],
  ['python3 -m pytest -c "my.ini" && node a.js -e "b"', 'python3 -m pytest -c "my.ini" && node a.js -e "b"'],
  ['tee a.txt <<< CONTENTS', 'tee a.txt'],
  ["printf 'CONTENTS\\n' | tee a.txt", 'printf […]; tee a.txt'],
  ['bash -c "echo CONTENTS >> a.txt"', 'bash -c […]; echo […] > a.txt'],
  ['echo "<<EOF"\nnpm publish\nEOF', 'echo […]; npm publish; EOF'],
  ['bash <<EOF\nnpm publish\nEOF', 'bash; npm publish'],
  ['echo hello 2>/dev/null && npm test > out.log', 'echo hello; npm test > out.log'],
  ['ls\n{"version":1}\u2028\x1b[2J', 'ls\n{"version":1}\u2028\x1b[2J'],
  ['API_TOKEN=hunter2 make', 'API_TOKEN=[redacted] make'],
  ['curl -H "Authorization: Bearer hunter2hunter2" localhost', 'curl -H "Authorization: Bearer [redacted]" localhost'],
  [`use ghp_${'a1'.repeat(18)}`, 'use [redacted]'],
  ['P=hunter2; login --user me $P <<EOF\nEOF', 'login --user me […]'],
])('the subject of %j', async (command, subject) => {
  expect((await lineFor(repo, 'claude', shellCall('claude', repo.root, command))).tool.subject).toBe(subject);
});

test('neither the cut nor redaction hides a program', async () => {
  const command = `grep "token=" a; make "x"; echo ${'a'.repeat(9000)}; npm publish`;
  const { tool } = await lineFor(repo, 'claude', shellCall('claude', repo.root, command));
  expect(tool.programs).toEqual(['grep', 'make', 'echo', 'npm']);
  expect(tool.subject.length).toBeLessThan(4002);
});

test('hides passwords in the places where commands take them', async () => {
  const commands = [
    'mysql -u root -phunter2 shop',
    'sshpass -p hunter2 true',
    "docker login -u me -p 'hunter2 too' localhost",
    'DB_PASS=hunter2 STRIPE_KEY=hunter2 PGPASSWORD=hunter2 make',
    'aws configure set aws_secret_access_key hunter2',
    'npm config set //localhost/:_authToken hunter2',
    'gh secret set DEPLOY_TOKEN --body hunter2',
    'tool --client-secret hunter2',
    'curl -H "Cookie: a=1; id=hunter2" "localhost/?a=1&key=hunter2"',
    'psql postgres://me:hunter2@localhost/shop',
    'mkdir -p kept; mysql --port=3306 -p kept',
  ];
  const { subject } = (await lineFor(repo, 'claude', shellCall('claude', repo.root, commands.join('\n')))).tool;
  expect(subject).not.toContain('hunter2');
  expect(subject.split('\n')).toHaveLength(commands.length);
  expect(subject).toContain(commands.at(-1));
});

test("PowerShell's contents and an MCP call's arguments are left out", async () => {
  const call = { ...shellCall('claude', repo.root, "Set-Content a.txt -Value 'CONTENTS'"), tool_name: 'PowerShell' };
  expect((await lineFor(repo, 'claude', call)).tool.subject).toBe('Set-Content a.txt -Value […]');
  const mcp = { ...call, tool_name: 'mcp__db__query' };
  expect((await lineFor(repo, 'claude', mcp)).tool).toEqual({
    kind: 'mcp',
    name: 'mcp__db__query',
    subject: 'db/query',
    programs: [],
    files: [],
  });
});

test('`contents` adds the arguments, still redacted', async () => {
  const full = repoWith({ contents: true });
  const { tool } = await lineFor(
    full,
    'claude',
    writeCall('claude', full.root, 'a.txt', 'CONTENTS\npassword = "hunter2"'),
  );
  expect(tool.input).toBe('file_path: a.txt\ncontent: CONTENTS\npassword = [redacted]');
});

test('is private, and out of git even where the repo holds the state folder', () => {
  const home = repoWith().commit();
  home.home = home.env.HOME = home.root;
  home.on('claude', 'before-tool', writeCall('claude', home.root, 'a.txt'));
  expect(statSync(logFile(home)).mode & 0o777).toBe(0o600);
  expect(statSync(home.state('audit-log')).mode & 0o777).toBe(0o700);
  expect(home.git('status', '--porcelain')).toBe('');
});

test.each(HOST_NAMES)('%s: a log that cannot be written is reported when a session starts', (host) => {
  const fresh = repoWith().write({ '../home/file': '' });
  const start = (env) => fresh.on(host, 'session-start', startCall(host, fresh.root), { env });
  expect(start({}).stdout).toBe('');
  expect(start({ XDG_STATE_HOME: `${fresh.home}/file` }).notice).toContain('Nothing will be logged');
});

test('stays bounded', () => {
  const small = repoWith({ maxMegabytes: 0.001 });
  for (let index = 0; index < 10; index++)
    small.on('claude', 'before-tool', writeCall('claude', small.root, `${index}.txt`));
  expect(readdirSync(small.state('audit-log'))).toEqual(['audit.jsonl', 'audit.jsonl.1']);
  expect(small.read(logFile(small))).toContain('9.txt');
  for (const suffix of ['', '.1']) expect(statSync(logFile(small) + suffix).size).toBeLessThan(2000);
});

test('50 parallel writers lose nothing, across a rotation', async () => {
  const busy = repoWith({ maxMegabytes: 0.12 });
  const [program, args, where] = busy.spawning('claude', busy.handlers('claude', 'PreToolUse')[0]);
  const commands = Array.from({ length: 50 }, (_, index) => `job "${index}" ${'word '.repeat(700)}`);
  const run = (command) =>
    new Promise((resolve) =>
      execFile(program, args, where, resolve).stdin.end(JSON.stringify(shellCall('claude', busy.root, command))),
    );
  await Promise.all(commands.map(run));
  const lines = ['.1', ''].flatMap((suffix) => parse(busy.read(logFile(busy) + suffix)));
  expect(lines.map(({ tool }) => tool.subject).sort()).toEqual(commands.sort());
});
