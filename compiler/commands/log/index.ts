import { type Command, InvalidArgumentError, Option } from 'commander';
import { findProjectRoot } from '../../build/load/project.ts';
import { HOST_NAMES } from '../../hosts/index.ts';
import { inert, paint, printJson } from '../../support/terminal.ts';
import { clipped, counted } from '../../support/text.ts';
import { type Filter, type History, type RuleCount, readHistory } from './history.ts';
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

function printHistory({ file, total, records, rules, startFailures, damaged }: History): void {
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

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

function timeOf(text: string): number {
  const [, amount, unit = ''] = /^(\d+)([smhdw])$/.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_SECONDS[unit] ?? 0) * 1000;
  // A bare date would be taken as UTC, and the log is shown in local time.
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time)) throw new InvalidArgumentError('Give an age such as 30m, 12h or 7d, or a date: YYYY-MM-DD.');
  return time;
}

function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

function log(names: string[], { json, ...filter }: Omit<Filter, 'names'> & { json?: boolean }): void {
  const history = readHistory(findProjectRoot(process.cwd()), { names, ...filter });
  if (json) printJson({ ok: true, ...history });
  else printHistory(history);
}

export function define(command: Command): void {
  command
    .argument('[name...]', 'only these hooks, or rules as HOOK/RULE')
    .option('--would-block', 'only what mode: observe or warn let through')
    .addOption(new Option('--decision <decision>', 'only this decision').choices(['deny', 'ask', 'warn', 'error']))
    .addOption(new Option('--host <host>', 'only this host').choices(HOST_NAMES))
    .option('--session <id>', 'only the session whose id starts like this')
    .option('--since <time>', 'only since an age (30m, 12h, 7d) or a date', timeOf)
    .option('-n, --limit <count>', 'how many records to show; the counts cover all', wholeNumber, 20)
    .option('--json', 'print the result as JSON')
    .action(log);
}
