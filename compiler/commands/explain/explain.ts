import { type Target, targetsOn } from '../../build/bundle/targets.ts';
import { compileOrRefuse } from '../../build/compile.ts';
import { installedInRepo } from '../../build/emit/destination.ts';
import { plansFor } from '../../build/emit/dispatcher.ts';
import type { Project } from '../../build/load/project.ts';
import { dispatch } from '../../engine/dispatch.ts';
import { labelOf, withModeOverrides } from '../../engine/findings.ts';
import { type Dispatcher, Firing } from '../../engine/firing.ts';
import { casesFor } from '../../engine/judge.ts';
import type { AnalyseShell, ShellAnalysis } from '../../engine/shell/analysis.ts';
import { analyseShell } from '../../engine/shell/index.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { decisionOf } from '../../hosts/kit/reaction.ts';
import { type Sample, sampleFor, samplesOf } from '../../hosts/kit/samples.ts';
import { eventOf, type Place, type SampleInput, situationOf } from '../../hosts/kit/situation.ts';
import { hostsWithUserHooks, userProject } from '../../install/user-hooks.ts';
import { canDeny, type Rule } from '../../model/policy.ts';
import { groupBy } from '../../support/groups.ts';
import { resolvePath } from '../../support/portable-paths.ts';
import { homeFolder } from '../../support/state.ts';
import { DryServices } from './dry-services.ts';
import type { Explanation, HostNote, RuleNote } from './explanation.ts';
import { acrossHosts, Notes } from './notes.ts';
import { switchedOff } from './switched-off.ts';
import { unbundled } from './unbundled.ts';

/** The call to explain, and where it is made. */
interface Question {
  input: SampleInput;
  place: Required<Place>;
  analyse: AnalyseShell;
}

/** Every rule on every host asks about the same command. */
function remembering(analyse: AnalyseShell): AnalyseShell {
  const analyses = new Map<string, ShellAnalysis>();
  return (...args) => {
    const key = JSON.stringify([args[0], args[1], args[2].cwd]);
    const analysis = analyses.get(key) ?? analyse(...args);
    analyses.set(key, analysis);
    return analysis;
  };
}

function understood({ input, place, analyse }: Question): Pick<Explanation, 'commands' | 'files' | 'refusal'> {
  const { call } = situationOf(input, place);
  if (call.kind === 'read' || call.kind === 'write')
    return { commands: [], files: [{ access: call.kind, path: call.path }] };
  if (call.kind !== 'shell' || eventOf(input) === 'prompt') return { commands: [], files: [] };
  const { commands, refusal } = analyse(call.command, call.shell, place);
  const files = commands.flatMap((command) => command.files).map(({ content: _, ...file }) => file);
  return {
    commands: commands.map(({ shell, program, argv, operands, flags, cwd }) => ({
      shell,
      program,
      argv,
      operands,
      flags,
      cwd,
    })),
    files: [...new Map(files.map((file) => [JSON.stringify(file), file])).values()],
    refusal,
  };
}

function dispatcherFor(
  host: Host,
  targets: Target[],
  { event }: Sample,
  { place, analyse }: Question,
): Dispatcher & { services: DryServices } {
  const destination = installedInRepo(host);
  const plan = plansFor(host, targets, destination).find((one) => one.event === event);
  return {
    plan: plan ?? { event, deadline: 0, rules: [] },
    codec: host.codec,
    services: new DryServices(targets, analyse),
    folder: `${place.root}/${destination.runtime}`,
  };
}

/** The rules that listen to the call, and the call as they see it. */
async function hear(host: Host, targets: Target[], question: Question): Promise<[Rule[], Firing]> {
  const sample = (await sampleFor(host, question.input, question.place)) as Sample;
  const dispatcher = dispatcherFor(host, targets, sample, question);
  const firing = new Firing(dispatcher, sample.payload);
  firing.decode();
  return [withModeOverrides(dispatcher.plan.rules, process.env.HOOKC_MODE), firing];
}

/** The rules that match, without carrying any out. */
async function matching(
  host: Host,
  targets: Target[],
  question: Question,
  status: 'afterwards' | 'off',
): Promise<RuleNote[]> {
  const [rules, firing] = await hear(host, targets, question);
  const live = rules.filter(({ mode }) => status === 'off' || mode !== 'observe');
  return new Notes(firing, targets).ofMatches(live, status);
}

/** Starting the bundler is slow, so it waits until a script has to decide. */
async function targetsFor(project: Project, question: Question): Promise<Target[]> {
  const targets = unbundled(project);
  const decides = ({ action, background }: Rule): boolean => action.kind === 'script' && !background;
  const needsScripts = async (host: Host): Promise<boolean> => {
    const [rules, firing] = await hear(host, targetsOn(host, targets ?? []), question);
    return casesFor(rules.filter(decides), firing).length > 0;
  };
  const suffices = targets && !(await Promise.all(project.hosts.map(needsScripts))).includes(true);
  return suffices ? targets : (await compileOrRefuse(project)).targets;
}

