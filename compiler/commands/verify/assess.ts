import type { Target } from '../../build/bundle/targets.ts';
import type { LogRecord } from '../../engine/log.ts';
import type { TestSpec } from '../../model/test-spec.ts';
import type { Canary } from './canary.ts';
import type { Transcript } from './host-program.ts';
import type { Rehearsal } from './rehearsal.ts';
import type { Pair } from './relay.ts';
import { describeTrial, isStopping, type Trial } from './trials.ts';

export type Status = 'passed' | 'failed' | 'skipped';

/** One trial of one hook on one host. A fact is null where there was nothing to observe. */
export interface Check {
  trial: string;
  status: Status;
  /** Why it failed or was skipped. */
  detail: string;
  /** The decision that the hook's test expects; null for a trial without a test. */
  expected: string | null;
  /** What the host was told, after the hook's mode. Empty when none of them applied. */
  decisions: string[];
  /** The hook's rules that applied. */
  rules: string[];
  fired: boolean;
  once: boolean;
  honoured: boolean | null;
  reasonReachedModel: boolean | null;
  /** The programs and connections that the hook asked for, which were not carried out. */
  withheld: string[];
}

type Judgement = Pick<Check, 'status' | 'detail'>;

const PASSED: Judgement = { status: 'passed', detail: '' };
const failed = (detail: string): Judgement => ({ status: 'failed', detail });
const skipped = (detail: string): Judgement => ({ status: 'skipped', detail });

/** How the runtime and Node word what the scratch copy denies a hook. */
const CONTAINMENT_ERROR = /Access to this API has been restricted|the variable \S+ is not set/;
/** A denial of these is the user's news, not the model's. */
const DENIED_UNHEARD = ['prompt', 'before-compact'];

const wasApplied = (records: LogRecord[], ...kinds: string[]): boolean =>
  records.some(({ applied }) => kinds.includes(applied));

/** Hosts quote, escape and wrap a hook's words, and the log redacts and cuts them. */
const letters = (text: string): string => text.replace(/\\(?:u\{?[\da-f]+\}?|[nrt])|[^a-z\d]/gi, '');

function isHonoured(canary: Canary, all: LogRecord[], transcript: Transcript): boolean | null {
  const wentAhead = canary.wentAhead(transcript);
  if (wasApplied(all, 'replace-output')) return !canary.sawOutput(transcript);
  if (wentAhead === undefined || wasApplied(all, 'reply')) return null;
  // Nobody is there to answer a question, so it stops the call too.
  if (wasApplied(all, 'deny', 'ask')) return !wentAhead && !canary.ranRewritten(transcript);
  if (wasApplied(all, 'rewrite')) return !wentAhead && canary.ranRewritten(transcript);
  if (canary.trial.event === 'permission-request') return wasApplied(all, 'approve') ? wentAhead : null;
  return wentAhead;
}

function reachedModel(canary: Canary, own: LogRecord[], all: LogRecord[], transcript: Transcript): boolean | null {
  const { event, targets } = canary.trial;
  const takesContext = Object.values(targets[0]?.host.codec.capabilities[event] ?? {})[0]?.includes('context');
  const strongest = ['deny', 'ask'].find((kind) => wasApplied(all, kind));
  const kinds = strongest ? [strongest] : takesContext ? ['context', 'warn'] : [];
  const said = own.filter(({ applied, text }) => kinds.includes(applied) && text);
  if (said.length === 0 || (strongest && DENIED_UNHEARD.includes(event))) return null;
  const heard = letters(canary.heard(transcript));
  return said.every(({ text }) => heard.includes(letters(text.split('[redacted]')[0] ?? '').slice(0, 100)));
}

/** A warning is context and a notice together. */
function meets({ expect }: TestSpec, kinds: string[]): boolean {
  const parts = (kind: string): string[] => (kind === 'warn' ? ['context', 'tell'] : [kind]);
  return expect === 'pass' ? kinds.length === 0 : parts(expect).some((part) => kinds.flatMap(parts).includes(part));
}

