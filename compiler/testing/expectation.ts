import type { LogRecord } from '../engine/log.ts';
import type { Host } from '../hosts/kit/host.ts';
import { decisionOf, type Expectation, type Reaction } from '../hosts/kit/reaction.ts';
import { eventOf } from '../hosts/kit/situation.ts';
import { effectsOf } from '../model/codec.ts';
import { type Effect, honouredAs } from '../model/decisions.ts';
import { isNativeEvent } from '../model/policy.ts';
import type { TestSpec } from '../model/test-spec.ts';
import { asList } from '../model/values.ts';
import type { Fired } from './fire.ts';

/** All the text in a value, without the quotes and escapes of its JSON. */
const textsIn = (value: unknown): string[] =>
  typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : value ? [String(value)] : [];

export const textOf = ({ reason, context, notice, input, output }: Reaction): string =>
  [...new Set(textsIn([reason, context, notice, input, output]))].join('\n');

/** Why the hook did not work, if it did not. */
export function errorOf({ reaction, records }: Fired): string | undefined {
  const failed = records.find(({ decision }) => decision === 'error');
  return failed ? `rule ${failed.rule}: ${failed.text}` : reaction.fault;
}

function shows(wanted: Expectation, reaction: Reaction, effects: readonly Effect[]): boolean {
  const { verdict, context, notice, output } = reaction;
  // A host may have only its block to carry a replacement.
  if (wanted === 'replace-output') return output !== undefined;
  const has = { context: verdict === 'pass' && context !== '', tell: verdict === 'pass' && notice !== '' };
  if (wanted === 'context' || wanted === 'tell') return has[wanted];
  if (wanted !== 'warn') return decisionOf(reaction) === wanted;
  return (has.context || has.tell) && (['context', 'tell'] as const).every((one) => has[one] || !effects.includes(one));
}

function decides({ decision, applied }: LogRecord, wanted: Expectation): boolean {
  if (wanted === 'error') return decision === 'error';
  if (wanted === 'pass' || applied === 'reply') return true;
  return wanted === 'context' || wanted === 'tell' ? applied === wanted || applied === 'warn' : applied === wanted;
}

export interface Comparison {
  expected: string;
  actual: string;
  passed: boolean;
}

const byRules = (ids: string[]): string => (ids.length > 0 ? ` by ${[...new Set(ids)].join(', ')}` : '');

function describe(fired: Fired): string {
  const error = errorOf(fired);
  if (error) return `error: ${error}`;
  const { reaction, records } = fired;
  const text = textOf(reaction);
  const speaking = records.filter(({ applied }) => applied !== 'none').map(({ rule }) => rule);
  const softened = records
    .filter(({ mode, decision, applied }) => mode !== 'block' && decision !== applied)
    .map(({ rule, decision, mode }) => ` (${rule} said ${decision}, but its mode is ${mode})`);
  return `${decisionOf(reaction)}${byRules(speaking)}${softened.join('')}${text && `: ${text}`}`;
}

/** A decision that the host lacks is expected as its stricter equivalent. */
export function compare(test: TestSpec, host: Host, fired: Fired): Comparison {
  const { expect, rule } = test;
  const event = eventOf(test);
  const effects = effectsOf(host.codec, event, fired.event);
  const honoured = expect === 'pass' || expect === 'error' ? undefined : honouredAs(expect, event, effects);
  const wanted = (honoured ?? expect) as Expectation;
  const error = errorOf(fired);
  const texts = asList(test.text);
  // A native reply may have fields that no portable decision covers.
  const said = [textOf(fired.reaction), error ?? '', isNativeEvent(event) ? fired.stdout : ''].join('\n');
  const passed =
    (wanted === 'error' ? error !== undefined : error === undefined && shows(wanted, fired.reaction, effects)) &&
    (!rule || fired.records.some((record) => record.rule === rule && decides(record, wanted))) &&
    texts.every((text) => said.includes(text));
  const equivalent = wanted === expect ? '' : ` (${host.title} cannot ${expect})`;
  const saying = texts.length > 0 ? `, with ${texts.map((text) => JSON.stringify(text)).join(' and ')}` : '';
  return { expected: `${wanted}${equivalent}${byRules(asList(rule))}${saying}`, actual: describe(fired), passed };
}
