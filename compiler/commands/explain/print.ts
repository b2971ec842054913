import { stringify } from 'yaml';
import { asText } from '../../model/values.ts';
import { inert, paint } from '../../support/terminal.ts';
import { clipped } from '../../support/text.ts';
import type { Explanation, HostNote, RuleNote } from './explanation.ts';
import { commandText, pathText } from './notes.ts';

const SHOWN_ITEMS = 40;
const SHOWN_WIDTH = 200;

const shown = (text: string): string => inert(clipped(text, SHOWN_WIDTH));

const HEADINGS: Partial<Record<RuleNote['status'], string>> = {
  none: 'no objection',
  'would-act': 'not carried out',
  afterwards: 'afterwards',
  'not-reached': 'not needed after a denial',
  excused: 'excused',
  off: 'matches, but is switched off in hookc.yaml',
};
const COLOURS: Record<string, 'red' | 'yellow'> = { deny: 'red', error: 'red', ask: 'yellow', warn: 'yellow' };

const coloured = (word: string, text: string): string => (COLOURS[word] ? paint(COLOURS[word], text) : text);

const capped = (lines: string[]): string[] =>
  lines.length > SHOWN_ITEMS
    ? [...lines.slice(0, SHOWN_ITEMS), `and ${lines.length - SHOWN_ITEMS} more; --json shows all`]
    : lines;

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [[paint('bold', title), ...lines.map((line) => `  ${line}`)].join('\n')] : [];

const field = (label: string, lines: string[]): string[] =>
  lines.map((line, index) => `  ${(index === 0 ? label : '').padEnd(9)}${line}`.trimEnd());

const linesOf = (text: string): string[] => (text ? text.split('\n').map(inert) : []);

function commandLines({ root, cwd: start, commands, refusal }: Explanation): string[] {
  const lines = commands.map((command) => {
    const { cwd, operands, flags } = command;
    const details = [
      cwd === start ? '' : `in ${cwd ? pathText(root, cwd) : 'an unknown folder'}`,
      flags.length > 0 && operands.length > 0 ? `operands: ${operands.join(', ')}` : '',
      flags.length > 0 ? `flags: ${flags.join(' ')}` : '',
    ].filter(Boolean);
    return shown(commandText(command)) + (details.length > 0 ? paint('dim', `  (${shown(details.join('; '))})`) : '');
  });
  return [...capped(lines), ...(refusal ? [paint('red', inert(refusal))] : [])];
}

const fileLines = ({ root, files }: Explanation): string[] =>
  capped(
    files.map(
      ({ access, path, removed, recursive }) =>
        `${(removed ? 'remove' : access).padEnd(7)}${shown(pathText(root, path))}${recursive ? paint('dim', '  (with all that is in it)') : ''}`,
    ),
  );

function ruleLines(note: RuleNote, hostCount: number): string[] {
  const name = `${note.hook}/${note.rule}${note.user ? ' (--user)' : ''}`;
  const { file, line, mode, status, subjects, condition, text, hosts } = note;
  const remarks = [mode === 'block' ? '' : `mode: ${mode}`, hosts.length < hostCount ? `on ${hosts.join(', ')}` : ''];
  const heading = [coloured(status, HEADINGS[status] ?? status), ...remarks.filter(Boolean)].join(', ');
  if (status === 'none' || status === 'not-reached') return [paint('dim', `${name}: ${heading}`)];
  if (status === 'afterwards') return [`${name}: ${heading}: would ${shown(text)}`];
  const written = condition ? [shown(stringify(condition, { collectionStyle: 'flow', lineWidth: 0 }).trim())] : [];
  return [
    `${name}: ${heading}`,
    ...field('matched', capped(subjects.map(shown))),
    ...field(status === 'excused' ? 'unless' : 'when', written),
    ...field(status === 'would-act' ? 'would' : 'says', linesOf(text)),
    ...field('at', [`${inert(file)}:${line}`]),
  ];
}

function rulesLines({ hooks, rules, hosts, ownHandlers, omitsUserHooks }: Explanation): string[] {
  const lines = [
    ...rules.flatMap((note) => ruleLines(note, hosts.length)),
    ...ownHandlers.map((hook) => `${hook}: has handlers of its own for this, which were not run`),
    ...(omitsUserHooks
      ? ["hooks installed with --user from a repo's hookc.yaml are on too; to see them, run this there"]
      : []),
  ];
  if (lines.length > 0) return lines;
  return [hooks.length > 0 ? 'none matches' : 'no hook is on here; see: hookc list'];
}

function hostLines({ host, decision, input, undecided, fault }: HostNote): string {
  const remarks = [
    input === undefined ? '' : `with the input ${shown(asText(input))}`,
    undecided.length > 0 ? `unless ${undecided.join(' or ')} objects` : '',
    fault ? inert(fault) : '',
  ];
  return [host.padEnd(9) + coloured(decision, decision), ...remarks.filter(Boolean)].join(', ');
}

export function printExplanation(explanation: Explanation): void {
  const sections = [
    section('Commands', commandLines(explanation)),
    section('Files', fileLines(explanation)),
    section('Rules', rulesLines(explanation)),
    section('Hosts', explanation.hooks.length > 0 ? explanation.hosts.map(hostLines) : []),
  ];
  console.log(sections.flat().join('\n\n'));
}
