import { inert, paint } from '../../support/terminal.ts';
import type { Check, Status } from './assess.ts';
import type { HookResult, HostResult } from './verify.ts';

const COLOURS = { passed: 'green', failed: 'red', skipped: 'yellow' } as const;
const TRIAL_WIDTH = 80;

const label = (status: Status): string => paint(COLOURS[status], status.padEnd('skipped'.length));

function proofOf(checks: Check[]): string {
  const passed = checks.filter(({ status }) => status === 'passed');
  const decisions = new Set(
    passed.flatMap((check) => (check.honoured || check.reasonReachedModel ? check.decisions : [])),
  );
  // An unattended host shows no notices.
  for (const unseen of ['pass', 'tell']) decisions.delete(unseen);
  const withheld = new Set(checks.flatMap((check) => check.withheld));
  const facts = [
    'fired once',
    decisions.size > 0 && `${[...decisions].join(', ')} honoured`,
    passed.some(({ reasonReachedModel }) => reasonReachedModel) && 'words reached the model',
    withheld.size > 0 && `withheld: ${[...withheld].join(', ')}`,
  ];
  return facts.filter(Boolean).join('; ');
}

/** Empty unless a mode keeps some of the hook's rules from blocking. */
function softening({ guards }: HookResult): string {
  const soft = Object.keys(guards).filter((id) => guards[id] !== 'block');
  const modes = `mode: ${[...new Set(soft.map((id) => guards[id]))].join(', ')}`;
  if (soft.length === 0) return '';
  return soft.length === Object.keys(guards).length
    ? `blocks nothing (${modes})`
    : `not blocking (${modes}): ${soft.join(', ')}`;
}

function hookLines(result: HookResult, width: number): string[] {
  const { hook, status, detail, checks, untried } = result;
  const summary = [softening(result), status === 'passed' ? proofOf(checks) : detail].filter(Boolean).join('; ');
  const unproven = checks.filter((check) => check.status !== 'passed' && check.detail !== detail);
  return [
    `  ${label(status)} ${hook.padEnd(width)}  ${inert(summary)}`.trimEnd(),
    ...(status === 'passed' && untried.length > 0 ? [`    not tried: ${untried.join(', ')}`] : []),
    ...unproven.map(
      (check) => `    ${label(check.status)} ${inert(`${check.trial.slice(0, TRIAL_WIDTH)}: ${check.detail}`)}`,
    ),
  ];
}

export function formatHost({ host, version, status, detail, hooks }: HostResult): string {
  const width = Math.max(...hooks.map(({ hook }) => hook.length));
  const head = `${paint('bold', version ? `${host} ${version}` : host)}: ${paint(COLOURS[status], status)}`;
  return [detail ? `${head}, ${inert(detail)}` : head, ...hooks.flatMap((hook) => hookLines(hook, width))].join('\n');
}
