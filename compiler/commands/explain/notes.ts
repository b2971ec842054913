import type { Target } from '../../build/bundle/targets.ts';
import { rulesOf } from '../../build/load/hook.ts';
import type { Match, Trace } from '../../engine/trace.ts';
import { labelOf } from '../../model/policy.ts';
import type { Subject } from '../../model/subjects.ts';
import { asList } from '../../model/values.ts';
import { relativeTo } from '../../support/paths.ts';
import { describeAction } from './dry-run.ts';
import type { RuleNote } from './explanation.ts';

const quoted = (word: string): string => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word));

export const commandText = ({ program, argv }: { program: string; argv: string[] }): string =>
  program ? [program, ...argv].map(quoted).join(' ') : '(a redirection)';

/** A path from the repo's root, where it lies inside. */
export const pathText = (root: string, path: string): string => (relativeTo(root, path) ?? path) || '.';

function nameOf({ command, file }: Subject, root: string): string {
  if (file) return `${file.access} ${pathText(root, file.path)}`;
  return command ? commandText(command) : '';
}

/** Joins a match with what its hook.yaml says. */
function noteOf(match: Match, targets: Target[], status: RuleNote['status'], text = ''): RuleNote {
  const { rule, event, alternatives } = match;
  const { hook, host } = targets.find((target) => target.hook.name === rule.hook) as Target;
  const [spec, path = []] = rulesOf(hook).find(([{ id }]) => id === rule.id) ?? [];
  const [key, subjects] =
    status === 'excused' ? (['unless', match.excused] as const) : (['when', match.subjects] as const);
  return {
    hook: rule.hook,
    rule: rule.id,
    ...hook.file.positionOf(path),
    mode: rule.mode,
    status,
    subjects: [...new Set(subjects.map((subject) => nameOf(subject, event.root)))].filter(Boolean),
    condition: asList(spec?.[key])[alternatives[key] ?? -1] ?? spec?.[key],
    text,
    hosts: [host.name],
  };
}

/** For rules that the engine has judged. `heldBack` says by rule what it was kept from doing. */
export function notesOfTrace(
  { event, matches, results, outcome }: Trace,
  targets: Target[],
  heldBack: Map<string, string>,
): RuleNote[] {
  // A rule may match only once another has rewritten the call.
  const late = [...new Set(results.map(({ rule }) => rule))]
    .filter((rule) => !matches.some((match) => match.rule === rule))
    .map(
      (rule): Match => ({ rule, event: { name: rule.event, ...event }, subjects: [], excused: [], alternatives: {} }),
    );
  return [...matches, ...late].flatMap((match): RuleNote[] => {
    const { rule, subjects } = match;
    const note = (status: RuleNote['status'], text?: string): RuleNote => noteOf(match, targets, status, text);
    const excused = match.excused.length > 0 ? [note('excused')] : [];
    const own = results.filter((result) => result.rule === rule);
    const action = heldBack.get(labelOf(rule));
    if (action) return [note('would-act', action), ...excused];
    if (own.length > 0 && rule.background) return [note('afterwards', describeAction(match)), ...excused];
    if (own.length > 0) return [...own.map(({ decision, text }) => note(decision, text)), ...excused];
    return subjects.length > 0 ? [note(outcome.verdict === 'deny' ? 'not-reached' : 'none'), ...excused] : excused;
  });
}

/** For rules of which only the conditions count. */
export const notesOfMatches = ({ matches }: Trace, targets: Target[], status: 'afterwards' | 'off'): RuleNote[] =>
  matches
    .filter(({ rule, subjects }) => subjects.length > 0 && (status === 'off' || rule.mode !== 'observe'))
    .map((match) => noteOf(match, targets, status, status === 'off' ? '' : describeAction(match)));

const BY_WEIGHT: RuleNote['status'][] = [
  'deny',
  'error',
  'ask',
  'approve',
  'rewrite',
  'warn',
  'context',
  'tell',
  'reply',
  'would-act',
  'excused',
  'off',
  'none',
  'not-reached',
  'afterwards',
];

/** Joins the notes that differ only in their host, and puts those that decide first. */
export function acrossHosts(notes: RuleNote[]): RuleNote[] {
  const joined = new Map<string, RuleNote>();
  for (const note of notes) {
    const key = JSON.stringify({ ...note, hosts: [] });
    joined.set(key, { ...note, hosts: [...new Set([...(joined.get(key)?.hosts ?? []), ...note.hosts])] });
  }
  return [...joined.values()].sort((a, b) => BY_WEIGHT.indexOf(a.status) - BY_WEIGHT.indexOf(b.status));
}
