import { didYouMean } from '../diagnostics/suggest.ts';
import { hostsNamed } from '../hosts/index.ts';
import { eventOf, TOOL_INPUTS } from '../hosts/situation.ts';
import { rulesOf } from '../load/hook.ts';
import { optionValues } from '../load/options.ts';
import { RUNTIME_NAMES } from '../output.ts';
import { isNativeEvent } from '../runtime/plan.ts';
import { asList } from '../runtime/values.ts';
import type { TestSpec } from '../schema/test-case.ts';
import { hasField } from './fields.ts';
import { checkRule } from './rule.ts';
import type { Scope } from './scope.ts';
import { checkNativeName } from './support.ts';

/** The folders that `install` writes have these names. */
export const RESERVED_NAMES: string[] = Object.values(RUNTIME_NAMES);
const EVENT_FIELDS = ['ok', 'output', 'continued', 'message', 'source'];

function checkTest(test: TestSpec, ids: string[], scope: Scope): void {
  const { spec, incomplete } = scope.hook;
  const inputs = [...TOOL_INPUTS, 'prompt' as const].filter((key) => test[key] !== undefined);
  const [first, second] = inputs;
  if (second)
    scope
      .at(second)
      .error('invalid-test', `a test has one input, and this has ${inputs.join(' and ')}`, 'make it two tests');
  const field = first === 'prompt' ? 'prompt' : 'tool';
  if (!first && (!test.event || (hasField(test.event, 'tool') && !test.payload)) && !incomplete) {
    scope.error(
      'invalid-test',
      'this test has no input',
      `add one of: ${TOOL_INPUTS.join(', ')}, prompt, or an event such as stop`,
    );
  } else if (first && test.event && !isNativeEvent(test.event) && !hasField(test.event, field)) {
    scope.at(first).error('invalid-test', `${test.event} has no ${field}`, 'remove the input or the event');
  }
  if (test.content !== undefined && !test.write)
    scope.at('content').error('invalid-test', 'content needs a file', 'add write');
  if (test.input && !test.mcp) scope.at('input').error('invalid-test', 'input needs an MCP tool', 'add mcp');
  const event = eventOf(test);
  for (const key of EVENT_FIELDS.filter((one) => one in test && !isNativeEvent(event) && !hasField(event, one)))
    scope.at(key).error('invalid-test', `${event} has no ${key}`, 'remove it, or set the event');
  if (incomplete) return;
  const hosts = hostsNamed(spec.hosts).filter((host) => hostsNamed(test.hosts).includes(host));
  if (hosts.length === 0)
    scope.at('hosts').error('invalid-test', 'this test would run on no host', "name one of the hook's hosts");
  else if (isNativeEvent(event)) checkNativeName(event, hosts, scope.at('event'));
  if (test.rule && !ids.includes(test.rule)) {
    scope.at('rule').error('unknown-rule', `there is no rule "${test.rule}"`, didYouMean(test.rule, ids));
  }
  optionValues(spec.options ?? {}, test.options ?? {}, (name, problem) => scope.at('options', name).report(problem));
  const places = [...Object.keys(test.files ?? {}).map((path) => ['files', path]), ...(test.cwd ? [['cwd']] : [])];
  for (const at of places) {
    const path = at[1] ?? test.cwd ?? '';
    if (/^[/\\~]|^[a-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)/i.test(path))
      scope.at(...at).error('unsafe-file', `${path} lies outside the scratch repo`, 'use a relative path without ..');
  }
  for (const name of Object.keys(test.programs ?? {}).filter((one) => !/^\w[\w.+-]*$/.test(one) || one === 'node'))
    scope
      .at('programs', name)
      .error('invalid-test', `${name} cannot have a stand-in`, 'name a program other than node, without a path');
}

/** Checks what hook.yaml means, as far as that needs no other file. */
export function checkHook(scope: Scope): void {
  const { name, spec } = scope.hook;
  if (spec.name && spec.name !== name) {
    scope
      .at('name')
      .error(
        'name-mismatch',
        `the name is "${spec.name}" but the folder is "${name}"`,
        `write name: ${name}, or rename the folder`,
      );
  }
  if (RESERVED_NAMES.includes(name))
    scope.at('name').error('reserved-name', `hookc uses the name ${name} itself`, 'choose another');
  const ids = new Set<string>();
  for (const [rule, path] of rulesOf(scope.hook)) {
    if (rule.id && ids.has(rule.id))
      scope.at(...path, 'id').error('duplicate-id', `another rule has the id "${rule.id}"`, 'give each rule its own');
    if (rule.id) ids.add(rule.id);
    checkRule(rule, scope.at(...path));
  }
  asList(spec.tests).forEach((test, index) => {
    checkTest(test, [...ids], scope.at('tests', index));
  });
}
