import { type Command, Option } from 'commander';
import { compile, compileOrRefuse } from '../../build/compile.ts';
import { type Hook, onlyOn } from '../../build/load/hook.ts';
import { findProjectRoot, loadProject, type Project } from '../../build/load/project.ts';
import { HOST_NAMES, hostsNamed } from '../../hosts/index.ts';
import { hostsWithUserHooks, userProject } from '../../install/run.ts';
import { Refusal } from '../../model/diagnostic.ts';
import { paint, printJson } from '../../support/terminal.ts';
import { cleanUpOnExit } from '../clean-up.ts';
import { openProject } from '../project.ts';
import { formatHost } from './report.ts';
import type { Progress } from './sessions.ts';
import { type HostResult, type Selection, verify } from './verify.ts';

const CLEAR_LINE = '\r\x1b[K';

/** On a terminal, one line that changes. Elsewhere, a line for each session. */
function showProgress(): Progress {
  const places = new Map<string, string>();
  return (host, done, total) => {
    places.set(host, `${host} ${done}/${total}`);
    if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}Trials done: ${[...places.values()].join(', ')}`);
    else console.error(`${host}: ${done} of ${total} trials done`);
  };
}

/** Undefined when all is well. */
function faultIn(results: HostResult[]): string | undefined {
  const failed = results.filter(({ status }) => status === 'failed').map(({ host }) => host);
  if (failed.length > 0) return `Failed on ${failed.join(', ')}. For the likely cause, run: hookc doctor`;
  if (results.some(({ status }) => status === 'passed')) return undefined;
  return `Nothing was proven, because ${results.some(({ version }) => version) ? 'no hook could be tried' : 'no host is installed'}.`;
}

function successOf(results: HostResult[]): string {
  const passed = results.filter(({ status }) => status === 'passed').map(({ host }) => host);
  const skips = results.some(
    ({ status, hooks }) => status === 'skipped' || hooks.some((hook) => hook.status === 'skipped'),
  );
  return paint('green', `Passed on ${passed.join(', ')}.`) + (skips ? ' What was skipped is not proven.' : '');
}

function refuseUserHooks(names: string[]): void {
  if (hostsWithUserHooks().length === 0) return;
  const namesIn = (project: Project | undefined): string[] => project?.hooks.map(({ name }) => name) ?? [];
  const here = loadProject(findProjectRoot(process.cwd()));
  const isUsers = (name: string): boolean => !namesIn(here).includes(name) && namesIn(userProject()).includes(name);
  if (names.length > 0 ? !names.some(isUsers) : here.hooks.length + here.diagnostics.length > 0) return;
  throw new Refusal(
    "verify tries only a repo's hooks, and these were installed with --user; check them with `hookc doctor` and `hookc explain`",
  );
}

async function selectionOf(project: Project, isNamed: boolean, hosts: string[] | undefined): Promise<Selection> {
  const limited = (hooks: Hook[]): Hook[] => hooks.map((hook) => onlyOn(hook, hosts));
  const { root } = project;
  const { targets } = await compileOrRefuse({ ...project, hooks: limited(project.hooks) });
  if (targets.length === 0) throw new Refusal('none of these hooks is on for that host');
  if (!isNamed) return { root, hosts: hostsNamed(hosts), targets };
  const names = project.hooks.map(({ name }) => name);
  const others = loadProject(root).hooks.filter(({ name }) => !names.includes(name));
  // An error in one of the others leaves them out, and does not stop the named ones.
  const rest = await compile({ hooks: limited(others), diagnostics: [] });
  const all = [...targets, ...rest.targets].sort((a, b) => (a.hook.name < b.hook.name ? -1 : 1));
  return { root, hosts: hostsNamed(hosts), targets: all, names };
}

async function run(names: string[], { json, host }: { json?: boolean; host?: string[] }): Promise<void> {
  if (process.platform === 'win32') throw new Refusal('verify needs a POSIX shell; on Windows, run it under WSL');
  refuseUserHooks(names);
  const project = openProject(names);
  const selection = await selectionOf(project, names.length > 0, host);
  cleanUpOnExit();
  const results = await verify(selection, showProgress());
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
  const fault = faultIn(results);
  if (fault) process.exitCode = 1;
  if (json) return printJson({ ok: !fault, hosts: results });
  console.log([...results.map(formatHost), fault ? paint('red', fault) : successOf(results)].join('\n\n'));
}

export function define(command: Command): void {
  command
    .argument('[name...]', 'hooks by name (default: all that are on)')
    .addOption(new Option('--host <host...>', 'only these hosts').choices(HOST_NAMES))
    .option('--json', 'print the result as JSON')
    .action(run);
}
