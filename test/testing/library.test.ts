import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { context, defineScript, deny } from '../../compiler/sdk/index.ts';
import { HOST_NAMES, Repo } from '../support/repo.ts';

const { callScript, fireHook, makeEvent, testHook } = await import(resolve('lib/testing.js'));

const folder = new Repo({
  'demo/hook.yaml': `name: demo
description: A demo.
options:
  files: { type: array, default: ['*.gen.ts'] }
rules:
  - { id: generated, event: before-tool, when: { write: '{options.files}' }, ask: '{path} is generated.' }
tests:
  - { write: a.gen.ts, expect: ask }
`,
}).path('demo');

describe('through the compiled hook', { timeout: 60_000 }, () => {
  test('testHook runs its own cases, and rejects with the report of a given one that fails', async () => {
    expect(await testHook(folder)).toMatchObject({ ok: true, unreached: [] });
    await expect(testHook(folder, [{ write: 'a.ts', expect: 'deny' }])).rejects.toThrow(
      /expected +deny\n +actual +pass/,
    );
  });

  test('fireHook answers by host', async () => {
    expect(await fireHook(folder, { write: 'a.md', options: { files: ['*.md'] } })).toMatchObject({
      copilot: { decision: 'ask', text: '[demo/generated] a.md is generated.', rules: ['generated'] },
      claude: { decision: 'ask', payload: { tool_name: 'Write' } },
      codex: { decision: 'deny' },
    });
  });

  test('a mistake is named in the error', async () => {
    await expect(fireHook(folder, { shel: 'ls' })).rejects.toThrow('shel');
    await expect(fireHook(folder, { shell: 'ls', options: { file: [] } })).rejects.toThrow('no option "file"');
    await expect(testHook(`${folder}/nowhere`)).rejects.toThrow('has no hook.yaml');
  });
});

describe('without a process', () => {
  test.each(HOST_NAMES)('makeEvent gives the neutral event on %s', async (host) => {
    expect(await makeEvent({ host, write: 'a.ts', content: 'x\n' })).toMatchObject({
      name: 'before-tool',
      host,
      root: '/repo',
      tool: { kind: 'write', files: [{ path: '/repo/a.ts', content: 'x\n' }] },
    });
  });

  test('callScript passes the parsed commands and the given options', async () => {
    const script = defineScript('before-tool', (_, { subjects, options }) =>
      subjects.some(({ command }) => command.program === options.program) ? deny('No.') : undefined,
    );
    const given = { options: { program: 'kubectl' } };
    expect(await callScript(script, { shell: 'cd a && sudo kubectl get pods' }, given)).toEqual(deny('No.'));
    expect(await callScript(script, { shell: 'echo kubectl' }, given)).toBeUndefined();
  });

  test("callScript takes the script's own event, and runs no program", async () => {
    const script = defineScript('session-start', async ({ name }, { run }) =>
      context(name + (await run(['pwd'])).stdout),
    );
    await expect(callScript(script, {})).rejects.toThrow('context.run');
    expect(await callScript(script, {}, { run: async () => ({ stdout: '!' }) })).toEqual(context('session-start!'));
  });
});

test('the published types check without any of our development dependencies', { timeout: 60_000 }, () => {
  const options = { strict: true, noEmit: true, module: 'nodenext', types: ['node'] };
  const repo = new Repo({
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...options, typeRoots: [resolve('node_modules/@types')] } }),
    'use.mts': `import { defineScript, deny } from 'hookc';
      import { callScript, fireHook, makeEvent } from 'hookc/testing';
      const script = defineScript<'stop', { why: string }>('stop', (_, { options }) => deny(options.why));
      await callScript(script, { continued: true }, { options: { why: 'x' } });
      (await makeEvent({ event: 'stop' })).continued satisfies boolean;
      // @ts-expect-error
      await fireHook('.', { shel: 'ls' });`,
  });
  for (const path of ['package.json', 'lib/types'])
    cpSync(path, repo.path(`node_modules/hookc/${path}`), { recursive: true });
  const { stdout, status } = spawnSync(process.execPath, ['node_modules/typescript/bin/tsc', '-p', repo.root]);
  expect([String(stdout), status]).toEqual(['', 0]);
});
