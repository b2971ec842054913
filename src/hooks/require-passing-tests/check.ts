import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { checkoutsOf, defineScript, deny, describeFailure, folderAround, Git, type ScriptContext, tell } from 'hookc';
import { addsNothingTo, type Failure, summarise } from './failures.ts';
import { Memory } from './memory.ts';
import { reasonNothingRan, runAsAtStart, runSuite } from './run.ts';
import { noteStart, type Start, startOf, wasExpected } from './start.ts';
import { type Options, type Suite, suitesIn } from './suites.ts';
import { type Survey, survey } from './survey.ts';

type Context = ScriptContext<Options>;

/** Each quotes up to 8,000 characters. Of further failures, only the first line is given. */
const MAX_QUOTED = 2;

/** What the session knows about one suite. */
interface History {
  /** How it did before the session, or `passed` once it has passed in the session. */
  before?: Failure | 'passed' | 'unknown';
  /** The failure that the hook last gave up on. */
  gaveUpOn?: Failure;
  /** The fingerprint at which its last run ended, and how. Without one, the run was cut short or refused. */
  last?: { fingerprint?: string; ending: Ending };
  /** The last notice of those that the user gets once. */
  told?: string;
}

type Ending = 'passed' | 'old-failure' | 'gave-up' | 'open';

/** A suite with its files as they are now, and as they were. */
interface Candidate {
  suite: Suite;
  files: Survey | undefined;
  start: Start;
  history: History;
}

interface Verdict {
  ending: Ending;
  refusal?: string;
  notice?: string;
}

const historyOf = ({ folder, argv }: Suite, context: Context): Memory<History> =>
  new Memory(() => context.sessionState, 'suite', JSON.stringify([folder, argv]));

/** Shared between sessions. */
const lastPassOf = ({ folder, argv }: Suite, context: Context): Memory<string> =>
  new Memory(() => context.state, 'passed', JSON.stringify([folder, argv]));

/** The suites of the agent's checkout, and of every other one that the session went to. */
async function candidatesFor(root: string, context: Context): Promise<Candidate[]> {
  const checkouts = checkoutsOf(root);
  const candidates: Candidate[] = [];
  for (const checkout of checkouts) {
    if (checkout !== root && !startOf(checkout, context).get() && !wasExpected(checkout, checkouts, context)) continue;
    const files = survey(checkout);
    const start = await noteStart(checkout, 'unknown', context, files);
    for (const suite of suitesIn(checkout, files, context.options))
      candidates.push({ suite, files, start, history: historyOf(suite, context).get() ?? {} });
  }
  return candidates;
}

function isDue({ suite, files, start, history }: Candidate, context: Context): boolean {
  const now = files?.fingerprints[suite.folder];
  const settled = history.last
    ? [history.last.fingerprint]
    : [start.fingerprints[suite.folder], lastPassOf(suite, context).get()];
  return now === undefined || !settled.includes(now);
}

async function judge(candidate: Candidate, where: string, isLastRound: boolean, context: Context): Promise<Verdict> {
  const { suite, start, files, history } = candidate;
  const startedAt = Date.now();
  const result = await runSuite(suite, context);
  if (result.code === 0) return { ending: 'passed' };
  const words = describeFailure(suite.argv.join(' '), result);
  const reason = reasonNothingRan(suite, result);
  if (reason) return { ending: 'open', notice: `The tests${where} did not run, because ${reason}. ${words}` };

  history.before ??= await runAsAtStart(suite, { start, files, tookMs: Date.now() - startedAt }, context);
  const { before, gaveUpOn } = history;
  const failure = summarise(result, [suite.checkout]);
  if (typeof before === 'object' && addsNothingTo(before, failure)) return { ending: 'old-failure' };
  // Where the copy could not show who is at fault, one turn of refusals is enough.
  if (before !== 'passed' && gaveUpOn && addsNothingTo(gaveUpOn, failure))
    return { ending: 'gave-up', notice: `The tests${where} still fail as they did when this hook gave up.` };
  if (isLastRound) history.gaveUpOn = failure;
  const hint = typeof before === 'object' ? 'Some may have failed before this session; fix those that you broke. ' : '';
  return {
    ending: isLastRound ? 'gave-up' : 'open',
    refusal: `The tests${where} must pass before you stop. ${hint}${words}`,
  };
}

