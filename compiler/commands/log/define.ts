import { type Command, InvalidArgumentError, Option } from 'commander';
import { findProjectRoot } from '../../build/load/project.ts';
import { HOST_NAMES } from '../../hosts/index.ts';
import { printJson } from '../../support/terminal.ts';
import { type Filter, readHistory } from './history.ts';
import { printHistory } from './print.ts';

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
