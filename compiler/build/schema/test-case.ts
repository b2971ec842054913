import Type, { type Static } from 'typebox';
import { PENDING_WORK } from '../../model/event.ts';
import type { TestSpec } from '../../model/test-spec.ts';
import { choice, closed, flag, mapOf, oneOrMany, settings, text } from '../../support/schema.ts';
import { eventName, hosts } from './shared.ts';

export const testCase = closed({
  expect: choice(
    ['deny', 'ask', 'warn', 'context', 'tell', 'rewrite', 'replace-output', 'approve', 'pass', 'error'],
    'The decision. `pass` means that the host is told nothing, and `error` that a rule fails.',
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
    search: text('A pattern that the agent searches the repo for.'),
    fetch: text('A URL that the agent fetches. It is only ever text for the hook.'),
    mcp: Type.String({ description: 'An MCP tool that the agent calls, as `server/tool`.', pattern: '^[^/]+/[^/]+$' }),
    input: mapOf(Type.Unknown(), 'The arguments of the `mcp` call.'),
    agent: text('The task that the agent gives a subagent.'),
    prompt: text("The user's prompt."),
    ok: flag('On `after-tool`: whether the call succeeded. Default: true.'),
    output: Type.String({ description: "On `after-tool`: the tool's output." }),
    continued: flag('On stop events: a hook has refused the stop before. Default: false.'),
    message: Type.String({ description: "On stop events: the agent's last words." }),
    planMode: flag('On prompt, tool and stop events: the agent may only plan. Default: false.'),
    waitingFor: choice([...PENDING_WORK], 'On `stop`: what can wake the session again. Default: `nothing`.'),
    source: choice(['startup', 'resume', 'clear', 'compact'], 'On `session-start`. Default: `startup`.'),
    payload: mapOf(Type.Unknown(), "Fields to set in the host's payload, as for one of a host's own events."),
    cwd: text("The agent's working directory, relative to the scratch repo. Default: its root."),
    env: mapOf(Type.String(), 'Environment variables for this case. Yours are not passed on, apart from `PATH`.'),
    files: mapOf(
      Type.String(),
      'Files to put in the scratch repo first, by path. One that starts with `#!` is executable.',
    ),
    programs: mapOf(
      settings({
        exit: Type.Integer({ description: 'Default: 0.', minimum: 0, maximum: 255 }),
        output: Type.String({ description: 'What it prints.' }),
      }),
      'Stand-ins for programs that the hook runs, by name.',
    ),
    options: mapOf(Type.Unknown(), 'Options for this case.'),
    hosts: hosts("The hosts for this case. Default: the hook's."),
    rule: text('The id of the rule that must decide.'),
    text: oneOrMany(text(), 'Text that the reply must contain.'),
  }).properties,
});

type Same<A, B> = [Required<A>, Required<B>] extends [Required<B>, Required<A>] ? true : false;

// Fails to compile when the published type and the schema drift apart.
true satisfies Same<Static<typeof testCase>, TestSpec>;
