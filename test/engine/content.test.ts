import { describe, expect, test } from 'vitest';
import { handleIn } from '../support/engine.ts';
import { repoWith } from '../support/hooks.ts';
import { HOST_EVENTS, shellCall, writeCall } from '../support/payloads.ts';
import { HOST_NAMES } from '../support/repo.ts';

const TEXT = 'one();\nconsole.log(a);\nconsole.info(b);\n';
const repo = repoWith(
  {
    h: {
      rules: [
        { when: { write: '*.js', content: '^console\\.log' }, deny: 'No.' },
        { when: { write: '*.txt', content: 'teh' }, script: 'spell.js' },
      ],
      files: {
        'spell.js':
          "import { rewrite } from 'hookc'; export default ({ tool }) => rewrite({ content: tool.files[0].content.replaceAll('teh', 'the') });",
      },
    },
  },
  { 'a.js': TEXT, 'a.txt': 'keep\nthis old line\nkeep too\n' },
);

/** The same change as each host's tool makes it. A patch has whole lines. */
function edit(host, path, old, next) {
  const call = shellCall(host, repo.root, '');
  if (host === 'claude')
    return { ...call, tool_name: 'Edit', tool_input: { file_path: path, old_string: old, new_string: next } };
  if (host === 'copilot') return { ...call, toolName: 'edit', toolArgs: { path, old_str: old, new_str: next } };
  const signed = (sign, text) => text.replace(/\n$/, '').replace(/^/gm, sign);
  const hunk = `${signed('-', repo.read(path))}\n${signed('+', repo.read(path).replace(old, next))}`;
  return {
    ...call,
    tool_name: 'apply_patch',
    tool_input: { command: `*** Begin Patch\n*** Update File: ${path}\n@@\n${hunk}\n*** End Patch` },
  };
}

describe.each(HOST_NAMES)('%s', (host) => {
  const before = (payload) => handleIn(repo, host, HOST_EVENTS['before-tool'][host], payload);

  test.each([
    ['one();\nconsole.log(a);', 'two();\nconsole.log(a);', 'two();\n', 'pass'],
    ['one();\nconsole.log(a);', 'console.log(a);\none();', '', 'pass'],
    ['console.log(a);', 'console.log(a);\nconsole.log(a);', 'console.log(a);\n', 'deny'],
    ['info', 'log', 'console.log(b);\n', 'deny'],
    ['(a)', '(c)', 'console.log(c);\n', 'deny'],
  ])('%j to %j adds %j: %s', async (old, next, added, expected) => {
    const { decision, trace } = await before(edit(host, 'a.js', old, next));
    expect([trace.event.tool.files[0].content ?? '', decision]).toEqual([added, expected]);
  });

  test('writing a whole file again adds only its new lines', async () => {
    const decisionOn = async (text) => (await before(writeCall(host, repo.root, 'a.js', text))).decision;
    expect(await decisionOn(`${TEXT}two();\n`)).toBe('pass');
    expect(await decisionOn(`${TEXT}console.log(c);\n`)).toBe('deny');
  });

  test.each([
    ['keep\nthis old line\nkeep too', 'teh top\nkeep\nteh line\nkeep too', 'the top\nkeep\nthe line\nkeep too\n'],
    ['old', 'teh', 'keep\nthis the line\nkeep too\n'],
  ])('a rewrite of what %j to %j adds keeps the other lines', async (old, next, expected) => {
    const { input } = (await before(edit(host, 'a.txt', old, next))).trace.outcome;
    const result = input.command
      ? input.command.match(/(?<=^\+).*\n/gm).join('')
      : repo.read('a.txt').replace(input.old_string ?? input.old_str, input.new_string ?? input.new_str);
    expect(result).toBe(expected);
  });
});
