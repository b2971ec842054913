import { rmSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test, vi } from 'vitest';
import { defineScript, deny } from '../../compiler/sdk/index.ts';
import { handleIn } from '../support/engine.ts';
import { repoWith } from '../support/hooks.ts';
import { shellCall } from '../support/payloads.ts';

const { callScript } = await import(resolve('lib/testing.js'));

const on = (program, rule) => ({ id: program, when: { command: program }, ...rule });
const script = (body, head = '') => `import { context, deny } from 'hookc';\n${head}\nexport default ${body};\n`;
const repo = repoWith(
  {
    h: {
      rules: [
        { id: 'files', when: { tool: ['shell', 'write'], match: { 'tool.command': 'prod' } }, script: 'files.js' },
        { id: 'home', when: { read: '~/notes' }, deny: 'Notes of {env.WHO}.' },
        ...['plain', 'worded', 'counts', 'where', 'leaks', 'pipes'].map((name) => on(name, { script: `${name}.js` })),
        on('waits', { require: ['sh', '-c', 'echo $$ >pid; exec sleep 100'] }),
        on('no', { require: ['sh', '-c', 'until [ -s pid ]; do sleep 0.01; done; false'] }),
      ],
      files: {
        'files.js': script("(_, { files }) => deny(files.map((path) => path.split('/').at(-1)).join())"),
        'plain.js': script('() => context(String(process.pid))'),
        'worded.js': script("() => context(process.pid + ' await Promise child_process subjects')"),
        'counts.js': script('() => context(String(++count))', 'let count = 0;'),
        'where.js': script('async () => context([process.cwd(), process.env.WHO].join())'),
        'leaks.js': script('() => context(String((globalThis.seen = (globalThis.seen ?? 0) + 1)))'),
        'pipes.js': script(
          '(_, { subjects: [{ command }] }) => { let count = 0; for (let at = command; at; at = at.pipedFrom[0]) count++; return context(String(count)); }',
        ),
      },
    },
  },
  { '../home/notes': '' },
);
const run = (command, options) =>
  handleIn(repo, 'claude', 'PreToolUse', shellCall('claude', repo.root, command), options);

test('a script gets the files of a shell call whatever words it has, as under callScript', async () => {
  const same = defineScript('before-tool', (_, { files }) => deny(files.map((path) => path.split('/').at(-1)).join()));
  expect((await run('echo x > prod.db')).reason).toBe('[h/files] prod.db');
  expect(await callScript(same, { shell: 'echo x > prod.db' })).toEqual(deny('prod.db'));
});

test('scripts run in the same place whatever words they have', async () => {
  const [plain, worded] = (await run('plain; worded')).context.split('\n\n').map((text) => Number.parseInt(text, 10));
  expect(worded).toBe(plain);
  expect(plain).not.toBe(process.pid);
});

test("a script's module and globals start afresh on each call", async () => {
  for (const command of ['counts', 'counts', 'leaks', 'leaks']) expect((await run(command)).context).toBe('1');
});

test('a script can follow a pipeline of thousands of commands', async () => {
  expect((await run(`${'cat | '.repeat(5000)}pipes`)).context).toBe('5001');
});

test("calls at the same time each get their own environment, and none gets the process's", async () => {
  vi.stubEnv('HOOKC_MODE', 'h=observe');
  const names = ['ann', 'bo', 'cy', 'di'];
  const replies = await Promise.all(
    names.flatMap((WHO) => [run('where', { env: { WHO } }), run('cat ~/notes', { env: { WHO } })]),
  );
  vi.unstubAllEnvs();
  expect(replies.map(({ context, reason }) => context + reason)).toEqual(
    names.flatMap((name) => [`${repo.root},${name}`, `[h/home] Notes of ${name}.`]),
  );
});

test('a link is looked at anew on each call', async () => {
  expect((await run('cat link/notes')).decision).toBe('pass');
  symlinkSync(repo.home, repo.path('link'));
  expect((await run('cat link/notes')).decision).toBe('deny');
});

const hasEnded = () => vi.waitFor(() => expect(() => process.kill(Number(repo.read('pid')), 0)).toThrow('ESRCH'));

test('a cancelled call rejects, and its program ends', async () => {
  const cancel = new AbortController();
  const call = run('waits', { signal: cancel.signal });
  await vi.waitFor(() => expect(repo.read('pid')).toMatch(/\n$/), 10_000);
  cancel.abort();
  await expect(call).rejects.toThrow('abort');
  await hasEnded();
});

test('a denial ends the programs of the other rules', async () => {
  rmSync(repo.path('pid'), { force: true });
  expect((await run('waits; no')).trace.results).toMatchObject([{ rule: { id: 'no' }, decision: 'deny' }]);
  await hasEnded();
});