async function explainOn(
  host: Host,
  all: Target[],
  allOff: Target[],
  question: Question,
): Promise<{ notes: RuleNote[]; ownHandlers: string[]; told: HostNote }> {
  const { input, place } = question;
  const [targets, off] = [targetsOn(host, all), targetsOn(host, allOff)];
  const samples = await samplesOf(host);
  const sample = (await sampleFor(host, input, place)) as Sample;
  const dispatcher = dispatcherFor(host, targets, sample, question);
  const dispatched = await dispatch(dispatcher, sample.payload);
  const { stdout, firing } = dispatched;
  const { heldBack } = dispatcher.services;
  const rules = withModeOverrides(dispatcher.plan.rules, process.env.HOOKC_MODE);
  const reaction = samples.react(sample, { stdout });
  const isDenied = reaction.verdict === 'deny';
  const after = { ...question, input: { ...input, event: 'after-tool' } };
  const notes: RuleNote[] = [
    ...new Notes(firing, targets).ofDispatch(rules, dispatched, heldBack),
    ...(isDenied || eventOf(input) === 'prompt' ? [] : await matching(host, targets, after, 'afterwards')),
    ...(await matching(host, off, question, 'off')),
  ];
  const ownHandlers = targets
    .filter(({ nativeEntries }) =>
      nativeEntries.some(({ event, entry }) => samples.deliver(sample, event, (entry.matcher ?? undefined) as string)),
    )
    .map(({ hook }) => hook.name);
  const pending = rules.filter((rule) => heldBack.has(labelOf(rule)) && canDeny(rule) && rule.mode === 'block');
  const undecided = isDenied ? [] : [...pending.map(({ hook, id }) => `${hook}/${id}`), ...ownHandlers];
  const told = { host: host.name, event: sample.event, decision: decisionOf(reaction), ...reaction, undecided, stdout };
  return { notes, ownHandlers, told };
}

const STRONGEST_FIRST = ['deny', 'ask'];

/** A host runs the repo's and the user's hooks side by side, and follows the stronger reply. */
function together(notes: HostNote[]): HostNote {
  const strongest = STRONGEST_FIRST.map((word) => notes.find(({ decision }) => decision === word)).find(Boolean);
  const told = strongest ?? notes.find(({ decision }) => decision !== 'pass') ?? (notes[0] as HostNote);
  return { ...told, undecided: told.decision === 'deny' ? [] : notes.flatMap(({ undecided }) => undecided) };
}

async function explainFor(
  project: Project,
  question: Question,
): Promise<Pick<Explanation, 'hooks' | 'ownHandlers' | 'rules' | 'hosts'>> {
  const [targets, off] = [await targetsFor(project, question), switchedOff(project)];
  const byHost = [];
  for (const host of project.hosts) byHost.push(await explainOn(host, targets, off, question));
  return {
    hooks: project.hooks.map(({ name }) => name),
    ownHandlers: byHost.flatMap(({ ownHandlers }) => ownHandlers),
    rules: acrossHosts(byHost.flatMap(({ notes }) => notes)),
    hosts: byHost.map(({ told }) => told),
  };
}

/** How a call made in `cwd` is understood, and what the project's and the user's hooks make of it. Nothing is carried out. */
export async function explain(project: Project, input: SampleInput, cwd: string): Promise<Explanation> {
  const place = { root: resolvePath('/', project.root), cwd: resolvePath('/', cwd), home: homeFolder() };
  const question = { input, place, analyse: remembering(analyseShell) };
  const personal = userProject();
  const ofRepo = await explainFor(project, question);
  const ofUser = personal && personal.root !== project.root ? await explainFor(personal, question) : undefined;
  const parts = ofUser ? [ofRepo, ofUser] : [ofRepo];
  const told = groupBy(
    parts.flatMap(({ hosts }) => hosts),
    ({ host }) => host,
  );
  return {
    root: place.root,
    cwd: place.cwd,
    ...understood(question),
    hooks: [...new Set(parts.flatMap(({ hooks }) => hooks))],
    omitsUserHooks: !personal && hostsWithUserHooks().length > 0,
    ownHandlers: [...new Set(parts.flatMap(({ ownHandlers }) => ownHandlers))],
    rules: [...ofRepo.rules, ...(ofUser?.rules ?? []).map((note) => ({ ...note, user: true }))],
    hosts: [...told.values()].map(together),
  };
}
