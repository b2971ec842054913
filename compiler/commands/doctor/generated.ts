import { join } from 'node:path';
import { isOwnCommand } from '../../build/emit/launcher.ts';
import type { Host } from '../../hosts/kit/host.ts';
import type { Diagnostic } from '../../model/diagnostic.ts';
import { ENTRY_FILE, hostFile, type Mode, planFile, type Rule } from '../../model/policy.ts';
import { stringOr } from '../../model/values.ts';
import { objectsIn } from '../../support/json.ts';
import { shownPath } from '../../support/paths.ts';
import { findProgram, isFile } from '../../support/probe.ts';
import { missingProgram } from './commands.ts';
import type { Handler } from './handlers.ts';
import { homeOf, type Site } from './site.ts';
import { readState } from './state.ts';

/** A handler that starts hookc's runtime. */
export interface Launcher {
  handler: Handler;
  folder: string;
  /** The files that it cannot do without. */
  needs: string[];
  /** The hooks that it runs. */
  hooks: string[];
  rules: Pick<Rule, 'hook' | 'mode'>[];
}

export const isGenerated = ({ fields }: Handler): boolean =>
  Object.values(fields).some((value) => isOwnCommand(stringOr(value)));

/** `line` is what the host would run of this handler. */
export function launcherOf(host: Host, site: Site, handler: Handler, line: string): Launcher | undefined {
  const [, runtime, entry, name = '', event = ''] =
    /node "\$hookc_base\/([^"]+)\/([^"]+)" (\w+) (\w+)/.exec(line) ?? [];
  if (!runtime || entry !== ENTRY_FILE) return undefined;
  const { plugin } = handler.config;
  const folder = join(plugin?.folder ?? (line.includes(host.layout.home.variable) ? homeOf(host) : site.root), runtime);
  const plan = join(folder, planFile(name, event));
  const rules = objectsIn(readState(plan).rules).map(({ hook, mode }) => ({
    hook: stringOr(hook),
    mode: mode as Mode,
  }));
  return {
    handler,
    folder,
    needs: [join(folder, ENTRY_FILE), join(folder, hostFile(name)), plan],
    hooks: [...new Set(rules.map(({ hook }) => hook))],
    rules,
  };
}

/** One finding for each cause, however many events it stops. */
export function launcherFindings(launchers: Launcher[]): Diagnostic[] {
  const at = ({ handler }: Launcher, problem: Parameters<Handler['config']['at']>[1]): Diagnostic =>
    handler.config.at(handler.path, problem);
  const missing = new Map<string, Diagnostic>();
  for (const launcher of launchers) {
    const file = launcher.needs.find((path) => !isFile(path));
    if (!file || missing.has(file)) continue;
    const fix = launcher.handler.config.plugin
      ? 'install the plugin again'
      : 'run `hookc install` (with --user for your own hooks), or restore it from git';
    missing.set(
      file,
      at(launcher, { code: 'missing-script', message: `there is no ${shownPath(file)}, so hookc cannot start`, fix }),
    );
  }
  const [first] = launchers;
  return [...(first && !findProgram('node') ? [at(first, missingProgram('node'))] : []), ...missing.values()];
}
