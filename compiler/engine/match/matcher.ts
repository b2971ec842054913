import type { AnyEvent } from '../../model/codec.ts';
import { type Condition, type Rule, textsOf } from '../../model/policy.ts';
import type { Subject } from '../../model/subjects.ts';
import { messageOf } from '../../model/values.ts';
import { relativeTo } from '../../support/paths.ts';
import type { ConditionType, MatchContext } from '../conditions/condition.ts';
import { CONDITIONS } from '../conditions/index.ts';
import { analysisTimeMs, matchTimeMs, PastLimit } from '../limits.ts';
import type { Roots } from '../roots.ts';
import { analyseShell } from '../shell/index.ts';
import type { ShellAnalysis } from '../shell/state.ts';
import type { Match } from '../trace.ts';
import { mapWithinTime } from '../watchdog.ts';
import { FileMatcher } from './files.ts';
import { quotedFiles } from './quoted.ts';

/** One key of a condition, with its compiled value. */
type Test = { type: ConditionType; value: unknown };

/** One item of `when` or `unless`. */
interface Alternative {
  position: number;
  onEvent: Test[];
  onSubject: Test[];
  condition: Condition;
}

/** A watchdog costs a thread, so a command up to this length is analysed under that of the rules. */
const SHORT_COMMAND = 1000;
const ALWAYS: Condition[] = [{}];
const NEVER: Condition[] = [];
const TOO_SLOW = 'This command takes too long to analyse. Split it into smaller ones.';

const sorted = new WeakMap<Condition[], Alternative[]>();

function alternativesOf(conditions: Condition[]): Alternative[] {
  let alternatives = sorted.get(conditions);
  alternatives ??= conditions.map((condition, position) => {
    const tests = Object.entries(CONDITIONS).flatMap(([key, type]) =>
      key in condition ? { type, value: condition[key] } : [],
    );
    const onEvent = tests.filter(({ type }) => type.judges === 'event');
    return { position, condition, onEvent, onSubject: tests.filter((test) => !onEvent.includes(test)) };
  });
  sorted.set(conditions, alternatives);
  return alternatives;
}

const judgedBy = (alternatives: Alternative[]): Set<ConditionType['judges']> =>
  new Set(alternatives.flatMap(({ onSubject }) => onSubject.map(({ type }) => type.judges)));

/** What a rule's conditions look at, beyond the event as a whole. */
export const judgedByRule = ({ when = ALWAYS, unless = NEVER }: Rule): Set<ConditionType['judges']> =>
  judgedBy([...alternativesOf(when), ...alternativesOf(unless)]);

/** Every script is given its subjects, and a text or command may name their files. */
const usesSubjects = ({ action }: Rule): boolean =>
  action.kind === 'script' || textsOf(action).some((text) => /\{(?:path|files)\}/.test(text));

const NONE: Subject[] = [];

/** The subject as it passes the tests from `index` on: not at all, as it is, or narrowed to several. */
function narrow(tests: Test[], subject: Subject, context: MatchContext, index = 0): Subject[] {
  const test = tests[index];
  if (!test) return [subject];
  const result = test.type.match(test.value, subject, context);
  if (typeof result === 'boolean') return result ? narrow(tests, subject, context, index + 1) : NONE;
  return result.length === 0 ? NONE : result.flatMap((one) => narrow(tests, one, context, index + 1));
}

/** Judges rules' conditions on one tool call or event. It analyses a command line once, and only when a rule asks. */
export class Matcher {
  readonly roots: Roots;
  private readonly event: Omit<AnyEvent, 'name'>;
  private readonly home: string;
  private readonly files: FileMatcher;
  private analysed: ShellAnalysis | undefined;
  private readonly subjectLists = new Map<string, Subject[]>();

  constructor(event: Omit<AnyEvent, 'name'>, roots: Roots, home: string) {
    this.event = event;
    this.roots = roots;
    this.home = home;
    this.files = new FileMatcher(roots, home);
  }