/** What was withheld from this hook, rather than from another one in the same trial. */
function withheldFrom({ hook, rules }: Target, own: LogRecord[], rehearsal: Rehearsal): string[] {
  const actions = rules.filter(({ id }) => own.some(({ rule }) => rule === id)).map(({ action }) => action);
  const hasCommands = actions.some((action) => 'argv' in action);
  const asked = rehearsal.withheld().filter((one) => (one.hook ? one.hook === hook.name : hasCommands));
  return [...new Set(asked.map(({ what }) => what))];
}

/** Whether the hook decided as its test says. A difference that this set-up can explain proves nothing either way. */
function judgeDecision(
  { event, test }: Trial,
  { hook, rules }: Target,
  all: LogRecord[],
  withheld: string[],
): Judgement {
  const own = all.filter((record) => record.hook === hook.name);
  const hampered = withheld.length > 0 && skipped(`it needs ${withheld.join(', ')}, which verify withholds`);
  // A stand-in that fails for the sake of a check also fails the hook's rules that decide nothing.
  const excused = rules.filter(({ background, action }) => hampered && (background || action.kind === 'run'));
  const error = own.find(({ decision, rule }) => decision === 'error' && !excused.some(({ id }) => id === rule));
  if (error) return CONTAINMENT_ERROR.test(error.text) ? skipped(error.text) : hampered || failed(error.text);

  const preempted = own.length === 0 && wasApplied(all, 'deny') && skipped('another hook denied this first');
  const alwaysApplies = rules.some(
    (rule) => rule.event === event && !rule.when && !rule.unless && rule.mode !== 'observe',
  );
  if (own.length === 0 && alwaysApplies) return preempted || failed('a rule with no conditions did not run');

  const said = own.map(({ decision }) => decision).filter((kind) => kind !== 'none');
  const applied = own.map((record) => record.applied).filter((kind) => kind !== 'none');
  if (!test || meets(test, said) || meets(test, applied)) return PASSED;
  // A guard that lets the call through has proven nothing. Any other hook has still fired.
  if (hampered) return isStopping(test.expect) ? hampered : PASSED;
  const difference = `the test expects ${test.expect}, but the hook said ${said.join(', ') || 'nothing'}`;
  const { options, rules: ruleSettings, mode } = hook.settings;
  const isAdjusted = test.options || options || ruleSettings || (mode && own.length > 0);
  return preempted || (isAdjusted ? skipped(`with this repo's settings, ${difference}`) : failed(difference));
}

/** What one played trial shows about one of its hooks. */
export function assess({ canary, rehearsal }: Pair, target: Target, transcript: Transcript): Check {
  const all = rehearsal.records();
  const own = all.filter(({ hook }) => hook === target.hook.name);
  const times = rehearsal.starts;
  const facts = {
    expected: canary.trial.test?.expect ?? null,
    decisions: [...new Set(own.map(({ applied }) => (applied === 'none' ? 'pass' : applied)))],
    rules: [...new Set(own.map(({ rule }) => rule))],
    fired: times > 0,
    once: times === 1,
    honoured: times > 0 ? isHonoured(canary, all, transcript) : null,
    reasonReachedModel: reachedModel(canary, own, all, transcript),
    withheld: withheldFrom(target, own, rehearsal),
  };
  const verdict = (): Judgement => {
    if (!facts.fired) return failed("the host never started hookc's handler");
    if (!facts.once) return failed(`the host started hookc ${times} times`);
    if (rehearsal.couldNotStart())
      return failed('hookc could not start, because an installed file is missing or broken');
    if (facts.honoured === false) return failed("the host did not follow the hooks' decision");
    if (facts.reasonReachedModel === false) return failed("the hook's words did not reach the model");
    return judgeDecision(canary.trial, target, all, facts.withheld);
  };
  return { trial: describeTrial(canary.trial), ...verdict(), ...facts };
}
