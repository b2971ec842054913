import type { Target } from '../../build/bundle/targets.ts';
import { rulesOf } from '../../build/load/hook.ts';
import type { Dispatched } from '../../engine/dispatch.ts';
import { labelOf } from '../../engine/findings.ts';
import type { Firing } from '../../engine/firing.ts';
import { casesFor } from '../../engine/judge.ts';
import type { Rule } from '../../model/policy.ts';
import type { Subject } from '../../model/subjects.ts';
import { asList } from '../../model/values.ts';
import { relativeTo } from '../../support/portable-paths.ts';
import { deedOf } from './dry-services.ts';
import type { RuleNote } from './explanation.ts';

const quoted = (word: string): string => (/^[^\s'"]+$/.test(word) ? word : JSON.stringify(word));

export const commandText = ({ program, argv }: { program: string; argv: string[] }): string =>
  program ? [program, ...argv].map(quoted).join(' ') : '(a redirection)';

/** A path from the repo's root, where it lies inside. */
export const pathText = (root: string, path: string): string => (relativeTo(root, path) ?? path) || '.';

/** Says how the rules of some targets bear on one firing. */
export class Notes {
  private readonly firing: Firing;
  private readonly targets: Target[];

  constructor(firing: Firing, targets: Target[]) {
    this.firing = firing;
    this.targets = targets;
  }

  /** For rules that have been dispatched. */
  ofDispatch(rules: Rule[], { findings, outcome }: Dispatched, heldBack: Map<string, string>): RuleNote[] {
    const matched = this.subjectsOfEach(rules);
    const excusing = rules.filter(({ unless }) => unless);
    const unexcused = this.subjectsOfEach(excusing.map((rule) => ({ ...rule, unless: undefined })));
    return rules.flatMap((rule, index): RuleNote[] => {
      const subjects = matched[index] ?? [];
      const own = findings.filter((finding) => labelOf(finding.rule) === labelOf(rule));
      const deed = heldBack.get(labelOf(rule));
      const excused = this.excused(rule, subjects, unexcused[excusing.indexOf(rule)] ?? []);
      if (deed) return [this.note(rule, 'would-act', subjects, deed), ...excused];
      if (own.length > 0) return [...own.map((one) => this.note(one.rule, one.said, subjects, one.text)), ...excused];
      if (subjects.length === 0) return excused;
      if (rule.background && rule.mode !== 'observe') return [...this.ofMatches([rule], 'afterwards'), ...excused];
      return [this.note(rule, outcome.verdict === 'deny' ? 'not-reached' : 'none', subjects), ...excused];
    });
  }

  /** For rules that are only matched. */
  ofMatches(rules: Rule[], status: 'afterwards' | 'off'): RuleNote[] {
    return casesFor(rules, this.firing)
      .filter(({ error }) => !error)
      .map((found) => this.note(found.rule, status, found.subjects, status === 'off' ? '' : deedOf(found)));
  }

  /** In one go, since each round of matching starts a watchdog. */
  private subjectsOfEach(rules: Rule[]): Subject[][] {
    const found = new Map(casesFor(rules, this.firing).map(({ rule, subjects }) => [rule, subjects]));
    return rules.map((rule) => found.get(rule) ?? []);
  }

  private nameOf({ command, file }: Subject): string {
    if (file) return `${file.access} ${pathText(this.firing.base.root, file.path)}`;
    return command ? commandText(command) : '';
  }

  private namesOf(subjects: Subject[]): Set<string> {
    return new Set(subjects.map((subject) => this.nameOf(subject)));
  }

  private excused(rule: Rule, matching: Subject[], withoutUnless: Subject[]): RuleNote[] {
    const caught = this.namesOf(matching);
    const subjects = withoutUnless.filter((one) => !caught.has(this.nameOf(one)));
    // An `unless` about files makes a subject of each file, which is then still caught under another name.
    const commands = new Set(matching.map(({ command }) => command));
    const free = subjects.filter(({ command, file }) => file || !commands.has(command));
    return free.length > 0 ? [this.note(rule, 'excused', free)] : [];
  }

  /** The position of the first alternative that accounts for a subject. */
  private decisive(rule: Rule, key: 'when' | 'unless', names: Set<string>): number {
    const conditions = rule[key] ?? [];
    if (conditions.length === 1) return 0;
    return this.subjectsOfEach(conditions.map((condition) => ({ ...rule, [key]: [condition] })))
      .map((subjects) => this.namesOf(subjects))
      .findIndex((caught) => [...names].some((name) => caught.has(name) === (key === 'when')));
  }

  private note(rule: Rule, status: RuleNote['status'], subjects: Subject[], text = ''): RuleNote {
    const { hook, host } = this.targets.find((target) => target.hook.name === rule.hook) as Target;
    const [spec, path = []] = rulesOf(hook).find(([{ id }]) => id === rule.id) ?? [];
    const { file, line } = hook.file.positionOf(path);
    const key = status === 'excused' ? 'unless' : 'when';
    const names = this.namesOf(subjects);
    const written = asList(spec?.[key]);
    const condition = written.length === rule[key]?.length ? written[this.decisive(rule, key, names)] : spec?.[key];
    const place = { hook: rule.hook, rule: rule.id, file, line, mode: rule.mode };
    return { ...place, status, subjects: [...names].filter(Boolean), condition, text, hosts: [host.name] };
  }
}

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