  analysis(): ShellAnalysis {
    const { tool, cwd } = this.event;
    if (tool?.kind !== 'shell') return { commands: [] };
    if (this.analysed) return this.analysed;
    // Stays in place if the watchdog interrupts, so the next rule does not spend the time again.
    this.analysed = { commands: [], refusal: TOO_SLOW };
    const root = this.roots.find((folder) => relativeTo(folder, cwd) !== undefined) ?? this.event.root;
    try {
      this.analysed = analyseShell(tool.command, tool.shell, { cwd, root, home: this.home });
      return this.analysed;
    } catch (error) {
      this.analysed = undefined;
      throw new Error(messageOf(error));
    }
  }

  /** The call's commands and files. A command stands for itself, or for each of its files of a kind that is judged. */
  subjects(judged: Set<string>): Subject[] {
    const key = `${judged.has('read')}${judged.has('write')}`;
    const known = this.subjectLists.get(key);
    if (known) return known;
    const { commands, refusal } = this.analysis();
    if (refusal) throw new PastLimit(refusal);
    const subjects: Subject[] = (this.event.tool?.files ?? []).map((file) => ({ file }));
    for (const command of commands) {
      const count = subjects.length;
      for (const file of command.files) if (judged.has(file.access)) subjects.push({ command, file });
      if (subjects.length === count) subjects.push({ command });
    }
    if (subjects.length === 0) subjects.push({});
    this.subjectLists.set(key, subjects);
    return subjects;
  }

  /** The rules that apply, had a subject excused, or could not be judged. `events` has the call under each of its names. */
  match(rules: Rule[], events: Map<string, AnyEvent>): Match[] {
    const { tool } = this.event;
    const length = tool?.kind === 'shell' ? tool.command.length : 0;
    const concerned = rules.filter(({ event }) => events.has(event));
    const needsAnalysis = (rule: Rule): boolean => usesSubjects(rule) || judgedByRule(rule).size > 0;
    // A failure here comes up again for each rule that it concerns.
    if (length > SHORT_COMMAND && concerned.some(needsAnalysis))
      mapWithinTime(analysisTimeMs(length), [tool], () => this.analysis());
    const eventOf = (rule: Rule): AnyEvent => events.get(rule.event) as AnyEvent;
    const results = mapWithinTime(matchTimeMs(length), concerned, (rule) => this.matchRule(rule, eventOf(rule)));
    return concerned.flatMap((rule, index): Match | Match[] => {
      const result = results[index] ?? [];
      if (Array.isArray(result)) return result;
      const error = this.analysed?.refusal ? new PastLimit(this.analysed.refusal) : result;
      return { rule, event: eventOf(rule), subjects: [], excused: [], alternatives: {}, error };
    });
  }

  /** The alternatives that hold as far as the event goes, each with the context for its subjects. */
  private open(
    conditions: Condition[],
    clause: MatchContext['clause'],
    event: AnyEvent,
  ): (Alternative & { context: MatchContext })[] {
    const open = [];
    for (const alternative of alternativesOf(conditions)) {
      const context = { event, clause, condition: alternative.condition, files: this.files };
      if (narrow(alternative.onEvent, {}, context).length > 0) open.push({ ...alternative, context });
    }
    return open;
  }

  matchRule(rule: Rule, event: AnyEvent): Match[] {
    const when = this.open(rule.when ?? ALWAYS, 'when', event);
    if (when.length === 0) return [];
    const unless = this.open(rule.unless ?? NEVER, 'unless', event);
    const judged = judgedByRule(rule);
    let candidates = judged.size > 0 || usesSubjects(rule) ? this.subjects(judged) : [{}];
    // After a search, `read` also covers the files that the output quotes.
    if (event.name === 'after-tool' && judgedBy(when).has('read'))
      candidates = candidates.concat(quotedFiles(event, this.analysis().commands));

    const match: Match = { rule, event, subjects: [], excused: [], alternatives: {} };
    for (const candidate of candidates) {
      for (const { onSubject, context, position } of when) {
        const met = narrow(onSubject, candidate, context);
        if (met.length === 0) continue;
        for (const subject of met) {
          const excuse = unless.find((one) => narrow(one.onSubject, subject, one.context).length > 0);
          match[excuse ? 'excused' : 'subjects'].push(subject);
          match.alternatives[excuse ? 'unless' : 'when'] ??= excuse?.position ?? position;
        }
        break;
      }
    }
    return match.subjects.length + match.excused.length > 0 ? [match] : [];
  }
}
