import { type Target, targetsOn } from '../../build/bundle/targets.ts';
import { compileOrRefuse } from '../../build/compile.ts';
import { installedInRepo } from '../../build/emit/destination.ts';
import { policyFor } from '../../build/emit/host-files.ts';
import type { Project } from '../../build/load/project.ts';
import { callFor } from '../../engine/call.ts';
import { type Handled, handle } from '../../engine/engine.ts';
import { analyseShell } from '../../engine/shell/index.ts';
import { HookConfig } from '../../hosts/kit/config/hook-config.ts';
import type { Host } from '../../hosts/kit/host.ts';
import { decisionOf } from '../../hosts/kit/reaction.ts';
import { type Sample, sampleFor, samplesOf } from '../../hosts/kit/samples.ts';
import { eventOf, type SampleInput, type SamplePaths, situationOf } from '../../hosts/kit/situation.ts';
import { hostsWithUserHooks, userProject } from '../../install/run.ts';
import { canDeny, labelOf } from '../../model/policy.ts';
import { groupBy } from '../../support/groups.ts';
import { resolvePath } from '../../support/paths.ts';
import { homeIn } from '../../support/state.ts';
import { dryRun } from './dry-run.ts';
import type { Explanation, HostNote, RuleNote } from './explanation.ts';
import { acrossHosts, notesOfMatches, notesOfTrace } from './notes.ts';
import { switchedOff, unbundled } from './targets.ts';

/** The call to explain, and where it is made. */
interface Query {
  input: SampleInput;
  place: Required<SamplePaths>;
}

function analyseInput({ input, place }: Query): Pick<Explanation, 'commands' | 'files' | 'refusal'> {
  const { call } = situationOf(input, place);
  if (call.kind === 'read' || call.kind === 'write')
    return { commands: [], files: [{ access: call.kind, path: call.path }] };
  if (call.kind !== 'shell' || eventOf(input) === 'prompt') return { commands: [], files: [] };
  const { commands, refusal } = analyseShell(call.command, call.shell, place);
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

type Played = Handled & { sample: Sample; heldBack: Map<string, string> };

/** Puts the call through the engine, as if `targets` were installed. Only the scripts of `deciding` are evaluated. */
async function play(host: Host, targets: Target[], { input, place }: Query, deciding: Target[] = []): Promise<Played> {
  const sample = (await sampleFor(host, input, place)) as Sample;
  const destination = installedInRepo(host);
  const heldBack = new Map<string, string>();
  const engine = {
    policy: policyFor(host, targets, destination),
    codec: host.codec,
    folder: `${place.root}/${destination.runtime}`,
    perform: dryRun(deciding, heldBack),
  };
  return { ...(await handle(engine, sample.payload, callFor(sample.event, place.cwd, process.env))), sample, heldBack };
}

/** Starting the bundler is slow, so it waits until a script has to decide. */
async function targetsFor(project: Project, query: Query): Promise<Target[]> {
  const targets = unbundled(project);
  const needsScripts = async (host: Host): Promise<boolean> => {
    const { trace } = await play(host, targetsOn(host, targets ?? []), query);
    return trace.results.some(({ rule }) => rule.action.kind === 'script' && !rule.background);
  };
  const suffices = targets && !(await Promise.all(project.hosts.map(needsScripts))).includes(true);
  return suffices ? targets : (await compileOrRefuse(project)).targets;
}

async function explainOn(
  host: Host,
  all: Target[],
  allOff: Target[],
  query: Query,
): Promise<{ notes: RuleNote[]; ownHandlers: string[]; reply: HostNote }> {
  const [targets, off] = [targetsOn(host, all), targetsOn(host, allOff)];
  const samples = await samplesOf(host);
  const { reply: stdout, trace, sample, heldBack } = await play(host, targets, query, targets);
  const reaction = samples.react(sample, { stdout });
  const isDenied = reaction.verdict === 'deny';
  const after = { ...query, input: { ...query.input, event: 'after-tool' } };
  const goesOn = !isDenied && eventOf(query.input) !== 'prompt';
  const notes: RuleNote[] = [
    ...notesOfTrace(trace, targets, heldBack),
    ...(goesOn ? notesOfMatches((await play(host, targets, after)).trace, targets, 'afterwards') : []),
    ...notesOfMatches((await play(host, off, query)).trace, off, 'off'),
  ];
  const ownHandlers = targets
    .filter(({ nativeEntries }) =>
      HookConfig.of(nativeEntries).handlers.some(({ event, matcher }) => samples.deliver(sample, event, matcher)),
    )
    .map(({ hook }) => hook.name);
  const pending = trace.matches
    .map(({ rule }) => rule)
    .filter((rule) => heldBack.has(labelOf(rule)) && canDeny(rule) && rule.mode === 'block');
  const undecided = isDenied ? [] : [...pending.map(({ hook, id }) => `${hook}/${id}`), ...ownHandlers];
  const reply = {
    host: host.name,
    event: sample.event,
    decision: decisionOf(reaction),
    ...reaction,
    undecided,
    stdout,
  };
  return { notes, ownHandlers, reply };
}

const STRONGEST_FIRST = ['deny', 'ask'];

/** A host runs the repo's and the user's hooks side by side, and follows the stronger reply. */
function strongestOf(notes: HostNote[]): HostNote {
  const strongest = STRONGEST_FIRST.map((word) => notes.find(({ decision }) => decision === word)).find(Boolean);
  const reply = strongest ?? notes.find(({ decision }) => decision !== 'pass') ?? (notes[0] as HostNote);
  return { ...reply, undecided: reply.decision === 'deny' ? [] : notes.flatMap(({ undecided }) => undecided) };
}

async function explainFor(
  project: Project,
  query: Query,
): Promise<Pick<Explanation, 'hooks' | 'ownHandlers' | 'rules' | 'hosts'>> {
  const [targets, off] = [await targetsFor(project, query), switchedOff(project)];
  const byHost = [];
  for (const host of project.hosts) byHost.push(await explainOn(host, targets, off, query));
  return {
    hooks: project.hooks.map(({ name }) => name),
    ownHandlers: byHost.flatMap(({ ownHandlers }) => ownHandlers),
    rules: acrossHosts(byHost.flatMap(({ notes }) => notes)),
    hosts: byHost.map(({ reply }) => reply),
  };
}

/** How a call made in `cwd` is understood, and what the project's and the user's hooks make of it. Nothing is carried out. */
export async function explain(project: Project, input: SampleInput, cwd: string): Promise<Explanation> {
  const place = { root: resolvePath('/', project.root), cwd: resolvePath('/', cwd), home: homeIn(process.env) };
  const query = { input, place };
  const personal = userProject();
  const ofRepo = await explainFor(project, query);
  const ofUser = personal && personal.root !== project.root ? await explainFor(personal, query) : undefined;
  const parts = ofUser ? [ofRepo, ofUser] : [ofRepo];
  const replies = groupBy(
    parts.flatMap(({ hosts }) => hosts),
    ({ host }) => host,
  );
  return {
    root: place.root,
    cwd: place.cwd,
    ...analyseInput(query),
    hooks: [...new Set(parts.flatMap(({ hooks }) => hooks))],
    omitsUserHooks: !personal && hostsWithUserHooks().length > 0,
    ownHandlers: [...new Set(parts.flatMap(({ ownHandlers }) => ownHandlers))],
    rules: [...ofRepo.rules, ...(ofUser?.rules ?? []).map((note) => ({ ...note, user: true }))],
    hosts: [...replies.values()].map(strongestOf),
  };
}
