import Type, { type Static } from 'typebox';
import { choice, closed, mapOf, oneOrMany, settings, text } from './builders.ts';
import { eventName, hosts } from './shared.ts';

export const testCase = closed({
  expect: choice(
    ['deny', 'ask', 'warn', 'context', 'tell', 'rewrite', 'replace-output', 'approve', 'pass'],
    'The decision. `pass` means no objection.',
  ),
  ...settings({
    name: text('Shown in the report.'),
    event: Type.Unsafe<string>({
      ...eventName,
      description: 'Default: `before-tool` for a tool call, `prompt` for a prompt.',
    }),
    shell: text('A bash command. It is only ever text for the hook.'),
    powershell: text('A PowerShell command. It is only ever text for the hook.'),
    read: text('A file that the agent reads.'),
    write: text('A file that the agent writes.'),
    content: Type.String({ description: 'The text that `write` adds.' }),
    prompt: text("The user's prompt."),
    files: mapOf(Type.String(), 'Files to put in the scratch repo first, by path.'),
    options: mapOf(Type.Unknown(), 'Options for this case.'),
    hosts: hosts("The hosts for this case. Default: the hook's."),
    rule: text('The id of the rule that must decide.'),
    text: oneOrMany(text(), 'Text that the reply must contain.'),
  }).properties,
});

export type TestSpec = Static<typeof testCase>;