export default defineScript<'stop', Options>('stop', async (event, context) => {
  const root = realpathSync(event.root);
  const where = ({ folder }: Suite): string =>
    folder === root ? '' : ` in ${folderAround(folder, [root]) ? relative(root, folder) : folder}`;
  const refusalsInTurn = new Memory<number>(() => context.sessionState, 'refusals');
  const round = (event.continued ? (refusalsInTurn.get() ?? 0) : 0) + 1;
  refusalsInTurn.set(round - 1);

  const candidates = await candidatesFor(root, context);
  const due = candidates.filter((candidate) => isDue(candidate, context));
  if (event.planMode && due.length > 0)
    return tell('Files have changed, but the agent cannot fix anything in plan mode. The tests will run after it.');

  const refusals: string[] = [];
  const notices: string[] = [];
  const errors: unknown[] = [];
  const untrusted: Candidate[] = [];
  const endings = new Map<Candidate, Ending>();
  for (const candidate of due) {
    const { suite, start, history } = candidate;
    if (suite.repo !== suite.checkout && !(await (await Git.open(suite.repo, context)).isTrusted())) {
      untrusted.push(candidate);
      continue;
    }
    const passedAt = lastPassOf(suite, context).get();
    if (passedAt && passedAt === start.fingerprints[suite.folder]) history.before = 'passed';
    // Saved first, so that a crash leads to another run.
    history.last = { ending: 'open' };
    historyOf(suite, context).set(history);
    lastPassOf(suite, context).set('');
    try {
      // Past the rule's rounds, the denial becomes a notice and the agent stops.
      const { ending, refusal, notice } = await judge(candidate, where(suite), round > context.options.rounds, context);
      endings.set(candidate, ending);
      if (refusal) refusals.push(refusals.length < MAX_QUOTED ? refusal : refusal.replace(/:\n.*/s, '.'));
      if (notice) notices.push(notice);
    } catch (error) {
      errors.push(error);
    }
  }

  // Fingerprints are taken afresh, since tests write reports and caches.
  const checkouts = new Set([...endings.keys()].map(({ suite }) => suite.checkout));
  const afterwards = new Map([...checkouts].map((checkout) => [checkout, survey(checkout)]));
  for (const [{ suite, history }, ending] of endings) {
    const fingerprint = ending === 'open' ? undefined : afterwards.get(suite.checkout)?.fingerprints[suite.folder];
    history.last = { fingerprint, ending };
    if (ending === 'passed') history.before = 'passed';
    if (ending === 'passed') lastPassOf(suite, context).set(fingerprint ?? '');
  }

  // A refusal hides notices from the user, and so does an error, so those that are given once wait.
  const reachesUser = refusals.length === 0 && errors.length === 0;
  for (const candidate of candidates) {
    const { suite, history } = candidate;
    const once = untrusted.includes(candidate)
      ? `The tests${where(suite)} did not run, because ${suite.repo} is a repository of its own. If you trust it, run there: git config hookc.trusted true`
      : history.last?.ending === 'old-failure' &&
        `The tests${where(suite)} failed before this session, and no new failure shows. The agent is not sent back for the old ones. See them with: ${suite.argv.join(' ')}`;
    const isNews = once && reachesUser && history.told !== once;
    if (isNews) notices.push(once);
    if (isNews) history.told = once;
    if (isNews || due.includes(candidate)) historyOf(suite, context).set(history);
    else if (history.last?.ending === 'gave-up')
      notices.push(`The tests${where(suite)} failed when they last ran. They are skipped until a file changes.`);
  }

  if (refusals.length > 0) refusalsInTurn.set(round);
  else if (errors.length > 0) throw errors[0];
  return [refusals.length > 0 ? deny(refusals.join('\n\n')) : undefined, ...notices.map((notice) => tell(notice))];
});
