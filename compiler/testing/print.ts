import { HOST_NAMES } from '../hosts/index.ts';
import { asText } from '../model/values.ts';
import { groupBy } from '../support/groups.ts';
import { inert, paint } from '../support/terminal.ts';
import { clipped, counted } from '../support/text.ts';
import type { CaseResult, HookReport } from './report.ts';

const SHOWN_TEXT = 2000;

const count = (results: CaseResult[], status: CaseResult['status']): number =>
  results.filter((result) => result.status === status).length;

function field(label: string, text: string | undefined): string[] {
  if (!text?.trim()) return [];
  const shown = clipped(text.trimEnd(), SHOWN_TEXT);
  return shown.split('\n').map((line, index) => `  ${(index === 0 ? label : '').padEnd(10)}${inert(line)}`);
}

/** Hosts on which a case ends in the same way share an entry. */
function alike(results: CaseResult[]): CaseResult[][] {
  const groups = groupBy(results, ({ line, name, expected, actual }) => JSON.stringify([line, name, expected, actual]));
  return [...groups.values()];
}

function failureLines(hook: string, group: CaseResult[]): string[] {
  const { name, file, line, expected, actual, host, event, payload, stderr } = group[0] as CaseResult;
  return [
    `${paint('red', 'FAIL')} ${hook} on ${group.map((one) => one.host).join(', ')}: ${inert(name)}`,
    ...field('at', file && `${file}:${line}`),
    ...field('expected', expected),
    ...field('actual', actual),
    ...field('payload', `${host} ${event} ${asText(payload)}`),
    ...field('stderr', stderr),
    '',
  ];
}

export const formatFailures = ({ name, results }: HookReport): string[] =>
  alike(results.filter(({ status }) => status === 'failed')).flatMap((group) => failureLines(name, group));

function cellFor({ hosts, results }: HookReport, host: string): [text: string, colour: 'red' | 'green' | 'dim'] {
  if (!hosts.includes(host)) return ['-', 'dim'];
  const own = results.filter((result) => result.host === host);
  const tests = own.filter(({ kind }) => kind === 'test');
  const [failed, passed] = [count(own, 'failed'), count(tests, 'passed')];
  if (failed > 0) return [`${failed} failed`, 'red'];
  return passed > 0 ? [`${passed} passed`, 'green'] : ['no tests', 'dim'];
}

function tableLines(reports: HookReport[]): string[] {
  const hosts = HOST_NAMES.filter((name) => reports.some((one) => one.hosts.includes(name)));
  const width = Math.max(...reports.map(({ name }) => name.length)) + 2;
  const padded = (text: string, index: number): string => (index < hosts.length - 1 ? text.padEnd(12) : text);
  const row = (report: HookReport): string[] =>
    hosts.map((host) => cellFor(report, host)).map(([text, colour], index) => paint(colour, padded(text, index)));
  return [
    ' '.repeat(width) + hosts.map(padded).join(''),
    ...reports.map((report) => report.name.padEnd(width) + row(report).join('')),
  ];
}

const noteLines = ({ name, results, unreached }: HookReport): string[] => [
  ...results
    .filter(({ kind, status }) => kind === 'test' && status === 'skipped')
    .map((result) => `${name}: skipped on ${result.host}: ${inert(result.name)} (${result.actual})`),
  ...(unreached.length > 0 ? [paint('yellow', `${name}: no test reaches ${unreached.join(', ')}`)] : []),
];

export function printReports(reports: HookReport[]): void {
  const all = reports.flatMap(({ results }) => results);
  const passed = (kind: string): number => all.filter((one) => one.kind === kind && one.status === 'passed').length;
  const failed = count(all, 'failed');
  const summary = `${counted(passed('test'), 'case')} and ${counted(passed('malformed'), 'malformed input')} passed`;
  const lines = [
    ...reports.flatMap(formatFailures),
    ...tableLines(reports),
    '',
    ...reports.flatMap(noteLines),
    failed > 0 ? paint('red', `${failed} failed; ${summary}`) : paint('green', summary),
  ];
  console.log(lines.join('\n'));
}
