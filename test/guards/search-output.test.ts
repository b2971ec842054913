import { describe, expect, test } from 'vitest';
import { HOSTS } from '../../compiler/hosts/index.ts';
import { sampleFor, samplesOf } from '../../compiler/hosts/kit/samples.ts';
import { guardedRepo } from './support.ts';

const repo = guardedRepo('protect-secrets', { '.env': '', 'my-api/.env.local': '', '.env.example': '', 'a.ts': '' });

describe.each(HOSTS)('on $name', (host) => {
  const sampleOf = (call) => sampleFor(host, { event: 'after-tool', ...call }, repo);

  /** The replaced output, if any. */
  async function shown(call) {
    const sample = await sampleOf(call);
    const { stdout } = repo.answer(host.name, sample.event, sample.payload);
    const { output, fault, notice } = (await samplesOf(host)).react(sample, { stdout });
    expect(fault || notice).toBeFalsy();
    return output && JSON.stringify(output);
  }

  test.each([
    [{ shell: 'grep -r KEY .' }, './.env:KEY=hunter2\n./a.ts:kept'],
    [{ shell: 'grep -rnC1 KEY' }, '.env-1-A=hunter2\n.env:2:KEY=hunter2\n--\na.ts:1:kept'],
    [{ shell: 'grep -rB1 KEY | head -2' }, 'a.ts:kept\r\nmy-api/.env.local-URL=a://hunter2'],
    [{ shell: 'cd my-api && git grep KEY' }, '.env.local:KEY=hunter2\nb.ts:kept'],
    [{ shell: 'grep -r --color=always KEY' }, '\x1b[35m\x1b[K.env\x1b[m\x1b[K:KEY=hunter2\na.ts:kept'],
    [{ shell: 'rg -uu --heading KEY' }, '.env\nKEY=hunter2\n\na.ts\nkept'],
    [{ search: 'KEY' }, `${repo.root}/.env:1:KEY=hunter2\na.ts:1:kept`],
  ])('hides the secret lines of %j', async (call, output) => {
    const text = await shown({ ...call, output });
    expect(text).toContain('kept');
    expect(text).not.toContain('hunter2');
  });

  test.each([
    ['grep -rC1 KEY .', './.env.example-URL=a://b\n./.env.example:KEY=\n./a.ts:load(".env")'],
    ['grep -rl KEY .', './.env\n./a.ts'],
    ['grep -rc KEY .', './.env:1\n./a.ts:0'],
    ['npm run lint | grep env', '.env:1: unsorted key'],
  ])('leaves the output of %j alone', async (shell, output) => {
    expect(await shown({ shell, output })).toBeUndefined();
  });

  test('reads a long output to its end', async () => {
    const output = `${'a.ts:kept\n'.repeat(50_000)}.env:KEY=hunter2`;
    expect(await shown({ shell: 'ls', output })).toBeUndefined();
    expect(await shown({ shell: 'grep -r KEY', output })).toContain('.env: [hidden');
  });
});
