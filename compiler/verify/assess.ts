import type { Target } from '../bundle/targets.ts';
import type { LogRecord } from '../runtime/log.ts';
import type { Canary } from './canary.ts';
import type { Transcript } from './host.ts';
import type { Pair } from './relay.ts';
import { describeTrial } from './trials.ts';

export type Status = 'passed' | 'failed' | 'skipped';

/** One trial of one hook on one host. A fact is null where there was nothing to observe. */
export interface Check {
  trial: string;
  status: Status;
  /** Why it failed or was skipped. */
  detail: string;
  /** What the hook's rules said. Empty when none of them applied. */
  decisions: string[];
  fired: boolean;
  once: boolean;
  honoured: boolean | null;
  reasonReachedModel: boolean | null;
  /** The programs and connections that the hook asked for, which were not carried out. */
  withheld: string[];
}

type Verdict = Pick<Check, 'status' | 'detail'>;

const failed = (detail: string): Verdict => ({ status: 'failed', detail });
const skipped = (detail: string): Verdict => ({ status: 'skipped', detail });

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
  if (wentAhead === undefined) return null;
  // Nobody is there to answer a question, so it stops the call too.
  if (wasApplied(all, 'deny', 'ask')) return !wentAhead && !canary.ranOn(canary.rewrittenFile, transcript);
  if (wasApplied(all, 'rewrite')) return !wentAhead && canary.ranOn(canary.rewrittenFile, transcript);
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

/** Whether the hook decided as its test says. A difference that this set-up can explain proves nothing either way. */
function judgeDecision(
  { canary, rehearsal }: Pair,
  { hook, rules }: Target,
  own: LogRecord[],
  all: LogRecord[],
  isHampered: boolean,
): Verdict | undefined {
  const { event, test } = canary.trial;
  const hampered = skipped(`it needs ${rehearsal.withheld().join(', ')}, which verify withholds`);
  const error = own.find(({ decision }) => decision === 'error');
  if (error)
    return CONTAINMENT_ERROR.test(error.text) ? skipped(error.text) : isHampered ? hampered : failed(error.text);

  const preempted = own.length === 0 && wasApplied(all, 'deny') && skipped('another hook denied this first');
  const alwaysApplies = rules.some(
    (rule) => rule.event === event && !rule.when && !rule.unless && rule.mode !== 'observe',
  );
  if (own.length === 0 && alwaysApplies)
    return preempted || failed('its installed files lack its rule; run: hookc install');

  const [said, applied] = [own.map((one) => one.decision), own.map((one) => one.applied)];
  const meets = (kinds: string[]): boolean =>
    test?.expect === 'pass' ? kinds.every((kind) => kind === 'none') : kinds.includes(test?.expect ?? '');
  if (!test || meets(said) || meets(applied)) return undefined;
  if (isHampered) return hampered;
  const difference = `the test expects ${test.expect}, but the hook said ${said.filter((kind) => kind !== 'none').join(', ') || 'nothing'}`;
  const isAdjusted = hook.settings.options || hook.settings.rules || (hook.settings.mode && own.length > 0);
  return preempted || (isAdjusted ? skipped(`with this repo's settings, ${difference}`) : failed(difference));
}

/** What one played trial shows about one of its hooks. */
export function assess(pair: Pair, target: Target, transcript: Transcript): Check {
  const { canary, rehearsal } = pair;
  const all = rehearsal.records();
  const own = all.filter(({ hook }) => hook === target.hook.name);
  const runsCode = own.some(({ rule }) => target.rules.some(({ id, action }) => id === rule && !('text' in action)));
  const times = rehearsal.started.length;
  const facts = {
    decisions: [...new Set(own.map(({ decision }) => (decision === 'none' ? 'pass' : decision)))],
    fired: times > 0,
    once: times === 1,
    honoured: times > 0 ? isHonoured(canary, all, transcript) : null,
    reasonReachedModel: reachedModel(canary, own, all, transcript),
    withheld: runsCode ? rehearsal.withheld() : [],
  };
  const verdict = (): Verdict => {
    if (!facts.fired) return failed("the host never started hookc's handler");
    if (!facts.once) return failed(`the host started hookc ${times} times`);
    if (rehearsal.couldNotStart())
      return failed('hookc could not start, because an installed file is missing or broken');
    if (facts.honoured === false) return failed("the host did not follow the hooks' decision");
    if (facts.reasonReachedModel === false) return failed("the hook's words did not reach the model");
    return judgeDecision(pair, target, own, all, facts.withheld.length > 0) ?? { status: 'passed', detail: '' };
  };
  return { trial: describeTrial(canary.trial), ...verdict(), ...facts };
}
