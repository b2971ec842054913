import { inert, paint } from '../../support/terminal.ts';
import { clipped, counted } from '../../support/text.ts';
import type { History, RuleCount } from './history.ts';
import type { StartFailure } from './read.ts';

const SHOWN_WIDTH = 300;

const shown = (text: string): string => inert(clipped(text, SHOWN_WIDTH));

function localTime(time: string): string {
  const date = new Date(time);
  const shifted = new Date(date.getTime() - date.getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 19).replace('T', ' ');
}

function recordLines({ time, outcome, hook, rule, host, mode, subject, text }: History['records'][number]): string[] {
  const colour = /^(?:deny|error)/.test(outcome) ? 'red' : 'yellow';
  const where = inert(`${hook}/${rule} on ${host}${mode === 'block' ? '' : ` (mode: ${mode})`}`);
  return [
    `${paint('dim', localTime(time))}  ${paint(colour, inert(outcome))}  ${where}`,
    ...(subject ? [`  ${shown(subject)}`] : []),
    ...(text ? [paint('dim', `  ${shown(text)}`)] : []),
  ];
}

function countLines(rules: RuleCount[]): string[] {
  const nameOf = ({ hook, rule }: RuleCount): string => inert(`${hook}/${rule}`);
  const width = rules.reduce((widest, count) => Math.max(widest, nameOf(count).length), 0) + 2;
  return rules.map((count) => {
    const outcomes = Object.entries(count.outcomes).map(([outcome, times]) => `${times} ${inert(outcome)}`);
    return `  ${nameOf(count).padEnd(width)}${outcomes.join('; ')}`;
  });
}

const failureLine = ({ time, host, event, folder }: StartFailure): string =>
  `${paint('dim', localTime(time))}  ${paint('red', 'could not start')}  ${inert(`${event} on ${host}, from ${folder}`)}; run: hookc doctor`;

export function printHistory({ file, total, records, rules, startFailures, damaged }: History): void {
  const earlier = total - records.length;
  const blocks = [
    [
      ...(earlier > 0 ? [paint('dim', `${counted(earlier, 'earlier record')} not shown; raise --limit`)] : []),
      ...records.flatMap(recordLines),
    ],
    total > 0 ? [paint('bold', 'By rule'), ...countLines(rules)] : [`No matching records in ${inert(file)}`],
    startFailures.map(failureLine),
    damaged > 0 ? [paint('yellow', `${counted(damaged, 'damaged line')} skipped`)] : [],
  ];
  console.log(
    blocks
      .filter((lines) => lines.length > 0)
      .map((lines) => lines.join('\n'))
      .join('\n\n'),
  );
}
