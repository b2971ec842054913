import { join } from 'node:path';
import { listensTo } from '../../engine/engine.ts';
import { HOSTS } from '../../hosts/index.ts';
import type { ConfiguredHandler } from '../../hosts/kit/config/file.ts';
import type { Site } from '../../hosts/kit/doctor.ts';
import { type Host, homeOf } from '../../hosts/kit/host.ts';
import { readPolicy } from '../../install/policies.ts';
import { missingProgram } from '../../install/start-problem.ts';
import type { Diagnostic, Problem } from '../../model/diagnostic.ts';
import type { Rule } from '../../model/policy.ts';
import { policyFile, RUNTIME_FILE, START_FILES, scriptsFile } from '../../model/runtime.ts';
import { shownPath } from '../../support/paths.ts';
import { findProgram, isFile } from '../../support/probe.ts';

/** A handler that starts hookc's runtime. */
export interface Launcher {
  handler: ConfiguredHandler;
  folder: string;
  /** The files that it cannot do without. */
  needs: string[];
  /** The hooks that it runs. */
  hooks: string[];
  rules: Pick<Rule, 'hook' | 'mode'>[];
}

/** `line` is what the host would run of this handler. */
export function launcherOf(host: Host, site: Site, handler: ConfiguredHandler, line: string): Launcher | undefined {
  const [, runtime = '', name, event = ''] = /(?:^|[;\n])hookc (\S+) (\w+) (\w+) '.*'$/.exec(line) ?? [];
  const codec = HOSTS.find((one) => one.name === name)?.codec;
  if (!codec) return undefined;
  const { plugin } = handler.config;
  const folder = join(plugin?.folder ?? (line.includes(host.homeVariable) ? homeOf(host) : site.root), runtime);
  const rules = readPolicy(folder, codec.host)?.rules.filter((rule) => listensTo(codec, event, rule)) ?? [];
  const scripts = rules.some(({ action }) => action.kind === 'script') ? [scriptsFile(codec.host)] : [];
  return {
    handler,
    folder,
    needs: [START_FILES.sh, RUNTIME_FILE, policyFile(codec.host), ...scripts].map((file) => join(folder, file)),
    hooks: [...new Set(rules.map(({ hook }) => hook))],
    rules,
  };
}

/** One finding for each cause, however many events it stops. */
export function launcherFindings(launchers: Launcher[]): Diagnostic[] {
  const at = ({ handler }: Launcher, problem: Problem): Diagnostic => handler.config.at(handler.path, problem);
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
