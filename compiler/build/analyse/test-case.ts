import { eventOf, inputsOf, TOOL_INPUTS } from '../../hosts/kit/situation.ts';
import { isNativeEvent } from '../../model/policy.ts';
import type { TestSpec } from '../../model/test-spec.ts';
import { didYouMean } from '../../support/suggest.ts';
import { optionValues } from '../load/options.ts';
import { hasField } from './fields.ts';
import { checkNativeName, hostsOf } from './host-support.ts';
import type { Reporter } from './reporter.ts';

/** Absolute, in the home folder, or climbing with `..`. */
const LEAVES_FOLDER = /^[/\\~]|^[a-z]:|(?:^|[/\\])\.\.(?:[/\\]|$)/i;

const EVENT_FIELDS = ['ok', 'output', 'continued', 'message', 'planMode', 'waitingFor', 'source'];

export function checkTest(test: TestSpec, ids: string[], reporter: Reporter): void {
  const { spec, incomplete } = reporter.hook;
  const inputs = inputsOf(test);
  const [first, second] = inputs;
  if (second)
    reporter
      .at(second)
      .error('invalid-test', `a test has one input, and this has ${inputs.join(' and ')}`, 'make it two tests');
  const field = first === 'prompt' ? 'prompt' : 'tool';
  if (!first && (!test.event || (hasField(test.event, 'tool') && !test.payload)) && !incomplete) {
    reporter.error(
      'invalid-test',
      'this test has no input',
      `add one of: ${TOOL_INPUTS.join(', ')}, prompt, or an event such as stop`,
    );
  } else if (first && test.event && !isNativeEvent(test.event) && !hasField(test.event, field)) {
    reporter.at(first).error('invalid-test', `${test.event} has no ${field}`, 'remove the input or the event');
  }
  if (test.content !== undefined && !test.write)
    reporter.at('content').error('invalid-test', 'content needs a file', 'add write');
  if (test.input && !test.mcp) reporter.at('input').error('invalid-test', 'input needs an MCP tool', 'add mcp');
  const event = eventOf(test);
  for (const key of EVENT_FIELDS.filter((one) => one in test && !isNativeEvent(event) && !hasField(event, one)))
    reporter.at(key).error('invalid-test', `${event} has no ${key}`, 'remove it, or set the event');
  if (incomplete) return;
  const hosts = hostsOf(test, reporter);
  if (hosts.length === 0)
    reporter.at('hosts').error('invalid-test', 'this test would run on no host', "name one of the hook's hosts");
  else if (isNativeEvent(event)) checkNativeName(event, hosts, reporter.at('event'));
  if (test.rule && !ids.includes(test.rule)) {
    reporter.at('rule').error('unknown-rule', `there is no rule "${test.rule}"`, didYouMean(test.rule, ids));
  }
  optionValues(spec.options ?? {}, test.options ?? {}, (name, problem) => reporter.at('options', name).report(problem));
  const places = [...Object.keys(test.files ?? {}).map((path) => ['files', path]), ...(test.cwd ? [['cwd']] : [])];
  for (const at of places) {
    const path = at[1] ?? test.cwd ?? '';
    if (LEAVES_FOLDER.test(path))
      reporter
        .at(...at)
        .error('unsafe-file', `${path} lies outside the scratch repo`, 'use a relative path without ..');
  }
  for (const name of Object.keys(test.programs ?? {}).filter((one) => !/^\w[\w.+-]*$/.test(one) || one === 'node'))
    reporter
      .at('programs', name)
      .error('invalid-test', `${name} cannot have a stand-in`, 'name a program other than node, without a path');
}
