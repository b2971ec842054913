import Type, { type Static } from 'typebox';
import { CONDITIONS } from '../../engine/conditions/index.ts';
import { HOSTS } from '../../hosts/index.ts';
import type { Condition } from '../../model/policy.ts';
import * as builders from '../../support/schema.ts';
import {
  byType,
  choice,
  closed,
  definition,
  flag,
  kebabCase,
  mapOf,
  oneOrMany,
  settings,
  text,
} from '../../support/schema.ts';
import { eventName, header, hosts, mode, onError, timeout } from './shared.ts';
import { testCase } from './test-case.ts';

export const condition = Type.Unsafe<Condition>(
  settings(Object.fromEntries(Object.entries(CONDITIONS).map(([key, type]) => [key, type.schema(builders)]))),
);

const conditions = (description: string) => oneOrMany(definition<typeof condition>('condition'), description);
const argv = (description: string) => oneOrMany(Type.String(), description);

export const rule = closed({
  id: kebabCase('Unique within the hook. The agent and the log see it.'),
  event: oneOrMany(eventName, "A portable event, or `<host>:<name>` for one of a host's own."),
  ...settings({
    description: text('What the rule is for.'),
    when: conditions('Keys are and-ed, a list is or-ed. Judged for each command or file. Default: always.'),
    unless: conditions('Excuses only the command or file that it matches.'),
    deny: text('Blocks, with this reason for the agent. On `stop` it means "keep working".'),
    ask: text('Has the user confirm. A host that cannot ask denies.'),
    warn: text('Text for the agent and the user.'),
    context: byType(
      'object',
      closed({ run: argv('An argument list whose output is the text.') }),
      text(),
      'Text for the agent, or `{ run: [...] }` for the output of a command.',
    ),
    tell: text('Text for the user.'),
    require: argv('An argument list to run as a check. A non-zero exit denies, with its output as the reason.'),
    run: argv('An argument list to run for its effect. It never blocks; on `after-tool` a failure goes to the agent.'),
    script: text("A TypeScript or JavaScript file in the hook's folder that decides."),
    background: flag('Starts the `run` or `script` after the decision, tells it the outcome, and does not wait.'),
    protocol: choice(
      HOSTS.filter(({ protocol }) => protocol).map(({ name }) => name),
      "The `run` command is a hook in this host's protocol, and may decide.",
    ),
    matcher: text("With `protocol`: the matcher that the command had in that host's config."),
    rounds: byType(
      'string',
      Type.String({ pattern: '^\\{options\\.[\\w-]+\\}$' }),
      Type.Integer(),
      'On stop events: how often in a row the rule may refuse, 1 to 7. Default: 1 for `deny`, otherwise 3.',
    ),
    runsRepoCode: flag(
      "The action runs the repo's own code, so as a plugin or user hook it waits for `git config hookc.trusted true`. Default: true for a command that is not the hook's own file or a known system tool.",
    ),
    hosts: hosts("The hosts for this rule. Default: the hook's."),
    mode,
    timeout,
  }).properties,
});

export const option = closed({
  type: choice(['string', 'number', 'boolean', 'array', 'command', 'object'], '`command` is an argument list.'),
  ...settings({
    default: Type.Unknown({ description: 'The value unless hookc.yaml sets another.' }),
    description: text('What the option does.'),
    enum: Type.Array(Type.Unknown(), { description: 'The allowed values, or items of an array.' }),
  }).properties,
});

export const hook = closed({
  name: kebabCase("The hook's name. It equals the folder's."),
  description: text('What the hook does, in a sentence.'),
  ...settings({
    ...header,
    title: text('A name for people.'),
    hosts: hosts('The hosts to compile for. Default: all.'),
    mode,
    onError,
    timeout,
    options: mapOf(option, 'Settings that a repo can override in hookc.yaml. Use them as `{options.name}`.'),
    rules: byType(
      'array',
      Type.Array(definition<typeof rule>('rule')),
      definition<typeof rule>('rule'),
      'Each has one action.',
    ),
    replaces: Type.Array(closed({ file: text(), event: text(), fingerprint: text(), runs: Type.String() }), {
      description:
        'Written by `hookc import`: the hand-written handlers that `install` takes out in favour of this hook.',
    }),
    tests: byType(
      'array',
      Type.Array(definition<typeof testCase>('test')),
      definition<typeof testCase>('test'),
      'Cases for `hookc test` and `hookc verify`.',
    ),
  }).properties,
});

export const hookSchema = { title: 'hook.yaml', ...hook, definitions: { rule, condition, test: testCase } };

export type HookSpec = Static<typeof hook>;
export type RuleSpec = Static<typeof rule>;
export type OptionSpec = Static<typeof option>;
