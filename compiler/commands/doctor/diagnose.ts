import { join } from 'node:path';
import { installedForUser, installedInRepo } from '../../build/emit/destination.ts';
import { HOSTS } from '../../hosts/index.ts';
import { readCommandLine } from '../../hosts/kit/command-line.ts';
import { type ConfigFile, type ConfiguredHandler, handlersIn } from '../../hosts/kit/config/file.ts';
import { isCommand } from '../../hosts/kit/config/hook-config.ts';
import { doctorOf, type HostDoctor, type Site } from '../../hosts/kit/doctor.ts';
import { type Host, homeOf } from '../../hosts/kit/host.ts';
import type { Start } from '../../hosts/kit/start.ts';
import { startProblem } from '../../install/start-problem.ts';
import { type Diagnostic, inOrder } from '../../model/diagnostic.ts';
import { redact } from '../../sdk/secrets.ts';
import { findProgram, isFile, isFolder } from '../../support/probe.ts';
import { type CommandHook, doesNothing, duplicates } from './duplicates.ts';
import { type Launcher, launcherFindings, launcherOf } from './generated.ts';
import { installationFindings } from './installation.ts';
import { recentErrors } from './recent.ts';
import { surroundingFindings } from './surroundings.ts';
import { oldHost, versionOf } from './versions.ts';

export interface HostSummary {
  name: string;
  title: string;
  /** Its program is on PATH, or its folder is in the user's home. */
  found: boolean;
  version: string | null;
  /** How many different handlers it finds. */
  handlers: number;
}

interface HostReport {
  summary: HostSummary;
  findings: Diagnostic[];
  launchers: Launcher[];
}

/** How the host would start a handler on this machine. PowerShell code is not followed. */
function startOf(host: Host, doctor: HostDoctor, handler: ConfiguredHandler, site: Site): Start | undefined {
  const { fields, config, event } = handler;
  if (host.delivery === 'in-process' || !doctor.eventOf(event) || !isCommand(fields)) return undefined;
  const starts = host.startsOf(fields, { ...site, config: config.path, plugin: config.plugin?.folder });
  const [start] = doctor.startKeys?.flatMap((name) => starts.filter(({ key }) => key === name)) ?? starts;
  return start?.shell === 'powershell' ? { ...start, command: ['pwsh', '-Command', String(start.command)] } : start;
}

function commandHooks(host: Host, doctor: HostDoctor, site: Site, configs: ConfigFile[]): CommandHook[] {
  const handlers = configs.filter(({ isDropped }) => !isDropped).flatMap(handlersIn);
  return handlers.flatMap((handler) => {
    const start = startOf(host, doctor, handler, site);
    if (!start) return [];
    const commands = readCommandLine(start, site.top).commands.filter(({ isFirst }) => isFirst);
    return { handler, start, commands, launcher: launcherOf(host, site, handler, String(start.command)) };
  });
}

function handlerCount({ eventOf }: HostDoctor, configs: ConfigFile[], hooks: CommandHook[]): number {
  const idle = new Set(hooks.filter(doesNothing).map(({ handler }) => handler.fields));
  const handlers = configs.flatMap(handlersIn).filter(({ event, fields }) => eventOf(event) && !idle.has(fields));
  return new Set(handlers.map(({ event, matcher, fields }) => JSON.stringify([event, matcher, fields]))).size;
}

/** hookc's module counts as one handler wherever it is installed. */
function moduleCount(host: Host, { root }: Site): number {
  if (host.delivery !== 'in-process') return 0;
  const places = [
    [root, installedInRepo(host)],
    [homeOf(host), installedForUser(host)],
  ] as const;
  return places.filter(([base, { entryFile = '' }]) => isFile(join(base, entryFile))).length;
}

function startFinding({ handler, start, commands }: CommandHook): Diagnostic[] {
  const problem = startProblem(start, commands);
  const key = problem?.code === 'missing-folder' ? 'cwd' : start.key;
  return problem ? [handler.config.at([...handler.path, key], problem)] : [];
}

async function examineHost(host: Host, site: Site): Promise<HostReport> {
  const doctor = await doctorOf(host);
  const driver = (await host.driver?.())?.driver;
  const program = findProgram(driver?.program ?? host.name);
  const found = program !== undefined || isFolder(homeOf(host));
  const { configs, findings: own } = doctor.examine({ ...site, home: homeOf(host), isUsed: found });
  const hooks = commandHooks(host, doctor, site, configs);
  const handlers = handlerCount(doctor, configs, hooks) + moduleCount(host, site);
  const launchers = hooks.flatMap(({ launcher }) => launcher ?? []);
  const version = driver && program && (await versionOf(driver, program));

  const findings = [
    // A plugin's warnings are its author's business.
    ...configs.flatMap(({ findings, plugin }) => findings.filter(({ severity }) => !plugin || severity === 'error')),
    ...own,
    ...hooks.flatMap(startFinding),
    ...launcherFindings(launchers),
    ...duplicates(doctor, host.title, hooks),
    ...(driver && program && handlers > 0 ? oldHost(driver, host.title, program, version) : []),
  ];
  const summary = { name: host.name, title: host.title, found, version: version ?? null, handlers };
  return { summary, findings, launchers };
}

/** Reads what each host would read. It writes nothing there, and runs no hook. */
export async function diagnose(site: Site): Promise<{ hosts: HostSummary[]; findings: Diagnostic[] }> {
  const examined = await Promise.all(HOSTS.map((host) => examineHost(host, site)));
  const ofHosts = examined.flatMap(({ findings }) => findings);
  // `install` refuses a config for the same faults that its host drops it for.
  const isNew = (one: Diagnostic): boolean =>
    !ofHosts.some(({ code, line, column }) => code === one.code && line === one.line && column === one.column);
  const launchers = examined.flatMap((report) => report.launchers);
  const runtimes = launchers.map(({ folder }) => folder);
  const all = [
    ...ofHosts,
    ...(await installationFindings(site)).filter(isNew),
    ...surroundingFindings(site, launchers),
    ...recentErrors(site, runtimes),
  ];
  // Settings hold tokens, and this report gets pasted into issues.
  const findings = inOrder(all).map((one) => ({ ...one, message: redact(one.message), frame: redact(one.frame) }));
  return { hosts: examined.map(({ summary }) => summary), findings };
}
