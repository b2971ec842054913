import { DRIVERS } from '../../hosts/drivers.ts';
import { hostsNamed } from '../../hosts/index.ts';
import { readCommandLine, scriptWord } from '../../hosts/kit/command-line.ts';
import type { Driver } from '../../hosts/kit/driver.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Start } from '../../hosts/kit/start.ts';
import { startProblem } from '../../install/start-problem.ts';
import { type Diagnostic, inOrder } from '../../model/diagnostic.ts';
import { redact } from '../../sdk/secrets.ts';
import { findProgram, isFolder } from '../../support/probe.ts';
import type { ConfigFile } from './config-file.ts';
import { type CommandHook, doesNothing, duplicates } from './duplicates.ts';
import { type Launcher, launcherFindings, launcherOf } from './generated.ts';
import { type Handler, handlersIn } from './handlers.ts';
import { doctorOf, type HostDoctor } from './host-doctor.ts';
import { installationFindings } from './installation.ts';
import { recentErrors } from './recent.ts';
import { homeOf, type Site } from './site.ts';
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

export interface Report {
  hosts: HostSummary[];
  findings: Diagnostic[];
}

interface HostReport {
  summary: HostSummary;
  findings: Diagnostic[];
  launchers: Launcher[];
}

/** How the host would start a handler on this machine. PowerShell code is not followed. */
function startOf(host: Host, doctor: HostDoctor, { fields, config, event }: Handler, site: Site): Start | undefined {
  if (doctor.eventOf && !doctor.eventOf(event)) return undefined;
  const starts = host.startsOf(fields, { ...site, config: config.path, plugin: config.plugin?.folder });
  const [start] = doctor.startKeys.flatMap((name) => starts.filter(({ key }) => key === name));
  return start?.shell === 'powershell' ? { ...start, command: ['pwsh', '-Command', String(start.command)] } : start;
}

function commandHooks(host: Host, doctor: HostDoctor, site: Site, configs: ConfigFile[]): CommandHook[] {
  return configs.flatMap(handlersIn).flatMap((handler) => {
    const start = startOf(host, doctor, handler, site);
    if (!start) return [];
    const commands = readCommandLine(start, site.top).commands.filter(({ isFirst }) => isFirst);
    return {
      handler,
      start,
      commands,
      command: commands.find(scriptWord) ?? commands[0],
      launcher: launcherOf(host, site, handler, String(start.command)),
    };
  });
}

function handlerCount({ eventOf = (key) => key }: HostDoctor, configs: ConfigFile[], hooks: CommandHook[]): number {
  const idle = new Set(hooks.filter(doesNothing).map(({ handler }) => handler.fields));
  const handlers = configs.flatMap(handlersIn).filter(({ event, fields }) => eventOf(event) && !idle.has(fields));
  return new Set(handlers.map(({ event, matcher, fields }) => JSON.stringify([event, matcher, fields]))).size;
}

async function examineHost(host: Host, driver: Driver, site: Site): Promise<HostReport> {
  const doctor = await doctorOf(host);
  const program = findProgram(driver.program);
  const found = program !== undefined || isFolder(homeOf(host));
  const { configs, findings: own } = doctor.examine(site, found);
  const hooks = commandHooks(
    host,
    doctor,
    site,
    configs.filter(({ isDropped }) => !isDropped),
  );
  const handlers = handlerCount(doctor, configs, hooks);
  const launchers = hooks.flatMap(({ launcher }) => launcher ?? []);
  const version = program && (await versionOf(driver, program));

  const findings = [
    // A plugin's oddities are its author's business.
    ...configs.flatMap(({ findings, plugin }) => findings.filter(({ severity }) => !plugin || severity === 'error')),
    ...own,
    ...hooks.flatMap(({ handler, start, commands }) => {
      const problem = startProblem(start, commands);
      return problem
        ? handler.config.at([...handler.path, problem.code === 'missing-folder' ? 'cwd' : start.key], problem)
        : [];
    }),
    ...launcherFindings(launchers),
    ...duplicates(doctor, host.title, hooks),
    ...(program && handlers > 0 ? oldHost(driver, host.title, program, version) : []),
  ];
  return {
    summary: { name: host.name, title: host.title, found, version: version ?? null, handlers },
    findings,
    launchers,
  };
}

/** Reads what each host would read. It writes nothing there, and runs no hook. */
export async function diagnose(site: Site): Promise<Report> {
  const examined = await Promise.all(
    DRIVERS.flatMap((driver) => hostsNamed(driver.host).map((host) => examineHost(host, driver, site))),
  );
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
  const findings = inOrder(all).map((finding) => ({
    ...finding,
    message: redact(finding.message),
    frame: redact(finding.frame),
  }));
  return { hosts: examined.map(({ summary }) => summary), findings };
}
