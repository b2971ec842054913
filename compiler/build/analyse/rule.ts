import { mayLoop } from '../../hosts/index.ts';
import { hostEventsFor } from '../../model/codec.ts';
import { type Action, isNativeEvent } from '../../model/policy.ts';
import { asList } from '../../model/values.ts';
import { ACTION_KEYS, actionKeysOf, actionOf, roundsOf } from '../load/action.ts';
import type { RuleSpec } from '../schema/hook.ts';
import { checkCommand } from './command.ts';
import { kindsUnseenOn } from './conditions.ts';
import { checkNativeName, checkSupport, hostsOf, isUnused } from './host-support.ts';
import { checkLookalikes, checkOptionName, checkPlaceholders } from './placeholders.ts';
import type { Reporter } from './reporter.ts';

/** Two of the hosts give up by themselves after eight refusals, without a word. */
const MAX_ROUNDS = 7;

function checkModifiers(rule: Partial<RuleSpec>, events: string[], reporter: Reporter): void {
  const misplaced = (key: string, message: string, fix: string): void =>
    reporter.at(key).error('misplaced-key', message, fix);
  if (rule.background && (rule.protocol || !(rule.run || rule.script))) {
    misplaced('background', 'only a plain run or a script can be in the background', 'remove background');
  }
  if (rule.protocol && !rule.run)
    misplaced('protocol', 'protocol describes a run command', 'add run, or remove protocol');
  if (rule.protocol && events.some(isNativeEvent)) {
    misplaced(
      'protocol',
      'protocol translates portable events only',
      "use a portable event, or the host's own hooks.json",
    );
  }
  if (rule.matcher && !rule.protocol) {
    misplaced('matcher', 'matcher applies only with protocol', 'use when, as in when: { tool: shell }');
  }
  if (rule.rounds === undefined) return;
  if (typeof rule.rounds === 'string') checkOptionName(rule.rounds.slice(1, -1), reporter.at('rounds'));
  const rounds = roundsOf(rule, reporter.hook);
  if (!events.some(mayLoop)) misplaced('rounds', 'rounds applies only to stop events', 'remove it');
  else if (!(Number.isInteger(rounds) && rounds >= 1 && rounds <= MAX_ROUNDS)) {
    reporter.at('rounds').error('invalid-value', `rounds is ${rounds}`, `use a whole number from 1 to ${MAX_ROUNDS}`);
  }
}

function checkAction(rule: Partial<RuleSpec>, action: Action, events: string[], reporter: Reporter): void {
  const [key = ''] = actionKeysOf(rule);
  if ('text' in action) {
    checkPlaceholders(action.text, events, reporter.at(key));
    checkLookalikes(action.text, reporter.at(key));
  }
  if ('argv' in action)
    checkCommand(action.argv, events, action.kind === 'context-run' ? reporter.at(key, 'run') : reporter.at(key));
  for (const host of hostsOf(rule, reporter).filter(({ name }) => !isUnused(name, reporter))) {
    for (const kind of kindsUnseenOn(host, asList(rule.when))) {
      const fix = `test the file with read or the program with command, without tool; or leave ${host.name} out of the rule's hosts`;
      reporter
        .at('when')
        .warn('tool-via-shell', `${host.title} does a ${kind} through the shell, where this rule will not see it`, fix);
    }
    for (const event of events) {
      checkSupport(host, event, action, reporter.at(key));
      const takesOver = hostEventsFor(host.codec, event).some((own) => host.codec.native.needsReply?.(own));
      if (takesOver && (action.kind !== 'script' || rule.background)) {
        reporter
          .at(key)
          .error(
            'needs-reply',
            `a hook on ${event} takes over the host's own work`,
            'use a script that does that work and replies',
          );
      }
    }
  }
}

export function checkRule(rule: Partial<RuleSpec>, reporter: Reporter): void {
  const hosts = hostsOf(rule, reporter);
  const events = asList(rule.event);
  for (const [index, event] of events.entries()) {
    if (isNativeEvent(event)) checkNativeName(event, hosts, reporter.at('event', index));
  }
  if (hosts.length === 0) {
    reporter
      .at('hosts')
      .error('host-not-listed', "none of these is among the hook's hosts", "add one to the hook's hosts");
  }
  if (asList(rule.unless).some((condition) => Object.keys(condition).length === 0)) {
    reporter
      .at('unless')
      .error('empty-value', 'an empty unless excuses everything', 'give it a condition, or remove the key');
  }
  const [first, second] = actionKeysOf(rule);
  if (second)
    reporter
      .at(second)
      .error('several-actions', `a rule has one action, and this has ${first} and ${second}`, 'make it two rules');
  if (!first && !reporter.hook.incomplete)
    reporter.error('missing-action', 'this rule has no action', `add one of: ${ACTION_KEYS.join(', ')}`);
  const action = actionOf(rule);
  if (action) {
    checkModifiers(rule, events, reporter);
    checkAction(rule, action, events, reporter);
  }
}
